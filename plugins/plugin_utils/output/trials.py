"""What the playbook `benchmark` finds on a board."""

from __future__ import annotations

from dataclasses import dataclass, field

from .record import Topic
from .results import ModelResult


@dataclass
class Trial:
    """One model on one backend of one stack, with one number of threads."""

    stack: str
    result: ModelResult
    celsius: float | None = None  # when it ended
    throttled: bool | None = None  # when it ended, if the board can tell


@dataclass
class BoardTrials:
    name: str
    kind: str = ""
    emulated: bool = False
    trials: list[Trial] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # a sentence for each stack that it cannot have
    faults: list[str] = field(default_factory=list)  # what stopped it
    other_stacks: list[str] = field(default_factory=list)  # what the inventory gives it, beside runtimes


TRIALS = Topic("trials", BoardTrials)
