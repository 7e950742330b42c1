"""Whether a rebuild under the playbook `dev` has taken an edit in, by the supervisor's logs.

A build system knows only the dependencies that it was told of. So all that has read an edited file must be seen to run
again.
"""

from __future__ import annotations

from pathlib import Path
from typing import Collection

from .compiler_calls import read_calls
from .sandbox.kept import COMPILE, CONFIGURE, FINISH
from .supervisor import COMPILERS, Supervisor

_INSTALLERS = ("install", "cp", "cmake", "meson")  # `dev` itself replaces the copies that they have shipped


class Readers:
    def __init__(self, supervisor: Supervisor, noted_calls: Path) -> None:
        """A whole build must just have ended."""
        self._supervisor, self._noted_calls = supervisor, noted_calls
        self._configured_with = {path for _, path in supervisor.reads(CONFIGURE)}
        installing = {read for read in supervisor.reads(FINISH) if read[0] not in _INSTALLERS}
        every = supervisor.reads(COMPILE) | installing
        self._besides_the_compiler = {read for read in every if read[0] not in COMPILERS}
        self._sources: dict[str, set[str]] = {}
        self._call_times: dict[str, int] = {}

    def has_configured_with(self, edited: Collection[Path]) -> bool:
        return not self._configured_with.isdisjoint(edited)

    def note_a_rebuilds_start(self) -> None:
        """An earlier edit may have added an include."""
        for file, sources in self._supervisor.sources_by_file().items():
            self._sources.setdefault(file, set()).update(sources)
        self._supervisor.clear_logs()
        self._call_times = self._times_of_calls()

    def have_all_run_again(self, edited: Collection[Path]) -> bool:
        wanted = {read for read in self._besides_the_compiler if read[1] in edited}
        return wanted <= self._supervisor.reads() and self._has_compiled_again(edited)

    def _has_compiled_again(self, edited: Collection[Path]) -> bool:
        """A source may be compiled by several calls."""
        wanted = {source for path in edited for source in self._sources.get(str(path), ())}
        times, compiled = self._times_of_calls(), set()
        for call in read_calls(self._noted_calls):
            own = wanted.intersection(str((call.folder / source).resolve()) for source in call.sources)
            if own and times[call.name] == self._call_times.get(call.name):
                return False
            compiled |= own
        return compiled == wanted

    def _times_of_calls(self) -> dict[str, int]:
        return {path.name: path.stat().st_mtime_ns for path in self._noted_calls.iterdir()}
