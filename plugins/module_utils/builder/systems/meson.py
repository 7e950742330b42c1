"""Meson."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ...app_format import Test
from ...files import read_json
from ..planned import SystemStep
from ..sandbox import tools
from ..sandbox.kept import COMPILE
from ..sandbox.shell import Shell
from . import ninja
from .base import C_CODE, BuildSystem, Options, Values, joined
from .tests import for_a_board

SKIP_CODE = 77
# Meson's own list leaves this out. Only Meson's Python can read the file that has it.
_WHICH_SHOULD_FAIL = """
import json, os, pickle
tests = pickle.load(open(os.environ["BUILD"] + "/meson-private/meson_test_setup.dat", "rb"))
print(json.dumps([vars(test).get("should_fail") or vars(test).get("expected_fail", False) for test in tests]))
"""


class MesonSystem(BuildSystem):
    name = "meson"
    build_files = ("meson.build",)
    builder_packages = ("meson",)
    test_commands = ("meson", "meson test")
    code_suffixes = C_CODE
    may_miss_an_edit = True

    def words(self, name: str, values: Values) -> list[str]:
        return [f"-D{name}={joined(values, ',', 'true', 'false')}"]

    def arguments(self, options: Options, prefix: str) -> list[str]:
        """A project may define NDEBUG for the build type that we choose. A check that uses `assert` could not fail."""
        keeping_asserts: Options = {} if "buildtype" in options else {"b_ndebug": [False]}
        return super().arguments({**keeping_asserts, **options}, prefix)

    def build(self, shell: Shell, step: SystemStep) -> None:
        folders = shell.folders
        cross = [] if step.imitates_board else [f"--cross-file={_cross_file(shell)}"]
        defaults = {"prefix": folders.prefix, "libdir": "lib", "buildtype": "release"}
        options = [*(f"-D{name}={value}" for name, value in defaults.items()), *step.arguments]
        configure = ["meson", "setup", *cross, *options, folders.build]
        ninja.build(shell, configure, ["meson", "compile", "-C", folders.build, shell.jobs, *step.targets])
        if not step.targets:
            shell.run(["meson", "install", "-C", folders.build, "--no-rebuild"], DESTDIR=folders.stage)

    def rebuild(self, shell: Shell, step: SystemStep) -> None:
        """Only Meson knows its own names for targets, and it takes a while to start."""
        program = ["meson", "compile"] if step.targets else ["ninja"]
        shell.run([*program, "-C", shell.folders.build, shell.jobs, *step.targets], phase=COMPILE)

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        build, listed = shell.folders.build, shell.folders.work / "listed.json"
        shell.run(["ninja", "-C", build, "meson-test-prereq"], phase=COMPILE)
        shell.run(["meson", "runpython", "-c", _WHICH_SHOULD_FAIL], output=listed)
        described = zip(read_json(build / "meson-info/intro-tests.json"), read_json(listed))
        return [of_meson(each, build, should_fail) for each, should_fail in described]


def _cross_file(shell: Shell) -> Path:
    target, folder = shell.folders.directory.library.target, tools.prefixed(shell.folders)
    programs = {"c": "gcc", "cpp": "g++", "ar": "ar", "strip": "strip", "pkgconfig": "pkg-config"}
    lines = ["[binaries]", *(f"{key} = '{target.triplet}-{name}'" for key, name in programs.items())]
    if (folder / "crossfleet-emulate").exists():
        lines.append("exe_wrapper = 'crossfleet-emulate'")
    lines += ["[host_machine]", "system = 'linux'", "endian = 'little'"]
    lines += [f"cpu_family = '{target.machine}'", f"cpu = '{target.uname}'"]
    (folder / "cross.ini").write_text("\n".join(lines) + "\n")
    return folder / "cross.ini"


def of_meson(listed: dict[str, Any], build: Path, should_fail: bool) -> Test:
    return Test(
        name=listed["name"],
        command=for_a_board(listed["cmd"]),
        folder=listed["workdir"] or str(build),
        environment=listed["env"],
        seconds=max(listed["timeout"] or 0, 0),
        should_fail=should_fail,
        may_crash=True,
        skip_code=SKIP_CODE,
        fails_with=[r"(?mi)^not ok(?![^\n]*# *todo)"] if listed["protocol"] == "tap" else [],
    )
