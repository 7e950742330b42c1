"""An ncnn model: a .param file that lists the layers, and a .bin file with their weights."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...module_utils.errors import CrossfleetError
from . import interpreter, limits
from .fields import place
from .formats import Answer, ModelFile, Tensor, check_sizes, find_layers

MAX_PARAM_BYTES = 2**24
NO_BATCH_AXIS = -1
_MAGIC = "7767517"
_INT8_MARK = (0x000D4B38).to_bytes(4, "little")  # it comes before a layer's weights, if those are int8
# The numbers of a layer's settings.
_SIZES = ("2", "11", "1", "0")  # of an Input: channels, depth, height and width
_IS_INT8 = "8"
_WEIGHT_COUNT = {"Convolution": "6", "ConvolutionDepthWise": "6", "InnerProduct": "2"}


@dataclass(frozen=True)
class ParamLine:
    kind: str
    name: str
    takes: list[str]  # ncnn calls the tensors between layers blobs
    gives: list[str]
    settings: dict[str, str]


class NcnnFile(ModelFile):
    """`batch_axes` has, for each input, the axis of 1 that ncnn is not given. By default, `_batch_axis` finds it."""

    def __init__(self, param: bytes, weights: bytes, batch_axes: Sequence[int] = ()) -> None:
        rows = [line.split() for line in param.decode("utf-8-sig", "replace").splitlines() if line.strip()]
        lines = _parse(rows)
        self.data = weights
        self._param = "".join(f"{' '.join(row)}\n" for row in rows)
        self._batch_axes = batch_axes
        taken = {blob for line in lines for blob in line.takes}
        indexes = _blobs_of_indexes(lines)
        inputs = [_input(blob, line, blob in indexes) for line in lines if line.kind == "Input" for blob in line.gives]
        outputs = [
            Tensor(blob, "float32", (), fixed=False) for line in lines for blob in line.gives if blob not in taken
        ]
        if not (inputs and outputs):
            raise CrossfleetError("it has no Input layer, or no output. Export the model again.")
        self.inputs, self.outputs = _in_order(inputs), _in_order(outputs)
        check_sizes(self.inputs)
        self.operators = [(0, kind) for kind in sorted({line.kind for line in lines})]
        quantized = [line for line in lines if line.kind in _WEIGHT_COUNT and line.settings.get(_IS_INT8, "0") != "0"]
        self.is_quantized = bool(quantized)
        self._layers = find_layers(weights, _int8_weights(quantized, weights))

    @classmethod
    def read(cls, path: Path, signature: str = "") -> NcnnFile:
        if signature:
            raise CrossfleetError("an ncnn model has no signatures. Remove the key signature.")
        weights_path = path.with_suffix(".BIN" if path.suffix.isupper() else ".bin")
        with limits.opened(path, MAX_PARAM_BYTES) as stream:
            param = stream.read()
        with place(f"its weights, {weights_path.name}"), limits.opened(weights_path) as stream:
            weights = stream.read()
        model = cls(param, weights)
        model.parts = [weights_path]
        return model

    def require_sizes(self) -> None:
        for tensor in self.inputs:
            if not tensor.shape:
                raise CrossfleetError(f"it does not say what size '{tensor.name}' has. Give the model `inputs`.")

    def files_beside(self, inputs: Sequence[np.ndarray]) -> Mapping[str, bytes]:
        options = self._options(inputs)
        blobs = [f"input {name} {axis}\n" for name, axis in zip(options.inputs, options.batch_axes, strict=True)]
        blobs += [f"output {name} {NO_BATCH_AXIS}\n" for name in options.outputs]
        return {"model.param": self._param.encode(), "blobs": "".join(blobs).encode()}

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return interpreter.run(self.data, inputs, self._options(inputs))

    def run_with_each_kernel_set(self, inputs: Sequence[np.ndarray]) -> list[Answer]:
        return interpreter.run_with_each_kernel_set(self.data, inputs, self._options(inputs))

    def run_with_zeroed_layers(self, inputs: Sequence[np.ndarray], answers: Sequence[Answer]) -> dict[str, np.ndarray]:
        return interpreter.run_with_zeroed_layers(self.data, inputs, self._options(inputs), self._layers, answers)

    def _options(self, inputs: Sequence[np.ndarray]) -> interpreter.RuntimeOptions:
        axes = self._batch_axes or [_batch_axis(*each) for each in zip(self.inputs, inputs, strict=True)]
        takes, gives = ([tensor.name for tensor in end] for end in (self.inputs, self.outputs))
        return interpreter.RuntimeOptions(interpreter.NCNN, "", takes, gives, self._param, axes)


def _parse(rows: list[list[str]]) -> list[ParamLine]:
    if rows[:1] != [[_MAGIC]]:
        raise CrossfleetError(
            f"it is not the text of an ncnn model, whose first line is {_MAGIC}. Export it or fetch it again."
        )
    lines = [_line(row) for row in rows[2:]]
    if not lines or rows[1][0] != str(len(lines)):
        raise CrossfleetError(
            f"it has {len(lines):,} layers, which is not what its second line says. It may be cut short. "
            "Export it or fetch it again."
        )
    return lines


def _line(words: list[str]) -> ParamLine:
    """A line has a kind, a name, how many blobs it takes and gives, their names, and then settings."""
    if len(words) < 4 or not all(map(_is_count, words[2:4])) or len(words) < 4 + int(words[2]) + int(words[3]):
        raise CrossfleetError(f"the line '{' '.join(words)[:80]}' is cut short, or no layer. Export the model again.")
    takes, gives, rest = int(words[2]), int(words[3]), words[4:]
    settings = {key: value for key, _, value in (word.partition("=") for word in rest[takes + gives :])}
    return ParamLine(words[0], words[1], rest[:takes], rest[takes : takes + gives], settings)


def _is_count(word: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,10}", word))


def _blobs_of_indexes(lines: list[ParamLine]) -> set[str]:
    found: set[str] = set()
    for line in reversed(lines):
        if line.kind == "Embed" or (line.kind == "Split" and not found.isdisjoint(line.gives)):
            found.update(line.takes)
    return found


def _input(blob: str, line: ParamLine, holds_indexes: bool) -> Tensor:
    """ncnn takes any sizes, and many models do work with another height and width."""
    sizes = [line.settings.get(key, "0") for key in _SIZES]
    shape = tuple(int(size) for size in sizes if _is_count(size) and int(size))
    return Tensor(blob, "int32" if holds_indexes else "float32", shape, fixed=False)


def _in_order(tensors: list[Tensor]) -> list[Tensor]:
    """pnnx names them in0 or out0, and so on, in the order of the model that it has converted."""
    if all(re.fullmatch("(in|out)[0-9]{1,4}", tensor.name) for tensor in tensors):
        return sorted(tensors, key=lambda tensor: (len(tensor.name), tensor.name))
    return tensors


def _batch_axis(tensor: Tensor, array: np.ndarray) -> int:
    axis = _first_axis_if_a_batch(tensor, array)
    sample, noted = array.shape[1:] if axis == 0 else array.shape, tensor.shape
    has_other_channels = len(noted) >= 3 and (len(sample), sample[:1]) != (len(noted), noted[:1])
    has_another_length = len(noted) == 1 and tensor.dtype == "float32" and array.size != noted[0]
    if has_other_channels or has_another_length:
        raise CrossfleetError(
            f"the array for '{tensor.name}' is {list(array.shape)}, but the model's is {list(noted)}. "
            "Save it in that shape, with the channels first."
        )
    return axis


def _first_axis_if_a_batch(tensor: Tensor, array: np.ndarray) -> int:
    if array.ndim < 4:
        return NO_BATCH_AXIS
    if array.shape[0] == 1 and array.ndim <= 5:
        return 0
    if array.ndim == len(tensor.shape):
        return NO_BATCH_AXIS
    raise CrossfleetError(
        f"the array for '{tensor.name}' is {list(array.shape)}, and ncnn takes one sample of up to 4 axes. "
        "Save one sample, with a first axis of 1."
    )


def _int8_weights(lines: list[ParamLine], weights: bytes) -> Iterator[tuple[str, bytes, bool]]:
    """The layers' weights lie in the order of the lines."""
    end = 0
    for line in lines:
        count, mark = line.settings.get(_WEIGHT_COUNT[line.kind], ""), weights.find(_INT8_MARK, end)
        if mark < 0 or not _is_count(count):
            return
        start = mark + len(_INT8_MARK)
        end = start + int(count)
        yield line.name, weights[start:end], False
