"""The topics of the run's record that both halves know. Each half keeps its other topics to itself."""

from __future__ import annotations

from dataclasses import dataclass, field

from .record import Topic

WHOLE_RUN = ""  # the key of a value that belongs to no host


@dataclass(frozen=True)
class BoardWants:
    """What must be built for a board. The target is empty if neither the inventory nor the probe gave one."""

    target: str
    stacks: list[str]
    is_probed: bool = False  # whether the probe chose the target
    pins: dict[str, str] = field(default_factory=dict)  # the builds that it names, which must be kept


BOARD_WANTS = Topic("board wants", BoardWants)


@dataclass(frozen=True)
class ChosenBuild:
    release: str
    version: str


# By the target: the build of each stack that this run ships, whatever another run puts in dist meanwhile.
CHOSEN_BUILDS = Topic("chosen builds", dict[str, ChosenBuild])

# In check mode: the distributions that a real run would build, each as STACK-TARGET.
WOULD_BUILD = Topic("would build", list[str])

# Why what a board wants cannot be built for it.
CANNOT_BUILD = Topic("cannot build", str)

# In check mode: whether a real run would start an emulated board.
WOULD_START = Topic("would start", bool)
