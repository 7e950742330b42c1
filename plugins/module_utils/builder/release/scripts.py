"""Making a release's scripts work on a board as they would after `make install` there."""

from __future__ import annotations

import codecs
import collections
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Collection, Iterator, Mapping

from ... import trees
from .installed import ROOT, is_system_folder

_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")
_WORD = re.compile(
    rf"(?:(?<![\w./}}~)$-])|(?<=:-))(?:/|{_VARIABLE.pattern})(?:[\w./+-]|{_VARIABLE.pattern})*", re.ASCII
)
_ASSIGNMENT = re.compile(r"(?m)(?:^|[\s;])(\w+)=(\S*?);?(?=\s|$)|\b(?:for|read(?: -\w+)*) (\w+)")
_FOR_SH = re.compile(rb"#!.*\b(ba|da|k|z)?sh\b")
_BEFORE_A_READ = re.compile(r"""(^\s*\.|[;&|]\s*\.|\b(then|else|do) +\.|\bsource|\bcat|\s-[efrs]|(?<!<)<)\s*"?$""")
_SOURCING = re.compile(rb"""(?m)(?:^|[\s;&|])(?:\.|source)\s+[^\n;&|]*?([\w.+-]+)["']?\s*(?:$|[;&|])""")
_SOURCED = (".sh", ".bash")
_SHEBANGS = (b"#!", codecs.BOM_UTF8 + b"#!")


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
    """A script that was saved on Windows would name an interpreter that ends in a carriage return.

    A file that a script sources would put one in each of its values.
    """
    files = dict(_files(top))
    scripts = [path for path, first in files.items() if first.startswith(_SHEBANGS) or path.suffix in _SOURCED]
    sourced = {os.fsdecode(name) for path in scripts for name in _SOURCING.findall(path.read_bytes())}
    for path in {*scripts, *(path for path in files if path.name in sourced)}:
        if files[path].startswith(codecs.BOM_UTF8) or files[path].endswith(b"\r\n"):
            text = path.read_bytes().replace(b"\r\n", b"\n")
            _rewrite(path, text[len(codecs.BOM_UTF8) :] if text.startswith(codecs.BOM_UTF8) else text)


def redirect_paths(top: Path, placeholder: str, state: Collection[str]) -> None:
    """An interpreter does not see the release's root at /, so a script is given the real path of what it names there.

    `state` has the paths of the installed state folders.
    """
    for path, first in _files(top) if (top / ROOT).exists() else []:
        if first.startswith(b"#!") or path.suffix in _SOURCED:
            text = os.fsdecode(path.read_bytes())
            is_for_sh = bool(_FOR_SH.match(first)) or not first.startswith(b"#!")
            script = _Script(top, placeholder, state, _constants(text) if is_for_sh else {}, is_for_sh)
            if "\0" not in text and (new := _WORD.sub(script.redirected, text)) != text:
                _rewrite(path, os.fsencode(new))


def _constants(text: str) -> dict[str, str]:
    """The variables that a shell script sets just once, and to plain text."""
    assigned = collections.defaultdict(list)
    for name, value, looping in _ASSIGNMENT.findall(text):
        assigned[name or looping].append(value.strip("\"'"))
    return {name: values[0] for name, values in assigned.items() if re.fullmatch(r"[\w./+-]+", " ".join(values))}


@dataclass(frozen=True)
class _Script:
    top: Path
    placeholder: str
    state: Collection[str]
    constants: Mapping[str, str]
    is_for_sh: bool

    def redirected(self, found: re.Match[str]) -> str:
        before = found.string[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
        if before.endswith(":") and "PATH=" not in before:  # it lies on another host
            return found[0]
        word = _VARIABLE.sub(lambda it: self.constants.get(it[1] or it[2], it[0]), found[0])
        name = word.partition("$")[0]
        copy, real = Path(f"{self.top}/{ROOT}{name}"), f"{self.placeholder}/{ROOT}{word}"
        if not name.startswith("/") or name.startswith(self.placeholder) or ".." in name:
            return found[0]
        if any(f"{name}/".startswith(f"{folder}/") for folder in self.state):
            return real
        if not copy.exists() or is_system_folder(name):
            return found[0]
        if not name.startswith("/etc/") or (copy.is_file() and os.access(copy, os.X_OK)):
            return real
        # Of settings, the board's own come first, and are the ones to write.
        if self.is_for_sh and copy.is_file() and name == word and _BEFORE_A_READ.search(before):
            return f"$([ -e {name} ] && echo {name} || echo {real})"
        return found[0]
