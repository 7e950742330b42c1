"""Under the playbook `dev`, the headers that an edited C++ file starts with are precompiled for its next edit.

The file's preamble is its first lines, as far as they are includes and comments. precompile.sh compiles that, and
compile.sh uses the result for as long as the preamble and all its headers are unchanged.
"""

from __future__ import annotations

import codecs
import contextlib
import os
import re
import shutil
from pathlib import Path
from typing import Collection

from ..unity import pragmas
from .compiler_calls import CompilerCall, read_calls
from .directory import StepFailed
from .sandbox.shell import Shell

MOST_KEPT = 4  # each takes 100 MB or so
_CXX_SOURCES = (".cc", ".cpp", ".cxx")
_COMMENT = rb"(?:/\*(?:[^*\\]|\*(?!/))*\*/[ \t]*)*(?://[^\n\\]*|\r?)\n"
_INCLUDE = rb'#[ \t]*include[ \t]*(?:<[^>\n]*>|"[^"\n]*")[ \t]*'
_PREAMBLE = re.compile(rb"(?:%b)?(?:[ \t]*(?:%b)?%b)*" % (codecs.BOM_UTF8, _INCLUDE, _COMMENT))
# These may read something before the preamble, or compile nothing.
_UNSUITED = re.compile(r"@|--?include|-imacros|-x|-Wp,|-fmodules|-E$|-MM?$")


def preamble_of(source: bytes) -> bytes:
    found = _PREAMBLE.match(source)
    return found[0] if found and re.search(_INCLUDE, found[0]) else b""


def precompile(shell: Shell, noted: Path, kept: Path, edited: Collection[Path]) -> None:
    """A save of many files, as when a branch is checked out, says nothing of which one is edited next."""
    calls = [call for call in read_calls(noted) if _suits(call) and (call.folder / call.sources[0]).resolve() in edited]
    for call in calls if len(calls) <= MOST_KEPT else []:
        _precompile_one(shell, call, kept / call.name)
    for folder in sorted(kept.glob("*"), key=os.path.getmtime)[:-MOST_KEPT]:
        shutil.rmtree(folder)


def _suits(call: CompilerCall) -> bool:
    has_one_source = len(call.sources) == 1 and call.sources[0].endswith(_CXX_SOURCES)
    return has_one_source and not any(map(_UNSUITED.match, call.arguments))


def _precompile_one(shell: Shell, call: CompilerCall, folder: Path) -> None:
    """What cannot be precompiled leaves its folder too, and so is not tried at each save."""
    source = call.folder / call.sources[0]
    preamble = preamble_of(source.read_bytes())
    if (folder / "preamble").exists() and (folder / "preamble").read_bytes() == preamble:
        folder.touch()
        return
    shutil.rmtree(folder, ignore_errors=True)
    if not preamble:
        return
    folder.mkdir(parents=True)
    (folder / "preamble").write_bytes(preamble)
    (folder / "twice").write_bytes(preamble + preamble.replace(codecs.BOM_UTF8, b"", 1))
    (folder / "source").symlink_to(source)
    script = shell.folders.directory.support / "precompile.sh"
    with contextlib.suppress(StepFailed):
        shell.run(["bash", script, folder, call.folder, call.sources[0], call.compiler, *call.flags()])
        if not _leaves_a_pragma_in_force((folder / "text").read_text(errors="replace")):
            (folder / "new_sums").rename(folder / "sums")  # by which compile.sh knows that it may use the folder


def _leaves_a_pragma_in_force(preprocessed: str) -> bool:
    """A precompiled header would lose one such as `pack`."""
    in_force: pragmas.Pragmas = ()
    for line in re.findall(r"(?m)^\s*#pragma .*", preprocessed):
        in_force = pragmas.after(in_force, line)
    return bool(in_force)
