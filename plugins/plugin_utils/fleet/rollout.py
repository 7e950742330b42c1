"""The order in which boards are deployed to, and when to stop."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import value_sha256
from ..output.record import Record, Topic
from ..schema.names import unknown
from ..schema.rollouts import Canaries
from ..schema.variables import RolloutVariables
from .probe import Probe
from .profile import Profile
from .settings import CHECKS_FILE
from .shards import Share


@dataclass(frozen=True)
class Policy:
    canaries: int | list[str] = 0
    wave_size: int = 0  # 0 for all at once
    max_failures: int | None = None


def read_policy(variables: RolloutVariables, boards: int, known: list[str]) -> Policy:
    """A percentage is of `boards`, the number in this run. `known` is all that the inventory has."""
    return Policy(
        canaries=_canaries(variables.canaries, boards, known),
        wave_size=variables.wave_size.of(boards, round_up=True),
        max_failures=variables.max_failures.of(boards),
    )


def plan_waves(due: list[str], settled: set[str], policy: Policy) -> tuple[list[str], list[list[str]]]:
    """The canaries among the boards that have work to do, and all the waves, of which the canaries' is the first.

    A named canary that already has the release has done its job. For one that cannot take part, another stands in.
    """
    if isinstance(policy.canaries, int):
        canaries = due[: policy.canaries]
    else:
        named = [name for name in policy.canaries if name not in settled]
        canaries = sorted(due, key=lambda name: name not in named)[: len(named)]
    first = set(canaries)
    rest = [name for name in due if name not in first]
    size = policy.wave_size or len(rest) or 1
    return canaries, [wave for wave in (canaries, *(rest[i : i + size] for i in range(0, len(rest), size))) if wave]


def plan_shares(record: Record, waves: list[list[Profile]]) -> dict[str, Share]:
    """Boards share a suite if they are in one wave, and alike in all that could change a test's result."""
    teams = defaultdict(list)
    for number, wave in enumerate(waves):
        for profile in wave:
            if profile.checks.split_tests:
                kind = [_kind(profile.probe()), profile.target, profile.stacks, profile.checks.expected_failures]
                commands = [app.settings.files.get(CHECKS_FILE) for app in profile.apps.values() if app.settings]
                teams[value_sha256([number, kind, commands])].append(profile.name)
    return {
        name: Share(record, value_sha256(names), place, len(names))
        for names in teams.values()
        for place, name in enumerate(names)
        if len(names) > 1
    }


@dataclass(frozen=True)
class Gate:
    """Counts the failures of a rollout, across worker processes."""

    tally: Path  # one letter for each: "c" for a canary, "b" for any other board
    max_failures: int | None

    def note_failure(self, *, canary: bool) -> None:
        with self.tally.open("a") as stream:
            stream.write("c" if canary else "b")

    def why_halted(self) -> str:
        failures = self.tally.read_text() if self.tally.exists() else ""
        if "c" in failures:
            return "The rollout halted because a canary did not pass."
        if self.max_failures is not None and len(failures) > self.max_failures:
            return f"The rollout halted because more boards failed than crossfleet_max_failures, {self.max_failures}."
        return ""


@dataclass(frozen=True)
class Turn:
    """One board's part in a rollout."""

    gate: Gate
    releases: list[str]  # as planned, so that all waves get what the canaries got
    canary: bool = False
    share: Share | None = None
    may_be_undone: bool = False  # if the rollout halts


TURN = Topic("turn", Turn)
# For each stack, the revision that this run replaced on a board.
REPLACED = Topic("replaced", dict[str, str])


def _kind(probe: Probe) -> list[object]:
    return [probe.kind, probe.cpu_architecture, sorted(probe.cpu_features), probe.kernel, probe.page_size]


def _canaries(canaries: Canaries, boards: int, known: list[str]) -> int | list[str]:
    if canaries.text in known:
        return [canaries.text]
    if canaries.amount:
        return canaries.amount.of(boards, round_up=True)
    if re.fullmatch(r"[-0-9.\s%]+", canaries.text):
        raise CrossfleetError(
            f"crossfleet_canaries must be a whole number of boards or a percentage, such as 25%, "
            f"but is {canaries.text!r}."
        )
    for name in canaries.names:
        if name not in known:
            raise CrossfleetError(f"crossfleet_canaries: {unknown('board', name, known)}")
    return list(dict.fromkeys(canaries.names))
