"""The script that attaches gdb to a program on a board."""

from __future__ import annotations

import shlex
from pathlib import Path

from ...module_utils.files import replacing
from .ssh import Ssh

_SCRIPT = """#!/bin/sh
# Attaches gdb to a program on a board. Its arguments are gdb's.
[ "${{1:-}}" != --connect ] || exec {ssh}
exec gdb-multiarch {settings} -ex "target remote | sh '$0' --connect" "$@"
"""


def write(path: Path, ssh: Ssh, gdbserver: str, symbols: Path, source: Path) -> None:
    """`gdbserver` is the command for the board, and `symbols` a folder that is named .build-id.

    The board itself is the sysroot, so that each library is the very one that the program has loaded.
    """
    connect = shlex.join([ssh.executable, "-T", *ssh.arguments, "--", ssh.host, gdbserver])
    settings = ["set sysroot target:", f"set debug-file-directory {symbols.parent}", f'directory "{source}"']
    settings.append("set remotetimeout 60")  # after its 2 s gdb would ask again, and then mix up the answers
    words = [word for setting in settings for word in ("-iex", setting)]
    with replacing(path) as scratch:
        scratch.write_text(_SCRIPT.format(ssh=connect, settings=shlex.join(words)), encoding="utf-8")
        scratch.chmod(0o700)
