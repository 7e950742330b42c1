"""Which of a stack's builds the output folder goes on keeping."""

from __future__ import annotations

from collections.abc import Collection

from ...output.builds import Build, is_named
from ...output.history import History, standings


def surplus(builds: list[Build], keep: int, pins: Collection[str], histories: list[History]) -> list[Build]:
    """The builds to discard.

    These stay: the newest `keep`, those that are pinned or live, and the newest that has passed.
    """
    fared = standings(histories)
    passed = [build.release for build in builds if fared[build.release].passed]
    in_use = {live.release for history in histories for live in history.live.values()} | set(passed[:1])
    return [
        build
        for build in builds[keep:]
        if build.release not in in_use and not any(is_named(name, build.release, build.versions) for name in pins)
    ]
