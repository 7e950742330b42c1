"""How each of a model's outputs is judged: by what the user has set, or else by defaults that suit the model."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...module_utils.errors import CrossfleetError
from ..schema.models import ModelSettings
from ..schema.names import unknown
from . import noise
from .formats import Answer, ModelFile, Tensor

FLOAT_NOISE = 3e-4  # for values near 0 that are sums of large ones
# For a backend that computes a float model in half precision. Between the two, the judge cannot tell.
HALF_NOISE, HALF_ROUNDING = 0.05, 0.3
_FLOAT_TOLERANCES = {"float16": (1e-2, 1e-2), "float32": (1e-4, 1e-3), "float64": (1e-4, 1e-3)}
_KEYS = ("absolute_tolerance", "relative_tolerance", "top_k", "min_cosine")


@dataclass(frozen=True)
class Output:
    """A value passes if |got - expected| <= absolute + relative * |expected|, in raw steps if it is quantized.

    recipes/model_runner/files/compare.hpp explains the rest.
    """

    dtype: str
    absolute: float
    relative: float
    zero: int = 0
    noise: float = 0
    cosine: float = 0
    top_k: int = 0
    row: int = 0
    rounding: float = 0
    blind: int = 0
    half_noise: float = 0
    half_rounding: float = 0

    @property
    def argument(self) -> str:
        names = ("zero", "noise", "cosine", "top_k", "row", "rounding", "blind", "half_noise", "half_rounding")
        more = [f"{name}={value}" for name in names if (value := getattr(self, name))]
        return ":".join([self.dtype, str(self.absolute), str(self.relative), *more])


@dataclass(frozen=True)
class Judging:
    outputs: list[Output]
    alternatives: Sequence[Answer] = ()  # other answers that are as right as the expected one
    hidden_layer: str = ""  # one whose zeroing would pass


Given = dict[str, float]  # by the settings' keys


def given_for(settings: ModelSettings, tensors: Sequence[Tensor]) -> list[Given]:
    """What the settings say of each output."""
    by_key = {key: _by_output(key, getattr(settings, key), tensors) for key in _KEYS}
    return [
        {key: values[number] for key, values in by_key.items() if number in values} for number in range(len(tensors))
    ]


def choose(model: ModelFile, given: list[Given], inputs: Sequence[np.ndarray], expected: Answer) -> Judging:
    outputs = [_output(*each) for each in zip(model.outputs, given, expected, strict=True)]
    unset = [number for number, own in enumerate(given) if not own]
    measures = [number for number in unset if _is_measure(model.outputs[number])]
    if not (model.is_quantized and measures):
        return Judging(outputs)

    meters = {
        number: noise.NoiseMeter(outputs[number].zero, outputs[number].absolute, outputs[number].relative)
        for number in measures
    }
    limits = noise.measure(model, inputs, expected, meters, exact=[number for number in unset if number not in meters])
    for number in measures:
        outputs[number] = dataclasses.replace(
            outputs[number],
            noise=limits.allowed[number],
            rounding=limits.rounding[number],
            blind=int(bool(limits.hidden_layer)),
            half_noise=0,
            half_rounding=0,
        )
    # What the user has a rule for, and what must be exact, is held to the expected values alone.
    alternatives = [
        [answer[number] if number in meters else own for number, own in enumerate(expected)]
        for answer in limits.alternatives
    ]
    return Judging(outputs, alternatives, limits.hidden_layer)


def is_float_close(errors: np.ndarray, right: np.ndarray, given: Given) -> bool:
    """Whether the errors of float values pass the default judge, or a tolerance that the user has given."""
    usual = _FLOAT_TOLERANCES["float32"]
    own = (given.get("absolute_tolerance", usual[0]), given.get("relative_tolerance", usual[1]))
    sizes = np.abs(right.astype(np.float64))
    is_within = any((errors <= absolute + relative * sizes).all() for absolute, relative in (usual, own))
    return is_within or bool(np.linalg.norm(errors) <= FLOAT_NOISE * np.linalg.norm(sizes))


def _is_measure(tensor: Tensor) -> bool:
    """Whether an output is a quantity, and not an index, a flag or a word, which must be exact."""
    return bool(tensor.step) or tensor.dtype in _FLOAT_TOLERANCES


def _by_output(key: str, value: float | Mapping[str, float], tensors: Sequence[Tensor]) -> dict[int, float]:
    if not isinstance(value, Mapping):
        able = [number for number, each in enumerate(tensors) if key.endswith("tolerance") or _is_measure(each)]
        if not able:
            raise CrossfleetError(f"{key}: no output is of floats or quantized values. Remove it.")
        return dict.fromkeys(able, value)
    numbers = {name: number for number, each in enumerate(tensors) for name in (each.alias, each.name) if name}
    if strangers := value.keys() - numbers:
        raise CrossfleetError(f"{key}: {unknown('output', min(strangers), numbers)}")
    return {numbers[name]: own for name, own in value.items()}


def _output(tensor: Tensor, given: Given, expected: np.ndarray) -> Output:
    absolute, relative = (3 * tensor.step, 0.0) if tensor.step else _FLOAT_TOLERANCES.get(tensor.dtype, (0.0, 0.0))
    top_k, cosine = int(given.get("top_k", 0)), given.get("min_cosine", 0)
    if (top_k or cosine) and not given.keys() & {"absolute_tolerance", "relative_tolerance"}:
        absolute = math.inf
    row = next((size for size in reversed(expected.shape) if size > 1), 1) if top_k else 0
    if top_k and top_k >= row:
        raise CrossfleetError(
            f"top_k: '{tensor.name}' has rows of {row}, so any answer would pass with {top_k}. "
            "Lower it, or give it for each output by name."
        )
    absolute, relative = given.get("absolute_tolerance", absolute), given.get("relative_tolerance", relative)
    allowed = FLOAT_NOISE if not given and _is_measure(tensor) else 0
    zero = tensor.zero if allowed or cosine else 0
    output = Output(tensor.dtype, absolute, relative, zero, allowed, cosine, top_k, row)
    return dataclasses.replace(output, half_noise=HALF_NOISE, half_rounding=HALF_ROUNDING) if allowed else output
