"""Which libraries may be built at the same time, so that no core idles while one of them configures or links."""

from __future__ import annotations

from collections.abc import Sequence

from .libraries import PlannedLibrary

# Only compilers wait for a slot. Each build also has a linker or a configure step that does not.
MOST_AT_ONCE = 4


def ready(waiting: Sequence[PlannedLibrary], running: Sequence[PlannedLibrary], jobs: int) -> list[PlannedLibrary]:
    """The libraries to start now. An app's own build system may use every core, so it is built alone."""
    if any(each.bundle.is_project for each in running):
        return []
    unbuilt = {each.entry for each in (*waiting, *running)}
    free = [each for each in waiting if unbuilt.isdisjoint(each.library.needs.values())]
    libraries = [each for each in free if not each.bundle.is_project]
    if not (libraries or running):
        return free[:1]
    chains = _critical_path_lengths(waiting)
    libraries.sort(key=lambda each: -chains[each.entry])
    return libraries[: min(jobs, MOST_AT_ONCE) - len(running)]


def _critical_path_lengths(in_build_order: Sequence[PlannedLibrary]) -> dict[str, int]:
    """For each library, the most builds that must follow it, one after another."""
    lengths: dict[str, int] = {}
    for each in reversed(in_build_order):
        own = lengths.setdefault(each.entry, 0)
        for needed in each.library.needs.values():
            lengths[needed] = max(lengths.get(needed, 0), own + 1)
    return lengths
