"""Checks: commands that a release must pass on a board."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...module_utils.builder.systems.table import SYSTEMS
from ..manifest import Judge
from .base import Model
from .values import Count, Lines, Many, Text, Trimmed, optional_choice, rule


class TestRunner(StrEnum):
    BOOST = "boost"
    DOCTEST = "doctest"
    GTEST = "gtest"


def _some_command(text: str) -> str:
    if not text.strip():
        raise ValueError("the check has no command. Give one.")
    return text


class _Check(Model):
    EXAMPLE = "{run: camera --self-test, expect: all well}"

    run: Annotated[Lines, AfterValidator(_some_command)] = Field(
        description="A command for `sh`. It must end with exit code 0."
    )
    stdin: Lines = Field("", description="The command's input.")
    expect: Lines = Field("", description="Text that the command's output must hold.")
    runner: Annotated[TestRunner | None, BeforeValidator(optional_choice)] = Field(
        None, description="The test runner, to judge the command test by test."
    )
    timeout: Count = Field(600, ge=1, le=999_999, description="The time limit, as a number of seconds.")

    @property
    def judged_by(self) -> Judge:
        if self.runner:
            return Judge.TESTS
        return Judge.OUTPUT if self.expect else Judge.EXIT

    @model_validator(mode="after")
    def _one_judge(self) -> Self:
        if self.runner and self.expect:
            raise ValueError("it has both runner and expect. Keep one.")
        return self


_PROJECT_TESTS = {command for system in SYSTEMS.values() for command in system.test_commands}
_OWN_NAME = rule(
    r"(?!loads$|service$|model_)[\w-]{1,40}",
    "A check needs a name of its own: one word, and not loads, service or model_*.",
)


class AppCheck(_Check):
    name: Annotated[Trimmed, _OWN_NAME] = Field("", description="Its name in reports. By default, `check_NUMBER`.")

    @property
    def test_command(self) -> str:
        """Its command, if that is one which stands for a project's own tests."""
        command = " ".join(self.run.lower().split())
        return command if command in _PROJECT_TESTS else ""

    @model_validator(mode="after")
    def _tests_judge_themselves(self) -> Self:
        if self.test_command and (self.runner or self.expect or self.stdin):
            raise ValueError(f"{self.run.strip()} judges each test itself. Remove runner, expect and stdin.")
        return self


class StackCheck(_Check):
    name: Annotated[Trimmed, _OWN_NAME] = Field(description="Its name in reports.")
    judge: Judge | None = Field(None, description="It follows from `expect` or `runner`. If given, it must agree.")
    requires: Lines = Field("", description="A command. If that fails, the check is skipped with its output.")
    after: Many[Text] = Field([], description="Earlier checks whose files in the scratch folder it reads.")
    uses: Many[Text] = Field([], description="The files and folders that decide its result. By default, all.")
    expected_failures: dict[str, dict[str, str]] = Field(
        {}, description="For each architecture, the tests that may fail, each with its reason."
    )

    @model_validator(mode="after")
    def _judge_agrees(self) -> Self:
        if self.judge not in (None, self.judged_by):
            raise ValueError(
                f"its judge is {self.judge}, but its other keys ask for {self.judged_by}. "
                "The judge output goes with expect, and tests with runner."
            )
        return self


def with_unique_names(checks: list[AppCheck]) -> list[AppCheck]:
    named: dict[str, AppCheck] = {}
    for number, check in enumerate(checks, 1):
        name = check.name or (check.run.lower().split()[0] if check.test_command else f"check_{number}")
        if name in named:
            raise ValueError(f"two checks are named {name}. Give each a name of its own.")
        named[name] = check.model_copy(update={"name": name})
    return list(named.values())
