"""Whether a rebuild under the playbook `dev` has taken an edit in, by the supervisor's logs.

A build system knows only the dependencies that it was told of. So all that was seen to be made from a changed file must
have been made again since. A file is changed if the user has edited it, or a rebuild has written it.
"""

from __future__ import annotations

import os
import re
import time
from collections import defaultdict
from pathlib import Path
from typing import Collection, Iterable

from .compiler_calls import read_calls
from .sandbox.kept import COMPILE, CONFIGURE, FINISH
from .supervisor import Making, Supervisor

_INSTALLERS = ("install", "cp", "cmake", "meson")  # `dev` itself replaces the copies that they have shipped
_BUILD_SYSTEMS_NOTES = re.compile(r"(\.(d|deps?|depends?|Pl?o)|/\.ninja_\w+|\.dir/(compiler_)?depend\.\w+)$")
_SHARED_LIBRARY = re.compile(r"\.so(\.\d+)*$")
_FOR_THE_LINKER = (".o", ".obj", ".a", ".lo", ".la")
_LINKER = re.compile(r"(ld(\..*)?|collect2|mold)$")
_LISTS_SYMBOLS = re.compile(r"(nm|readelf|objdump|(arm|aarch64)\w*-.*)$")  # Linux cuts a name within its triplet


class Readers:
    def __init__(self, supervisor: Supervisor, noted_calls: Path) -> None:
        """A whole build must just have ended."""
        self._supervisor, self._noted_calls = supervisor, noted_calls
        self._built_at = time.time_ns()
        self._configured_with = {path for _, path in supervisor.reads(CONFIGURE)}
        self._sources: dict[str, set[str]] = defaultdict(set)  # by the file that GCC has read for them
        self._outputs: dict[str, set[str]] = defaultdict(set)  # by the file that another program has read for them
        self._edited: set[str] = set()  # since the whole build
        installing = (making for making in supervisor.makings(FINISH) if making.program not in _INSTALLERS)
        self._take_in_logs([*supervisor.makings(COMPILE), *installing])

    def has_configured_with(self, edited: Collection[Path]) -> bool:
        return not self._configured_with.isdisjoint(edited)

    def note_edits(self, edited: Collection[Path]) -> None:
        """Before the rebuild, since that may fail."""
        self._edited.update(map(str, edited))

    def have_all_run_again(self) -> bool:
        self._take_in_logs(self._supervisor.makings(COMPILE))  # an edit may have added an include
        times = {file: _time_of(file) for file in {*self._sources, *self._outputs}}
        changed = {file: at for file, at in times.items() if file in self._edited or at > self._built_at}
        return self._are_outputs_new(changed) and self._has_compiled_again(changed)

    def _take_in_logs(self, makings: Iterable[Making]) -> None:
        for making in makings:
            if _is_built_in(making):
                self._outputs[making.input].add(making.output)
        for file, sources in self._supervisor.sources_by_file().items():
            self._sources[file].update(sources)
        self._supervisor.clear_logs()

    def _are_outputs_new(self, changed: dict[str, int]) -> bool:
        return all(
            _time_of(output) >= at if output else self._is_linked(file)
            for file, at in changed.items()
            for output in self._outputs.get(file, ())
        )

    def _is_linked(self, file: str) -> bool:
        """A reader that has left no output may have passed a file on to anything. The linker's helpers do not."""
        return file.endswith(_FOR_THE_LINKER) and file not in self._edited

    def _has_compiled_again(self, changed: dict[str, int]) -> bool:
        """A source may be compiled by several calls."""
        due: dict[str, int] = defaultdict(int)
        for file, at in changed.items():
            for source in self._sources.get(file, ()):
                due[source] = max(due[source], at)
        compiled = set()
        for call in read_calls(self._noted_calls):
            own = due.keys() & {str((call.folder / source).resolve()) for source in call.sources}
            if any(_time_of(self._noted_calls / call.name) < due[source] for source in own):
                return False
            compiled |= own
        return compiled == due.keys()


def _is_built_in(making: Making) -> bool:
    """A program loads a shared library anew, so it need not be linked again. A generator must run again, though."""
    if _SHARED_LIBRARY.search(making.input):
        only_looks = _LISTS_SYMBOLS.match(making.program) and not making.output
        only_links = _LINKER.match(making.program) and not making.output.endswith(_FOR_THE_LINKER)
        return not (only_looks or only_links)
    return not _BUILD_SYSTEMS_NOTES.search(making.input)


def _time_of(file: str | Path) -> int:
    try:
        return os.stat(file).st_mtime_ns
    except OSError:
        return 0
