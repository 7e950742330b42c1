"""What the builder role tells the two tasks that read the variables."""

from __future__ import annotations

from pathlib import Path

from pydantic import Field

from ..schema.base import Model
from ..schema.values import Name, Text
from .progress import Goal


class OneLibrary(Model):
    """What a library's role asks for."""

    name: Name
    target: Name
    options: dict[str, object] = Field({})  # None where the role was given no value

    @property
    def given_options(self) -> dict[str, object]:
        return {name: value for name, value in self.options.items() if value is not None}


class Job(Model):
    goal: Goal
    builder: Text
    workers: list[Text]
    boards: list[Text]
    output_dir: Path
    variables: dict[str, object]  # crossfleet variables that a role's inputs replace
    library: OneLibrary | None = None


class JobArguments(Model):
    job: Job
