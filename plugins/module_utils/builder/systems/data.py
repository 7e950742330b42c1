"""No build system and no program: a folder of data, such as a model."""

from __future__ import annotations

import os
from typing import Sequence

from ...errors import CrossfleetError
from ..planned import SystemStep
from ..sandbox.shell import Shell
from ..sandbox.withheld import Withheld
from .ready_made import ReadyMadeSystem

# What comes along if a model is checked in the app, or if it has `files`.
_OURS = ("bin/crossfleet-run", "env.sh", "files", "licenses/runtime", "runners", "runtime")


class DataSystem(ReadyMadeSystem):
    name = "data"
    has_programs = False

    def refusal(self, keys: Sequence[str]) -> str:
        for key in ("options", "targets", "programs", "service", "services", "stack", "libraries", "packages"):
            if key in keys:
                return f"with build: data, it has no program, and so no use for {key}. Remove that."
        return ""

    def build(self, shell: Shell, step: SystemStep) -> None:
        """The folder is the release."""
        folders = shell.folders
        for name in _OURS:
            if os.path.lexists(folders.source / name):
                raise CrossfleetError(f"it has {name}, a name that the release needs. Rename that")
        withheld = Withheld(folders)
        withheld.copy_folder(folders.source, folders.directory.prefix, with_source_code=False)
        shell.notes += withheld.notes()
