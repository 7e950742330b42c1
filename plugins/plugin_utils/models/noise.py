"""How much noise a quantized model's outputs are allowed: more than right kernels make, and less than a fault does.

An output's noise is the norm of its errors, as a share of the norm of the right values. The controller measures it
between its own sets of kernels, and again with each layer's weights zeroed in turn.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .formats import Answer, ModelFile
from .interpreter_process import difference

MARGIN = 2  # the factor by which a limit stays above right kernels' noise, and below a zeroed layer's
LEAST_ROUNDING = 0.03  # a board's kernels may round otherwise even where the controller's all agree
MOST_NOISE = 0.75  # an output of zeros has a noise of 1
# Limits are taken from these, so that different controllers mostly make the same release.
_LEVELS = (0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, MOST_NOISE)


@dataclass(frozen=True)
class NoiseMeter:
    """Measures the noise of one output as the runner does."""

    zero: int  # the stored value that means 0
    absolute: float
    relative: float

    def noise(self, norm: float, right: np.ndarray) -> float:
        """The noise of errors that have this norm."""
        size = float(np.linalg.norm(right.astype(np.float64) - self.zero))
        if not norm:
            return 0
        return norm / size if size else math.inf

    def noise_past_tolerance(self, norm: float, largest: float, right: np.ndarray) -> float:
        """The noise, or 0 if the tolerance might let even the largest error pass."""
        tolerance = self.absolute + self.relative * np.abs(right.astype(np.float64)).max(initial=0)
        return self.noise(norm, right) if largest > tolerance else 0


@dataclass(frozen=True)
class Limits:
    """The limits on a model's noise. `allowed` and `rounding` are by the number of the output."""

    allowed: dict[int, float]
    rounding: dict[int, float]  # what right kernels may make. Between the two limits, the judge cannot tell
    alternatives: list[Answer]  # other right answers, for a board that rounds as one of the controller's kernels do
    hidden_layer: str = ""  # one that can be zeroed with no output leaving its tolerance


def measure(
    model: ModelFile,
    inputs: Sequence[np.ndarray],
    expected: Answer,
    meters: Mapping[int, NoiseMeter],
    exact: Sequence[int],
) -> Limits:
    """`meters` has the outputs that need limits, and `exact` those that must match. The user has rules for the rest."""
    answers = model.run_with_each_kernel_set(inputs)
    if not answers:
        return Limits(dict.fromkeys(meters, 0), dict.fromkeys(meters, MOST_NOISE), [])
    rounding = {number: _rounding(meter, [answer[number] for answer in answers]) for number, meter in meters.items()}
    faults = _faults(model, inputs, [expected, *answers], meters, rounding, exact)
    least = min((size for size in faults.values() if size), default=0)
    share = min(1, least / MARGIN)
    allowed = {number: max(level for level in _LEVELS if level <= share * each) for number, each in rounding.items()}

    def is_expected(answer: Answer) -> bool:
        errors = {number: difference(answer[number], expected[number]) for number in meters}
        return all(meters[n].noise_past_tolerance(*errors[n], expected[n]) <= allowed[n] for n in meters)

    # The controller's answers are those of the file as it is. They are right only if one is what the user expects.
    alternatives = answers if share < 1 and any(map(is_expected, answers)) else []
    hidden_layer = next((name for name, size in faults.items() if not size), "")
    return Limits(allowed, rounding, alternatives, hidden_layer)


def _rounding(meter: NoiseMeter, outputs: list[np.ndarray]) -> float:
    seen = [meter.noise(difference(one, other)[0], other) for one, other in itertools.permutations(outputs, 2)]
    least = MARGIN * max([LEAST_ROUNDING, *seen])
    return next((level for level in _LEVELS if level >= least), MOST_NOISE)


def _faults(
    model: ModelFile,
    inputs: Sequence[np.ndarray],
    answers: list[Answer],
    meters: Mapping[int, NoiseMeter],
    rounding: Mapping[int, float],
    exact: Sequence[int],
) -> dict[str, float]:
    """The least noise that zeroing each layer gives, as a multiple of `rounding`, in the output that shows it best."""

    def size(errors: np.ndarray, right: Answer) -> float:
        norms, largest = errors.T
        changed = {number for number, error in enumerate(largest) if error}
        shown = max(meters[n].noise_past_tolerance(norms[n], largest[n], right[n]) / rounding[n] for n in meters)
        is_left_to_the_user = not shown and changed - meters.keys()
        return math.inf if changed & set(exact) or is_left_to_the_user else shown

    return {
        layer: min(
            size(errors, right) for kernel_set in kernel_sets for errors, right in zip(kernel_set, answers, strict=True)
        )
        for layer, kernel_sets in model.run_with_zeroed_layers(inputs, answers).items()
    }
