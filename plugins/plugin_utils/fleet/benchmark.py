"""Trying a model on every backend and number of threads. It all lies in the scratch folder, which the lock clears."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.verdicts import Verdict
from ..judges.accuracy import Scorer
from ..judges.models import UNDECIDED, UNDECIDED_IN_HALF, run_model
from ..judges.suite import Execution
from ..manifest import Check, ModelRun
from ..output.folder import OutputFolder
from ..output.trials import BoardTrials, Trial
from .admission import admit_libraries, hardware_refusals, storage_refusals
from .board import Board, Reply
from .distribution import Distribution
from .errors import Refused
from .judging import execute
from .lock import Lease, board_lock
from .parcels import Parcel, chunks_of, deliver
from .probe import Probe
from .vitals import SINCE_BOOT, SLOWED, celsius, firmware_flags

_SCRATCH = ".work"  # it stands for a stack whose releases are named after the real stacks
_NOT_JUDGED = {
    UNDECIDED: "its answer is plausible, but the default judge cannot rule out a fault",
    UNDECIDED_IN_HALF: "its answer is plausible, but only a rule of your own can tell if it is close enough",
}
MOST_CORES = 64


@dataclass
class Benchmark:
    board: Board
    probe: Probe
    found: BoardTrials
    log: Path
    timeout: int  # in place of each check's own
    show: Callable[[str], None]
    output_dir: Path = Path()  # which has the datasets
    _datasets: set[str] = field(default_factory=set)  # that the board has been sent

    def run(self, distributions: list[Distribution], single_threaded: Collection[str], lock_wait: int) -> None:
        with board_lock(self.board, [], lock_wait) as lease:
            for each in distributions:
                if reasons := self._refusals(each):
                    self.found.left_out.append(f"{each.stack} was not tried. {' '.join(reasons)}")
                else:
                    self._try_stack(lease, each, single_threaded)

    def _refusals(self, distribution: Distribution) -> list[str]:
        needs = distribution.manifest.needs
        reasons = [*hardware_refusals(needs, self.probe), *storage_refusals(distribution.disk_kb, self.probe)]
        try:
            admit_libraries(self.board, needs)
        except Refused as error:
            reasons.append(str(error))
        return reasons

    def _try_stack(self, lease: Lease, distribution: Distribution, single_threaded: Collection[str]) -> None:
        folder = distribution.manifest.archive.folder
        reply = deliver(lease, Parcel(distribution.stack, "trial", [folder], chunks_of(distribution.archive)))
        counts = thread_counts(reply.text("cores"))
        for check in distribution.manifest.checks:
            scorer = Scorer(check, functools.partial(self._execute, distribution.stack, check), live="")
            for run in (run for run in check.models if not run.optional):
                self._send_dataset(lease, distribution.stack, run.dataset)
                for threads in [0] if run.backend in single_threaded else counts:
                    self._try(distribution.stack, scorer, dataclasses.replace(run, threads=threads, fallback=""))

    def _send_dataset(self, lease: Lease, stack: str, name: str) -> None:
        if name and name not in self._datasets:
            deliver(
                lease, Parcel(stack, "trial_dataset", [name], chunks_of(OutputFolder(self.output_dir).dataset(name)))
            )
            self._datasets.add(name)

    def _try(self, stack: str, scorer: Scorer, run: ModelRun) -> None:
        before = self.board.run("thermal_state")
        result, _ = run_model(scorer.check, run, scorer.execute, emulated=self.found.emulated)
        temperature, throttled = thermal_state(before, self.board.run("thermal_state"))
        if run.dataset and result.median_ms is not None:
            result = scorer.judged(run, result)
        if result.reason in _NOT_JUDGED:  # nothing goes live here, so its time is still worth having
            result = dataclasses.replace(result, verdict=Verdict.SKIPPED, reason=_NOT_JUDGED[result.reason])
        self.found.trials.append(Trial(stack, result, temperature, throttled))
        self.show(f"{stack} {result.label}: {result.verdict}")

    def _execute(self, stack: str, check: Check, arguments: list[str]) -> Execution:
        return execute(self.board, (_SCRATCH, stack), check, arguments, self.timeout or check.timeout, self.log)


def thread_counts(cores: str) -> list[int]:
    """The powers of two below the number of cores, and that number."""
    most = min(int(cores), MOST_CORES) if re.fullmatch("[1-9][0-9]{0,3}", cores) else 1
    return [*(2**power for power in range((most - 1).bit_length())), most]


def thermal_state(before: Reply, after: Reply) -> tuple[float | None, bool | None]:
    """The temperature at the end, and whether the board was slowed at any time that can be seen."""
    old, new = firmware_flags(before), firmware_flags(after)
    if old is None or new is None:
        return celsius(after), None
    newly_set = new & ~old
    return celsius(after), bool((old | new) & SLOWED or newly_set & SLOWED << SINCE_BOOT)
