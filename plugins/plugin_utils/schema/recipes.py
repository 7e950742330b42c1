"""Recipes: how one library is built. Ours lie in files named recipes.yml, and users' in `crossfleet_libraries`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, cast

from pydantic import BeforeValidator, Discriminator, Field, Tag, create_model, model_validator

from ...module_utils.builder.systems import table
from .base import Model
from .build_options import Imitation, Options, TargetNames
from .sources import Source
from .values import BY_NAME, Count, ExistingFolder, Lines, Many, Name, Names, Scalar, Switch, Text, by_shape, rule


class CMakeBatches(Model):
    size: Count = Field(ge=2, description="The most files in a batch.")
    targets: Many[Text] = Field(description="The targets whose files are batched. They may share batches.")
    folders: Many[Text] = Field([], description="The folders that the rule is for. By default, all.")


def _cmake_value(typed: object) -> object:
    if isinstance(typed, bool):
        return "ON" if typed else "OFF"
    if isinstance(typed, list):
        return ";".join(str(item) for item in typed)
    return typed


CMakeName = Annotated[Text, rule(r"\w[\w.:+-]*", "Give the name of a cache variable, with no -D.")]
CMakeValue = Annotated[Text, BeforeValidator(_cmake_value, json_schema_input_type=Scalar | list[Scalar])]


class CMake(Model):
    EXAMPLE = "{options: {BUILD_SHARED_LIBS: true}}"

    source: Text = Field("$SOURCE", description="The folder of `CMakeLists.txt`.")
    options: dict[CMakeName, CMakeValue] = Field(
        {}, description="Cache variables. They may use the build's variables, and `$$` is a dollar sign."
    )
    targets: Many[Text] = Field([], description="What to build, if not all.")
    install: Switch = Field(True, description="If false, a later step installs.")
    batches: list[CMakeBatches] = Field([], description="Rules for unity batches. A file goes by the first that fits.")
    alone: Many[Text] = Field([], description="The names of files to keep out of batches.")
    after_each: Text = Field("", description="Text to put after each file in a batch.")
    shared: Many[Text] = Field(
        [], description="Names that you vouch for: batched files may share them, and see more of their overloads."
    )
    renamed: Many[Text] = Field([], description="For generated code: names of which each file gets its own.")


class SConsBatches(Model):
    size: Count = Field(ge=2, description="The most files in a batch.")
    folders: Many[Text] = Field(description="The folders that the rule is for.")


class SCons(Model):
    EXAMPLE = "{script: scons.sh}"

    script: Text = Field(description="A bash script among the recipe's files that runs SCons with its arguments.")
    batches: list[SConsBatches] = Field([], description="Rules for unity batches.")
    alone: Many[Text] = Field([], description="The names of files to keep out of batches.")


class SystemSettings(Model):
    EXAMPLE = "{options: {default_library: shared}}"

    options: Options = Field(
        {}, description="As an app's options. They may use the build's variables, and `$$` is a dollar sign."
    )
    targets: TargetNames = Field([], description="What to build, if not all. A later step must then install.")
    imitate_board: Imitation = Field(True, description="As an app's `imitate_board`.")


# CMake's step is the collection's own, which has unity batches and serves a tool for the builder too.
# Python, Rust and Go have their own ways to name a library.
_SYSTEMS = [name for name, system in table.SYSTEMS.items() if name != "cmake" and not system.language]
_SYSTEM_FIELDS: dict[str, Any] = {
    name: (SystemSettings | None, Field(None, description=f"Build and install as for an app with `build: {name}`."))
    for name in _SYSTEMS
}
_SystemSteps: type[Model] = create_model("_SystemSteps", __base__=Model, **_SYSTEM_FIELDS)


class Step(_SystemSteps):
    EXAMPLE = "{run: make install}"

    cmake: CMake | None = Field(None, description="Configure, build and install with CMake and Ninja.")
    scons: SCons | None = Field(None, description="Build with SCons.")
    run: Lines = Field("", description="Commands for bash, with all of the target's flags in the usual variables.")
    script: Text = Field("", description="A bash script among the recipe's files.")

    @property
    def system(self) -> str:
        """The build system that it names, if that is built as an app is."""
        return next((name for name in _SYSTEMS if getattr(self, name)), "")

    @property
    def system_settings(self) -> SystemSettings:
        return cast("SystemSettings", getattr(self, self.system))

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = [kind for kind, value in self if value]
        if len(given) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(type(self).model_fields)}. Make each an item.")
        return self


def _step(typed: object) -> object:
    """A build system needs no settings, so its step may be written with none."""
    for name in table.SYSTEMS:
        if typed == name or (isinstance(typed, Mapping) and dict(typed) == {name: None}):
            return {name: {}}
    return typed


class Option(Model):
    EXAMPLE = "{default: true}"

    description: Text = Field("", description="What it does.")
    kind: Literal["switch", "names", "graphs"] = Field(
        "switch",
        description="With `names` it takes a list of words. With `graphs` it takes TensorFlow graph files, and steps "
        "see the names of their operations.",
    )
    default: Switch = Field(False, description="Its value unless one is set.")
    choices: dict[str, Annotated[Names, Field(min_length=1)]] = Field(
        {}, description="For an option that is no switch: its values on each architecture, the default first."
    )
    gives: Text = Field("", description="A library that the stack's programs link only while the option is on.")


OptionName = Annotated[Name, rule(r"[a-z][a-z0-9_]*", "An option's name has letters, digits and _.")]
SourceOrName = Annotated[Annotated[Source, Tag("<mapping>")] | Annotated[Name, Tag("<other>")], Discriminator(by_shape)]
Steps = Many[Annotated[Step, BeforeValidator(_step, json_schema_input_type=Step | str)]]


class Recipe(Model):
    EXAMPLE = "{source: {path: ~/src/library}}"

    source: SourceOrName | None = Field(None, description="Its source, or the library whose source it shares.")
    exclude: Many[Text] = Field([], description="Patterns, for tar, of what need not be unpacked.")
    needs: Names = Field([], description="The libraries to build first. Each appears as `$DEPS/NAME`.")
    steps: Steps = Field(
        [], description="What builds it, in order. By default, one step of CMake or, for a folder, of its build system."
    )
    files: ExistingFolder | None = Field(None, description="A folder of scripts and other files. It is `$RECIPE`.")
    host: Switch = Field(False, description="Whether it is a tool that runs on the builder.")
    disk_mb: Count = Field(200, ge=0, description="The room that the build needs.")
    options: Annotated[dict[OptionName, Option], BY_NAME] = Field({}, description="What `crossfleet_options` may set.")
    settings: dict[OptionName, Text] = Field({}, description="Fixed values, which steps see as they see options.")
    lacks: dict[OptionName, Text] = Field(
        {}, description="Options that this version cannot have, each with the reason."
    )
    needs_one_of: Names = Field([], description="Options of which one must be on.")
    needs_option: dict[Name, Name] = Field({}, description="For a library that it needs, an option that must be on.")
    otherwise: Text = Field("", description="The remedy for a target that no origin suits.")
    fallback: Name = Field("", description="The recipe that takes its place for a target that no origin suits.")
    builder_packages: Names = Field([], description="Debian packages that the builder needs for it.")
    from_source: Name = Field(
        "", description="For binary packages: the recipe that builds a source given in their place."
    )

    @property
    def steps_or_default(self) -> list[Step]:
        folder = self.source.path if isinstance(self.source, Source) and not self.host else None
        found = table.find(folder) if folder and not self.steps else None
        return self.steps or [Step.model_validate({found.name if found else "cmake": {}})]

    @model_validator(mode="after")
    def _has_its_parts(self) -> Self:
        if not self.source and not self.steps:
            raise ValueError("it has no source. Add one, such as {path: ~/src/library}.")
        for step in self.steps:
            script = step.scons.script if step.scons else step.script
            if script and not (self.files and (self.files / script).is_file()):
                raise ValueError(f"the script {script} is not in its files. Set files to the folder that holds it.")
            if step.system and self.host:
                raise ValueError(f"a tool for the builder cannot have a step of {step.system}. Give it a run step.")
        for name in self.needs_one_of:
            if name not in self.options:
                raise ValueError(f"needs_one_of names {name}, which is none of its options.")
        for name in self.needs_option:
            if name not in self.needs:
                raise ValueError(f"needs_option names {name}, which is not in its needs.")
        return self


LibraryName = Annotated[
    Name,
    rule(
        r"[a-z][a-z0-9_-]{0,39}", "A library's name starts with a letter, and has at most 40 letters, digits, _ and -."
    ),
]
Recipes = Annotated[dict[LibraryName, Recipe], BY_NAME]
