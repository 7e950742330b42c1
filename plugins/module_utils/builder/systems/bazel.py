"""Bazel."""

from __future__ import annotations

from typing import Sequence

from ..planned import SystemStep
from ..sandbox import shell as shells
from ..sandbox.folders import Folders
from ..sandbox.shell import Shell
from .base import C_CODE, BuildSystem, Values


class BazelSystem(BuildSystem):
    name = "bazel"
    build_files = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")
    prefix_option = ""
    can_imitate_board = False
    builds_helpers = True
    code_suffixes = C_CODE

    def refusal(self, keys: Sequence[str]) -> str:
        for key in ("packages", "libraries"):
            if key in keys:
                return f"{key} are not for Bazel projects. Declare them in the Bazel workspace instead."
        return ""

    def words(self, name: str, values: Values) -> list[str]:
        return [f"--{name}={value}" for value in values]

    def shell(self, folders: Folders, step: SystemStep) -> Shell:
        return shells.without_compilers(folders)

    def build(self, shell: Shell, step: SystemStep) -> None:
        directory = shell.folders.directory
        flags = [f"--copt={flag}" for flag in directory.library.instruction_set_flags]
        command = ["bash", directory.support / "bazel.sh", *flags, *step.arguments, *(step.targets or ["//..."])]
        shell.run(command, COMPILER_HASH=directory.library.compiler)
