"""No build system: a folder of ready programs and scripts."""

from __future__ import annotations

from typing import Sequence

from ..planned import SystemStep
from ..sandbox import shell as shells
from ..sandbox.folders import Folders
from ..sandbox.shell import Shell
from ..sandbox.withheld import Withheld
from .base import BuildSystem


class ReadyMadeSystem(BuildSystem):
    name = "none"
    can_imitate_board = False
    ships_its_folder = True
    needs_build_file = False

    def refusal(self, keys: Sequence[str]) -> str:
        if "options" in keys or "targets" in keys:
            return "with build: none, nothing takes options or targets. Remove them."
        return ""

    def shell(self, folders: Folders, step: SystemStep) -> Shell:
        return shells.without_compilers(folders)

    def build(self, shell: Shell, step: SystemStep) -> None:
        """A library, or a folder that has a bin, is laid out as a prefix. Any other folder is a bin."""
        folders = shell.folders
        prefix = folders.staged_prefix
        is_library = folders.prefix == str(folders.directory.prefix)
        withheld = Withheld(folders)
        into = prefix if is_library or (folders.source / "bin").is_dir() else prefix / "bin"
        withheld.copy_folder(folders.source, into, with_source_code=is_library)
        shell.notes += withheld.notes()
