"""A model's accuracy on its dataset, beside that of the live release's model on the same data."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...module_utils.verdicts import Verdict
from ..manifest import Check, ModelRun
from ..output.results import ModelResult
from .plain import judge_command
from .runner_line import Fault, Scored, read_score
from .suite import Execute

_ROUNDING = 1e-9
# These say that the live release has no accuracy on this data. After any other fault, its accuracy is merely not known.
_NOTHING_TO_COMPARE = re.compile("it has no such model|takes other inputs|bytes in an input|^The backend lacks")


@dataclass
class Scorer:
    check: Check
    execute: Execute
    live: str  # the release to compare with, if there is one
    notes: list[str] = field(default_factory=list)
    _scores: dict[tuple[str, str], Scored | Fault] = field(default_factory=dict)  # threads change none

    def judged(self, run: ModelRun, result: ModelResult) -> ModelResult:
        own = self._score(run, run.folder)
        if isinstance(own, Fault):
            return _with_faults(result, [f"Its accuracy is not known: {own.reason}"])
        live = self._score(run, f"../{self.live}/{run.folder}") if self.live else None
        live_accuracy = live.accuracy if isinstance(live, Scored) else None
        faults = list(_faults(run, own.accuracy, live_accuracy))
        if isinstance(live, Fault):
            sentence = f"The accuracy on {run.backend} is not compared with the live release's: {live.reason}"
            if run.max_accuracy_drop < 1 and not _NOTHING_TO_COMPARE.search(live.reason):
                faults.append(f"{sentence}. Deploy again, or deploy once without max_accuracy_drop")
            else:
                self.notes.append(sentence)
        return _with_faults(dataclasses.replace(result, accuracy=own.accuracy, live_accuracy=live_accuracy), faults)

    def _score(self, run: ModelRun, folder: str) -> Scored | Fault:
        if (run.backend, folder) not in self._scores:
            self._scores[run.backend, folder] = self._measure(run, folder)
        return self._scores[run.backend, folder]

    def _measure(self, run: ModelRun, folder: str) -> Scored | Fault:
        options = [f"--dataset=../../datasets/{run.dataset}", f"--threads={run.threads}"]
        execution = self.execute([run.backend, folder, "0", *options])
        ended = judge_command(self.check, execution)
        found = read_score(execution.log.read_bytes()) if ended.acceptable else Fault(ended.reason)
        return found if isinstance(found, Scored | Fault) else Fault(f"The backend lacks {found.operators}")


def _faults(run: ModelRun, own: float, live: float | None) -> Iterator[str]:
    if own < run.min_accuracy - _ROUNDING:
        yield f"Its accuracy, {own:.1%}, is under the {run.min_accuracy:.1%} of min_accuracy"
    if live is not None and live - own > run.max_accuracy_drop + _ROUNDING:
        yield (
            f"Its accuracy, {own:.1%}, is below the live release's {live:.1%} "
            f"by more than the {run.max_accuracy_drop:.1%} of max_accuracy_drop"
        )


def _with_faults(result: ModelResult, faults: list[str]) -> ModelResult:
    if not faults:
        return result
    return dataclasses.replace(result, verdict=Verdict.FAILED, reason=". ".join(filter(None, [result.reason, *faults])))
