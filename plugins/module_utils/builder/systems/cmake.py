"""CMake, and CTest."""

from __future__ import annotations

import json
import re
import shutil
from pathlib import Path
from typing import Any, Iterable

from ...app_format import Test
from ...errors import CrossfleetError
from .. import logs
from ..directory import StepFailed
from ..planned import SystemStep
from ..sandbox.folders import Folders
from ..sandbox.kept import COMPILE, CONFIGURE
from ..sandbox.shell import Shell
from . import make, ninja
from .base import C_CODE, BuildSystem, Values, joined
from .tests import for_a_board

# Ninja must be told of each file that a command makes, and reads a command more strictly. It also makes again what
# a tarball has ready, with a generator that may be lacking.
_NEEDS_MAKE = re.compile(
    r"(ninja: error: .*|.*Running\s*$|.*'ninja' '--version'|.*\$\(MAKE\)|.*MAKE: .*not found|.*-NOTFOUND: .*)"
)
_TURNS_ASSERTS_OFF = re.compile(
    r"-DCMAKE_BUILD_TYPE(:\w+)?=(?i:Release|RelWithDebInfo|MinSizeRel)\b"
    r"|-DCMAKE_\w+_FLAGS(_RELEASE)?[:=](?s:.*)-DNDEBUG\b"
)


class CMakeSystem(BuildSystem):
    name = "cmake"
    build_files = ("CMakeLists.txt",)
    builder_packages = ("make",)
    prefix_option = r"CMAKE_INSTALL_PREFIX(:\w+)?"
    test_commands = ("ctest",)
    builds_helpers = True
    code_suffixes = C_CODE
    may_miss_an_edit = True

    def words(self, name: str, values: Values) -> list[str]:
        return [f"-D{name}={joined(values, ';', 'ON', 'OFF')}"]

    def shell(self, folders: Folders, step: SystemStep) -> Shell:
        shell = super().shell(folders, step)
        shell.variables = {**shell.variables, **keeping_asserts(step.arguments, folders.build)}
        return shell

    def build(self, shell: Shell, step: SystemStep) -> None:
        folders = shell.folders
        start = shell.mark()
        try:
            compile_all = ["ninja", "-C", folders.build, shell.jobs, *step.targets]
            ninja.build(shell, _configure(shell, step, "Ninja"), compile_all)
        except StepFailed:
            if not shell.printed(_NEEDS_MAKE, start):
                raise
            print(f"{logs.RETRY_MARK}, with Make in place of Ninja", flush=True)
            shutil.rmtree(folders.build)
            shell.run(_configure(shell, step, "Unix Makefiles"), phase=CONFIGURE)
            make.run(shell, ["-C", str(folders.build), *step.targets])
        if not step.targets:
            shell.run(["cmake", "--install", folders.build], DESTDIR=folders.stage)

    def rebuild(self, shell: Shell, step: SystemStep) -> None:
        build = shell.folders.build
        program = "ninja" if (build / "build.ninja").exists() else "make"
        shell.run([program, "-C", build, shell.jobs, *step.targets], phase=COMPILE)

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        listed = shell.folders.work / "listed.json"
        shell.run(["ctest", "--test-dir", shell.folders.build, "--show-only=json-v1"], output=listed)
        text = listed.read_bytes()
        described = json.loads(text[text.index(b"{") :])  # CTest says first that it changes its folder
        return [of_ctest(each) for each in in_order(described["tests"])]


def keeping_asserts(users_arguments: Iterable[str], build: Path) -> dict[str, str]:
    """The environment that switches asserts.cmake on, so that a check or a test that uses `assert` can fail.

    A user's libraries get it as well as the apps, since NDEBUG may change a layout in a header that both read.
    """
    variables = {"CROSSFLEET_TOP_BUILD_FOLDER": str(build.resolve())}  # for before_project.cmake
    if not any(map(_TURNS_ASSERTS_OFF.match, users_arguments)):
        variables["CROSSFLEET_KEEPS_ASSERTS"] = "1"
    return variables


def _configure(shell: Shell, step: SystemStep, generator: str) -> list[object]:
    folders = shell.folders
    defaults = {
        "CMAKE_TOOLCHAIN_FILE": shell.variables["CMAKE_TOOLCHAIN_FILE"],  # before 3.21 CMake ignores the variable
        "CMAKE_PROJECT_INCLUDE_BEFORE": folders.directory.support / "before_project.cmake",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": folders.prefix,
        "CMAKE_INSTALL_LIBDIR": "lib",
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",
    }
    options = [*(f"-D{name}={value}" for name, value in defaults.items()), *step.arguments]
    where = ["-S", folders.source, "-B", folders.build]
    return ["cmake", "-G", generator, "-Wno-dev", "--no-warn-unused-cli", *where, *options]


def in_order(listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Sort the tests so that each comes after those that it depends on, among which CTest counts its fixtures."""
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
    assignments = (each.partition("=") for each in properties.get("ENVIRONMENT", []))
    return Test(
        name=listed["name"],
        command=for_a_board(listed.get("command", [])),
        folder=properties["WORKING_DIRECTORY"],
        environment={name: value for name, _equals, value in assignments},
        seconds=round(properties.get("TIMEOUT", 0)),
        should_fail=bool(properties.get("WILL_FAIL")),
        is_disabled=is_disabled,
        skip_code=properties.get("SKIP_RETURN_CODE", -1),
        passes_with=properties.get("PASS_REGULAR_EXPRESSION", []),
        fails_with=properties.get("FAIL_REGULAR_EXPRESSION", []),
        skips_with=properties.get("SKIP_REGULAR_EXPRESSION", []),
    )
