"""`crossfleet_apps`: the user's own projects."""

from __future__ import annotations

import contextlib
import graphlib
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...module_utils.builder.systems.table import SYSTEMS
from ...module_utils.errors import CrossfleetError
from .base import parse
from .board_apps import BoardApp, Checks
from .build_options import Imitation, Options, TargetNames
from .checks import AppCheck
from .names import unknown
from .releases import BuildName
from .repositories import IndexUrl, Repository
from .values import (
    AS_WORDS,
    BY_NAME,
    ONE_OR_MANY,
    DebianName,
    ExistingPath,
    Many,
    Name,
    Names,
    Switch,
    Trimmed,
    optional_choice,
    rule,
    split_words,
)

if TYPE_CHECKING:
    BuildSystem = str
else:
    BuildSystem = Literal[tuple(SYSTEMS)]


def _first_word(typed: object) -> str | None:
    return next(iter(split_words(typed)), None)


FileNames = Annotated[list[Annotated[str, rule(r"\w[\w.+-]*", "Give a file's plain name.")]], AS_WORDS]
ProgramNames = Annotated[
    list[
        Annotated[str, rule(r"(\w[\w.+-]*/)*\w[\w.+-]*", "Give a program's name, or a script's path in the project.")]
    ],
    AS_WORDS,
]
Packages = Annotated[list[DebianName], AS_WORDS, AfterValidator(lambda names: sorted(set(names)))]
Paths = Annotated[list[Trimmed], ONE_OR_MANY, AfterValidator(lambda paths: list(filter(None, paths)))]


class App(BoardApp):
    EXAMPLE = "{path: ~/src/camera}"

    path: ExistingPath | None = Field(None, description="The project's folder on the controller.")
    git: Trimmed = Field("", description="In place of `path`: the URL of the project's repository.")
    version: BuildName = Field(
        "HEAD", description="The build's name; by default, from `git describe`. With `git`: a branch, tag or commit."
    )
    build: Annotated[BuildSystem | None, BeforeValidator(optional_choice)] = Field(
        None, description="The build system, if its files do not tell. `none` is for ready programs, or data."
    )
    stack: Annotated[str | None, BeforeValidator(optional_choice)] = Field(
        None, description="The stack whose headers and libraries it uses."
    )
    libraries: Names = Field([], description="The libraries that it uses: those of `crossfleet_libraries`, or ours.")
    packages: Packages = Field([], description="Debian's Arm packages that it uses.")
    suite: Annotated[DebianName | None, BeforeValidator(_first_word)] = Field(
        None, description="The Debian release of those packages. By default, the newest that suits the toolchain."
    )
    repositories: Many[Repository] = Field([], description="The apt repositories beside Debian's that have them.")
    board_python: Switch = Field(
        False, description="Whether a Python app uses the board's own Python and its system packages, and carries none."
    )
    python_indexes: Many[IndexUrl] = Field([], description="The indexes of Python packages beside the builder's own.")
    options: Options = Field({}, description="The build system's variables or flags, by name.")
    imitate_board: Imitation = Field(
        True,
        description="Whether to build in what looks like a Pi, or the model to imitate, such as `tk1`. "
        "With `false`, it is a plain cross build.",
    )
    targets: TargetNames = Field([], description="What to build, if not all.")
    programs: ProgramNames = Field([], description="The programs to ship, the main one first. For Python, scripts too.")
    board_libraries: FileNames = Field([], description="Libraries never to ship, by their sonames.")
    files: Paths = Field([], description="Files and folders to ship. A relative path starts at the project.")
    inputs: Paths = Field(
        [], description="What the build needs beside the project's files: paths outside it, or ones that git ignores."
    )
    exclude: Paths = Field([], description="Paths that the build is to do without.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        has_path = bool(self.path)
        has_git = "git" in self.model_fields_set
        if has_path == has_git:
            raise ValueError("it needs either a path, to the project's folder, or a git URL.")
        if re.match(r"(?i)https?://[^/?#]*[/?#].*@", self.git):  # the message does not repeat it
            raise ValueError(
                "its git URL has an @ after a /, ? or #. In a password, write those three as %2F, %3F and %23. "
                "In a path, write @ as %40."
            )
        if self.repositories and not self.packages:
            raise ValueError("it has repositories, and no packages to take from them. Name those.")
        return self

    @property
    def declared_version(self) -> str:
        return "" if self.version == "HEAD" else self.version


AppName = Annotated[
    Name,
    rule(r"[a-z][a-z0-9_-]{0,39}", "An app's name starts with a letter, and has at most 40 letters, digits, _ and -."),
]


def _using_known_apps(apps: dict[str, App]) -> dict[str, App]:
    for name, app in apps.items():
        for used in app.uses:
            if used not in apps:
                raise ValueError(f"{name}.uses: {unknown('app', used, apps)}")
    try:
        graphlib.TopologicalSorter({name: app.uses for name, app in apps.items()}).prepare()
    except graphlib.CycleError as error:
        raise ValueError(f"{' uses '.join(reversed(error.args[1]))}, in a circle. Take one name out.") from None
    return apps


Apps = Annotated[dict[AppName, App], BY_NAME, AfterValidator(_using_known_apps)]


def without_board_keys(apps: object) -> object:
    """`crossfleet_apps` as typed, with only what must be the same for every board."""
    if not isinstance(apps, Mapping):
        return apps
    return {name: _shared_keys(app) if isinstance(app, Mapping) else app for name, app in apps.items()}


def _shared_keys(app: Mapping[str, object]) -> dict[str, object]:
    """The keys that are the same for every board. The project's own tests are among them, since they are built."""
    shared = {key: value for key, value in app.items() if key not in BoardApp.model_fields}
    with contextlib.suppress(CrossfleetError):  # the check of the variable's form reports that
        kind: Any = Checks
        checks: list[AppCheck] = parse(kind, app.get("checks") or [], "checks")
        if tests := [check.model_dump(exclude_defaults=True) for check in checks if check.test_command]:
            shared["checks"] = tests
    return shared
