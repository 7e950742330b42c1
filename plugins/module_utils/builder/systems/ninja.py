"""What CMake and Meson share: a build by Ninja, in a folder that is kept."""

from __future__ import annotations

from typing import Sequence

from ..sandbox.kept import COMPILE, CONFIGURE, KeptBuild
from ..sandbox.shell import Shell


def build(shell: Shell, configure: Sequence[object], compile_all: Sequence[object]) -> None:
    shell.kept = KeptBuild(shell.folders)
    if not shell.kept.restore():
        shell.run(configure, phase=CONFIGURE)
        shell.kept.note_configured()
    shell.run(compile_all, phase=COMPILE)
