"""Split a test suite across boards of one kind.

Each board runs its own shard, then any that has no result and that no other board is running.
So the shard of a board that is lost, or has not been given a fork yet, still runs, and none that
has finished runs again. Every board gets the result of the whole suite.
"""

from __future__ import annotations

import contextlib
import fcntl
import time
from collections.abc import Callable
from dataclasses import dataclass

from ...module_utils.files import locked
from ...module_utils.verdicts import Verdict
from ..output.record import Record, Topic
from ..output.results import CheckResult

_SHARD = Topic("shard", CheckResult)
POLL_SECONDS = 0.2
RENEW_SECONDS = 10
WORST_FIRST = (Verdict.CRASHED, Verdict.INCOMPLETE, Verdict.FAILED, Verdict.FLAKY, Verdict.PASSED, Verdict.EMPTY)


@dataclass(frozen=True)
class Share:
    record: Record
    team: str  # the same for all the boards that share
    place: int
    size: int

    def run(
        self, key: str, run_shard: Callable[[tuple[int, int]], CheckResult], keep_lease: Callable[[], None]
    ) -> CheckResult:
        done: dict[int, CheckResult] = {}
        renewed = time.monotonic()
        while True:
            for shard in [*range(self.place, self.size), *range(self.place)]:
                if shard not in done and (result := self._take(("shard", self.team, key, shard), shard, run_shard)):
                    done[shard] = result
            if len(done) == self.size:
                return merge([done[shard] for shard in range(self.size)])
            if time.monotonic() - renewed > RENEW_SECONDS:
                keep_lease()
                renewed = time.monotonic()
            time.sleep(POLL_SECONDS)

    def _take(
        self, key: tuple[object, ...], shard: int, run_shard: Callable[[tuple[int, int]], CheckResult]
    ) -> CheckResult | None:
        """The shard's result, or None while another board is running it."""
        with (
            contextlib.suppress(BlockingIOError),
            locked(self.record.path(*key, "lock"), fcntl.LOCK_EX | fcntl.LOCK_NB),
        ):
            if not self.record.find(_SHARD, key):
                self.record.put(_SHARD, key, run_shard((shard, self.size)))
        return self.record.find(_SHARD, key)


def merge(shards: list[CheckResult]) -> CheckResult:
    """The result of the whole suite. A shard may be empty, since there can be more boards than tests."""
    verdict = next((v for v in WORST_FIRST if any(shard.verdict == v for shard in shards)), shards[0].verdict)
    telling = [shard for shard in shards if shard.verdict == verdict]
    reasons = [
        shard.reason
        for shard in shards
        if shard.reason and (shard.verdict != Verdict.EMPTY or verdict == Verdict.EMPTY)
    ]
    return CheckResult(
        verdict=verdict,
        reason=". ".join([*dict.fromkeys(reasons), f"Split into {len(shards)} shards"]),
        counts={name: _total(shards, name) for name in ("passed", "failed", "skipped", "not_run")},
        failures=[failure for shard in shards for failure in shard.failures],
        excused=[excused for shard in shards for excused in shard.excused],
        log=telling[0].log,
    )


def _total(shards: list[CheckResult], name: str) -> int | None:
    counts = [(shard.counts or {}).get(name) for shard in shards]
    return None if None in counts else sum(filter(None, counts))
