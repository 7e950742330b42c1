"""A project's own tests, as CTest or Meson lists them, and the files that they need on a board."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Dict, List

from ... import trees
from ...errors import CrossfleetError
from ...files import read_json, write_json
from ...plain import to_plain
from ..planned import CMAKE, TESTS
from .folders import Folders
from .shell import Shell

LIST = "tests.json"
MOST_BYTES = 1 << 30
SKIP_CODE_OF_MESON = 77
# Meson's own list leaves this out. Only Meson's Python can read the file that has it.
_WHICH_SHOULD_FAIL = """
import json, pickle
tests = pickle.load(open("{build}/meson-private/meson_test_setup.dat", "rb"))
print(json.dumps([vars(test).get("should_fail") or vars(test).get("expected_fail", False) for test in tests]))
"""
_LEFT_OUT = re.compile(
    r".*\.(o|a|d|ninja|p)|\.ninja_.*|\.git|CMakeFiles|CMakeCache\.txt|meson-(logs|private|info|uninstalled)|Testing"
)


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


@dataclass(frozen=True)
class Suite:
    placeholder: str  # for the folder of the tests' files, in the tests and in those files
    tests: List[Test]


def find(shell: Shell, system: str) -> list[Test]:
    build, listed = shell.folders.build, shell.folders.work / "listed.json"
    if system == CMAKE:
        shell.run(["ctest", "--test-dir", build, "--show-only=json-v1"], output=listed)
        tests = [of_ctest(each) for each in in_order(json_in(listed)["tests"])]
    else:
        shell.run(["ninja", "-C", build, "meson-test-prereq"])
        shell.run(["meson", "runpython", "-c", _WHICH_SHOULD_FAIL.format(build=build)], output=listed)
        described = zip(read_json(build / "meson-info/intro-tests.json"), read_json(listed))
        tests = [of_meson(each, build, should_fail) for each, should_fail in described]
    if not tests:
        raise CrossfleetError("its checks ask for its own tests, and it has none. Turn them on in its options")
    return tests


def json_in(path: Path) -> Any:
    """CTest says first that it changes its folder."""
    text = path.read_bytes()
    path.write_bytes(text[text.index(b"{") :])
    return read_json(path)


def in_order(listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each after those that it depends on, among which CTest counts its fixtures."""
    waiting: dict[str, list[dict[str, Any]]] = {}  # two folders may each have a test of one name
    for test in listed:
        waiting.setdefault(test["name"], []).append(test)
    ordered = []

    def take(name: str) -> None:
        for test in waiting.pop(name, []):
            for earlier in _properties(test).get("DEPENDS", []):
                take(earlier)
            ordered.append(test)

    for name in list(waiting):
        take(name)
    return ordered


def _properties(listed: dict[str, Any]) -> dict[str, Any]:
    return {each["name"]: each["value"] for each in listed.get("properties", [])}


def of_ctest(listed: dict[str, Any]) -> Test:
    properties = _properties(listed)
    is_disabled = bool(properties.get("DISABLED"))
    if "command" not in listed and not is_disabled:
        raise CrossfleetError(f"the program of its test {listed['name']} was not built. Add it to the app's targets")
    return Test(
        name=listed["name"],
        command=_for_a_board(listed.get("command", [])),
        folder=properties["WORKING_DIRECTORY"],
        environment=dict(each.partition("=")[::2] for each in properties.get("ENVIRONMENT", [])),
        seconds=round(properties.get("TIMEOUT", 0)),
        should_fail=bool(properties.get("WILL_FAIL")),
        is_disabled=is_disabled,
        skip_code=properties.get("SKIP_RETURN_CODE", -1),
        passes_with=properties.get("PASS_REGULAR_EXPRESSION", []),
        fails_with=properties.get("FAIL_REGULAR_EXPRESSION", []),
        skips_with=properties.get("SKIP_REGULAR_EXPRESSION", []),
    )


def of_meson(listed: dict[str, Any], build: Path, should_fail: bool) -> Test:
    return Test(
        name=listed["name"],
        command=_for_a_board(listed["cmd"]),
        folder=listed["workdir"] or str(build),
        environment=listed["env"],
        seconds=max(listed["timeout"] or 0, 0),
        should_fail=should_fail,
        may_crash=True,
        skip_code=SKIP_CODE_OF_MESON,
        fails_with=[r"(?mi)^not ok(?![^\n]*# *todo)"] if listed["protocol"] == "tap" else [],
    )


def _for_a_board(command: list[str]) -> list[str]:
    """With no emulator, and with a tool of the builder under its bare name, since the board has it elsewhere."""
    first, *rest = (command[1:] if command and command[0].endswith("crossfleet-emulate") else command) or [""]
    is_a_tool = Path(first).parent.name in ("bin", "shims") and "/_/" not in first
    return [Path(first).name if is_a_tool else first, *rest]


def copy_files(folders: Folders) -> dict[Path, Path]:
    """The project and its build folder, without what only a build needs. Return where each copy comes from."""
    top = folders.directory.entry / TESTS
    originals = {}
    for folder in (folders.source, folders.build.parent):
        for path in [folder, *trees.listing(folder, lambda path: bool(_LEFT_OUT.fullmatch(path.name))).values()]:
            originals[top / path.relative_to(folders.tree)] = path
    if trees.size({str(copy): path for copy, path in originals.items()}) > MOST_BYTES:
        raise CrossfleetError(f"its tests would take over {MOST_BYTES >> 30} GiB along. Exclude what they do not need")
    for copy, path in originals.items():
        if path.is_symlink():
            target = path.parent / os.readlink(path)
            copy.symlink_to(os.path.relpath(target, path.parent) if folders.tree in target.parents else target)
        elif path.is_dir():
            copy.mkdir(parents=True)
        else:
            shutil.copy(path, copy)
    return originals


def write_list(folders: Folders, tests: list[Test]) -> None:
    """With a placeholder in place of the build's folder, there and in all the files."""
    top, tree = folders.directory.entry / TESTS, str(folders.tree)
    placeholder = "/crossfleet_tests".ljust(len(tree), "_")
    write_json(top / LIST, to_plain(Suite(placeholder, tests)))
    for path in trees.listing(top).values():
        if not path.is_symlink() and path.is_file() and tree.encode() in (data := path.read_bytes()):
            path.write_bytes(data.replace(tree.encode(), placeholder.encode()))
