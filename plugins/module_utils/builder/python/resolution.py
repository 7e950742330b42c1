"""What a Python project asks for, and what pip has chosen for it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Dict, List

from ...origins.python import PythonDistribution

PROJECT = "."  # among the builds, and in a requirement
PROJECT_FOLDER = "@PROJECT@"  # in a requirement, for the project's path on the builder
# A project that has one of these needs the board's own Python to build it.
COMPILED_ENDINGS = (
    ".c",
    ".cc",
    ".cpp",
    ".cxx",
    ".pyx",
    ".rs",
    ".go",
    ".f",
    ".f90",
    ".S",
    ".h",
    ".hpp",
    ".so",
    ".a",
    ".i",
)


@dataclass(frozen=True)
class OwnLock:
    """A project's own lock file."""

    name: str
    constraints: List[str]
    hashes: Dict[str, List[str]]  # of each distribution's files. One with none is held by its URL or its path


@dataclass(frozen=True)
class PythonWish:
    requirements: List[str]  # lines of a requirements file
    for_tests: List[str]
    index_lines: List[str]  # those lines of the project's own files that say where to look
    indexes: List[str]  # the URLs of all, with their passwords
    lock: OwnLock
    has_hashes: bool  # in its requirements, which pip then checks itself
    is_package: bool  # whether it is built as a wheel
    compiles: bool
    packages: List[str]  # those of the app's that hold Python's modules
    uses_boards_python: bool


@dataclass(frozen=True)
class WheelBuild:
    compiles: bool  # if not, it is built with the builder's Python, and its needs are for that
    needs: List[PythonDistribution]


@dataclass(frozen=True)
class Resolution:
    python: str = ""  # its version
    release: List[PythonDistribution] = field(default_factory=list)
    tests: List[PythonDistribution] = field(default_factory=list)  # beside those
    builds: Dict[str, WheelBuild] = field(default_factory=dict)  # by the pin of each source, and for the project
    builder: str = ""  # its architecture, if a build needs a wheel that is only for that

    @property
    def everything(self) -> list[PythonDistribution]:
        return [*self.release, *self.tests, *(each for build in self.builds.values() for each in build.needs)]
