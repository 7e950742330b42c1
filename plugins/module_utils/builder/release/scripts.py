"""Making a release's scripts work on a board as they would after `make install` there."""

from __future__ import annotations

import codecs
import os
import re
from pathlib import Path
from typing import Collection, Iterator

from ... import trees
from .installed import ROOT, is_system_folder

_ABSOLUTE_PATH = re.compile(rb"(?:(?<![\w./}~)$-])|(?<=:-))/[\w./+-]+")
_SOURCED = (".sh", ".bash")


def _files(top: Path) -> Iterator[tuple[Path, bytes]]:
    """Each file, with its first bytes."""
    for path in trees.listing(top).values():
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as stream:
                yield path, stream.readline(1000)


def _rewrite(path: Path, text: bytes) -> None:
    path.chmod(path.stat().st_mode | 0o200)
    path.write_bytes(text)


def mend_line_ends(top: Path) -> None:
    """A script that was saved on Windows would name an interpreter that ends in a carriage return."""
    for path, first in _files(top):
        is_script = first.startswith((b"#!", codecs.BOM_UTF8 + b"#!")) or path.suffix in _SOURCED
        if is_script and (first.startswith(codecs.BOM_UTF8) or first.endswith(b"\r\n")):
            text = path.read_bytes().replace(b"\r\n", b"\n")
            _rewrite(path, text[len(codecs.BOM_UTF8) :] if text.startswith(codecs.BOM_UTF8) else text)


def redirect_paths(top: Path, placeholder: str, state: Collection[str]) -> None:
    """An interpreter does not see the release's root at /, so a script is given the real path of what it names there.

    `state` has the paths of the installed state folders. Under /etc the board's own file comes first, so only a
    program there is redirected.
    """

    def redirected(found: re.Match[bytes]) -> bytes:
        name = os.fsdecode(found[0])
        copy = Path(f"{top}/{ROOT}{name}")
        if name.startswith("/etc/"):
            is_installed = copy.is_file() and os.access(copy, os.X_OK)
        else:
            is_installed = copy.exists() and not is_system_folder(name) and ".." not in name
        is_state = any(f"{name}/".startswith(f"{folder}/") for folder in state)
        is_ours = (is_installed or is_state) and not name.startswith(placeholder)
        return os.fsencode(f"{placeholder}/{ROOT}{name}") if is_ours else found[0]

    for path, first in _files(top) if (top / ROOT).exists() else []:
        if first.startswith(b"#!") or path.suffix in _SOURCED:
            text = path.read_bytes()
            if b"\0" not in text and (new := _ABSOLUTE_PATH.sub(redirected, text)) != text:
                _rewrite(path, new)
