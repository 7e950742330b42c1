"""How each of a model's outputs is judged: by what the user has set, or else by defaults that suit the model."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...module_utils.errors import CrossfleetError
from ..schema.models import ModelSettings
from ..schema.names import unknown
from .formats import ModelFile, Tensor

# Right kernels round differently, and a deep quantized model adds that up. An output is allowed the least of these
# that is twice what the controller's own kernels differ by. They are coarse, so that controllers mostly agree.
NOISE_LEVELS = (0.13, 0.25, 0.5, 0.75)
FLOAT_NOISE = 3e-4  # for values near 0 that are sums of large ones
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

    @property
    def argument(self) -> str:
        more = [
            f"{name}={value}" for name in ("zero", "noise", "cosine", "top_k", "row") if (value := getattr(self, name))
        ]
        return ":".join([self.dtype, str(self.absolute), str(self.relative), *more])


Given = dict[str, float]  # by the settings' keys


def given_for(settings: ModelSettings, tensors: Sequence[Tensor]) -> list[Given]:
    """What the settings say of each output."""
    by_key = {key: _by_output(key, getattr(settings, key), tensors) for key in _KEYS}
    return [
        {key: values[number] for key, values in by_key.items() if number in values} for number in range(len(tensors))
    ]


def choose(
    model: ModelFile, given: list[Given], inputs: Sequence[np.ndarray], expected: Sequence[np.ndarray]
) -> list[Output]:
    answers = model.run_every_way(inputs) if model.is_quantized and not all(given) else []
    outputs = []
    for number, tensor in enumerate(model.outputs):
        noise = FLOAT_NOISE if not given[number] and _is_measure(tensor) else 0
        if noise and model.is_quantized:
            noise = _noise_level([answer[number] for answer in answers], tensor.zero)
        outputs.append(_output(tensor, given[number], expected[number], noise))
    return outputs


def _is_measure(tensor: Tensor) -> bool:
    """As against an index, a flag or a word, which must be exact."""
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


def _noise_level(answers: list[np.ndarray], zero: int) -> float:
    values = [answer.astype(np.float64) - zero for answer in answers if answer.shape == answers[0].shape]
    apart = max((np.linalg.norm(other - values[0]) for other in values[1:]), default=0.0)
    size = np.linalg.norm(values[0]) if values else 0.0
    return next((level for level in NOISE_LEVELS if level * size >= 2 * apart), NOISE_LEVELS[-1])


def _output(tensor: Tensor, given: Given, expected: np.ndarray, noise: float) -> Output:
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
    return Output(tensor.dtype, absolute, relative, tensor.zero if noise or cosine else 0, noise, cosine, top_k, row)
