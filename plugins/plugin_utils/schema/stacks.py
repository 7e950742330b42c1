"""Stacks: what is built, what is shipped, and the checks that prove it. They lie in stacks/."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from .base import Model
from .checks import StackCheck
from .names import unknown


class Shipped(Model):
    library: str = Field(description="The library from whose `$PREFIX` the files come.")
    patterns: list[str] = Field(alias="copy", min_length=1, description="Patterns for the files and folders.")
    to: str = Field(".", description="The folder of the release that gets them.")


class Compile(Model):
    """What `env.sh`, the pkg-config file, `crossfleet-c++` and the SDK give a user's program."""

    package: str = Field(description="The name for pkg-config.")
    taken_from: list[str] = Field(alias="from", description="The libraries whose `include/` and `lib/` are the SDK.")
    include_dirs: list[str] = Field(description="The folders of the release that hold headers.")
    library_dir: str = Field(description="The folder of the release that holds libraries.")
    libraries: list[str] = Field(description="What a program links, as for `-l`.")
    loads: list[str] = Field([], description="The plugins that an app must take along.")
    standard: Literal[11, 14, 17] = Field(description="The oldest C++ standard that the headers allow.")
    defines: list[str] = Field([], description="Macros that a program must define.")


class ModelSupport(Model):
    runner: str = Field(description="The recipe of the program that runs a model.")
    backends: list[str] = Field(min_length=1, description="The backends on which it can.")
    format: Literal["tflite", "onnx", "ncnn"] = Field("tflite", description="The format of the models.")
    converts: list[Literal["onnx"]] = Field([], description="The formats that the controller converts for it.")
    on_request: list[str] = Field([], description="The backends that are checked only where they are named.")
    fallbacks: dict[str, str] = Field({}, description="For each delegate, the backend that runs what it leaves.")
    single_threaded: list[str] = Field([], description="The backends that have no threads to choose.")

    def takes(self, model_format: str) -> bool:
        return model_format == self.format or model_format in self.converts

    @property
    def usual_backends(self) -> list[str]:
        return [backend for backend in self.backends if backend not in self.on_request]


class Stack(Model):
    description: str = Field(description="One line, for pkg-config.")
    libraries: list[str] = Field(min_length=1, description="What is built, with all that it needs.")
    folder: str = Field(description="The archive's top folder.")
    memory_mb: int = Field(ge=0, description="The least memory that a board must have.")
    needs_neon: bool = Field(False, description="Whether the CPU must have NEON.")
    files: list[Shipped] = Field(description="What is shipped.")
    compile: Compile = Field(description="What a user's program is compiled with.")
    models: ModelSupport | None = Field(None, description="How it runs models, if it does.")
    checks: list[StackCheck] = Field(description="The commands that a release must pass on a board.")

    @model_validator(mode="after")
    def _checks_are_in_order(self) -> Self:
        earlier: list[str] = []
        for check in self.checks:
            if check.name in earlier:
                raise ValueError(f"two checks are named {check.name}. Give each a name of its own.")
            for name in check.after:
                if name not in earlier:
                    raise ValueError(f"the check {check.name} comes after no such: {unknown('check', name, earlier)}")
            earlier.append(check.name)
        if not self.checks and not self.models:
            raise ValueError("nothing would show that it works. Give it checks or models.")
        return self
