"""The format of what an app's distribution has beside its manifest: its own tests, its launchers and its symbols.

The build half writes these, and the fleet half reads them. Stored builds hold them, so they may only grow.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Dict, List

# The top folder of the archive of an app's own tests, and the file there that holds their Suite.
TESTS, TEST_LIST = "tests", "tests.json"
# The build folder as debug symbols name it, from the project's folder.
BUILD_FOLDER = "../_beside/build"
# Debian's releases, by the version of their Python.
PYTHON_SUITES = {"3.9": "bullseye", "3.11": "bookworm", "3.13": "trixie"}


@dataclass(frozen=True)
class Test:
    name: str
    command: List[str]
    folder: str
    environment: Dict[str, str] = field(default_factory=dict)
    seconds: int = 0  # its own time limit, if it has one
    should_fail: bool = False
    may_crash: bool = False  # whether a signal counts as the failure that it should have
    is_disabled: bool = False
    skip_code: int = -1
    # Patterns for its output, as CTest has them.
    passes_with: List[str] = field(default_factory=list)
    fails_with: List[str] = field(default_factory=list)
    skips_with: List[str] = field(default_factory=list)
    runner: str = ""  # "pytest", "cargo" or "go", if it is a program that runs many tests and tells of each


@dataclass(frozen=True)
class Suite:
    placeholder: str  # for the folder of the tests' files, in the tests and in those files
    tests: List[Test]


@dataclass(frozen=True)
class BoardsPython:
    """What a release needs of the board's own Python."""

    version: str  # such as 3.11
    modules: Dict[str, str]  # that it must have, each with its Debian package
    distributions: Dict[str, str]  # the version of each system package that the requirements were resolved with
    packages: Dict[str, str]  # the Debian package of each of those
    shipped: List[str]  # the distributions that the release has, and the system therefore must not


def normal_name(name: str) -> str:
    """The one spelling under which a Python distribution is listed and compared."""
    return re.sub(r"[-_.]+", "-", name).lower()


def launched_program(launcher: str) -> str:
    """The path in its release of the program that a launcher starts, or nothing if the text is no launcher's."""
    found = re.search(r'(?m)^start "\$CROSSFLEET_RELEASE/(.*)" "\$@"$', launcher)
    return found[1] if found else ""
