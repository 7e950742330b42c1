"""The one topic of the run's record that both halves know."""

from __future__ import annotations

from dataclasses import dataclass

from .record import Topic


@dataclass(frozen=True)
class ChosenBuild:
    release: str  # empty in check mode, for a build that a real run would make
    version: str


# By the target: the build of each stack that this run ships, whatever another run puts in dist meanwhile.
CHOSEN_BUILDS = Topic("chosen builds", dict[str, ChosenBuild])
