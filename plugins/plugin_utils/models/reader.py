"""Checking a .tflite file without running it, and finding its inputs and outputs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import tflite as schema

from ...module_utils.errors import CrossfleetError
from ..schema.names import unknown
from . import tables
from .formats import NUMBER_TYPES, Layer, Tensor, check_sizes, find_layers
from .order import run_order

MAX_PARTS = 500_000
_MAX_TEXT = 2**26
_ZIP_START = re.compile(rb"PK(\x03\x04[\x0a\x14\x2d]\0..[\0\x08]\0|\x05\x06\0{4})", re.DOTALL)
_ZIP_END = re.compile(rb"PK\x05\x06.{18}", re.DOTALL)
_TYPE_NAMES = {code: name.lower() for code, name in tables.names(schema.TensorType).items()}
_WEIGHT_TYPES = ("int4", "int8", "uint8", "int16", "float16", "float32")
_OPERATOR_NAMES = tables.names(schema.BuiltinOperator)


@dataclass(frozen=True)
class Interface:
    """The inputs, outputs and operators of one of a model's graphs."""

    graph: int
    inputs: list[Tensor]
    outputs: list[Tensor]
    operators: list[tuple[int, str]]  # the code and name of each kind in the model, the newest last
    is_quantized: bool
    signatures: list[str]  # the model's, if they are of more than one graph
    layers: list[Layer]  # of a quantized graph


class _Strict(bytes):
    """FlatBuffers checks the bounds of all but strings. Those it slices, which would hide a missing end."""

    text = 0

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            self.text += key.stop - key.start
            if key.stop >= len(self) or self.text > _MAX_TEXT:
                raise IndexError(key)
        return super().__getitem__(key)


def _damaged(how: str) -> CrossfleetError:
    return CrossfleetError(f"the model is cut short or damaged: {how}. Copy or convert it again.")


def read(data: bytes, signature: str = "") -> Interface:
    """Check that a model is whole, and describe a signature's graph, or else its first."""
    model = _unpack(data)
    if model.version != 3 or not model.subgraphs:
        raise _damaged("it has no graph of the format's version 3")
    if not _has_valid_end(model, data):
        raise _damaged("its last bytes are missing")
    for graph in model.subgraphs:
        _check(model, graph)
    signatures = {_text(each.signatureKey): each for each in model.signatureDefs or []}
    if signature and signature not in signatures:
        known = unknown("signature", signature, signatures) if signatures else "it has no signatures. Remove that key."
        raise CrossfleetError(known)
    number = signatures[signature].subgraphIndex if signature else 0
    if number >= len(model.subgraphs):
        raise _damaged("a signature has no graph")
    own = signatures.get(signature) or next((each for each in signatures.values() if each.subgraphIndex == 0), None)
    graph = model.subgraphs[number]
    inputs, outputs = _inputs_and_outputs(model, graph, own)
    is_quantized = any(_scale(tensor) for tensor in graph.tensors)
    choices = list(signatures) if any(each.subgraphIndex != number for each in signatures.values()) else []
    layers = find_layers(data, _weights(model, graph, data)) if is_quantized else []
    return Interface(number, inputs, outputs, _operators(model), is_quantized, choices, layers)


def _weights(model: Any, graph: Any, data: bytes) -> Iterator[tuple[str, bytes, bool]]:
    """The constants that are neither a bias nor a shape, each under the name of the result that it first goes into."""
    seen = set()
    for operator in graph.operators or []:
        for index in _list(operator.inputs):
            if index == -1 or (tensor := graph.tensors[index]).buffer in seen:
                continue
            seen.add(tensor.buffer)
            buffer, dtype = model.buffers[tensor.buffer], _TYPE_NAMES.get(tensor.type)
            if dtype in _WEIGHT_TYPES and len(_list(tensor.shape)) > 1:
                stored = (
                    data[buffer.offset : buffer.offset + buffer.size] if buffer.data is None else buffer.data.tobytes()
                )
                yield _name(graph, next(iter(_list(operator.outputs)), index)), stored, dtype == "uint8"


def _inputs_and_outputs(model: Any, graph: Any, signature: Any) -> tuple[list[Tensor], list[Tensor]]:
    if not _list(graph.outputs):
        raise CrossfleetError("the model has no outputs, so there is nothing to check. Convert it with some.")
    writers = {index: operator for operator in graph.operators or [] for index in _list(operator.outputs)}

    def tensors(end: str) -> list[Tensor]:
        aliases = {each.tensorIndex: _text(each.name) for each in getattr(signature, end, None) or []}
        return [_tensor(model, graph, i, writers.get(i), aliases.get(i, "")) for i in _list(getattr(graph, end))]

    inputs, outputs = tensors("inputs"), tensors("outputs")
    check_sizes([*inputs, *outputs])
    return inputs, outputs


def _operators(model: Any) -> list[tuple[int, str]]:
    kinds = {(_code(kind), _text(kind.customCode)) for kind in model.operatorCodes or []}
    return [(code, own or _OPERATOR_NAMES.get(code, str(code))) for code, own in sorted(kinds)]


def _text(field: bytes | None) -> str:
    return (field or b"").decode(errors="replace")


def _code(kind: Any) -> int:
    return int(max(kind.builtinCode, kind.deprecatedBuiltinCode))


def _unpack(data: bytes) -> Any:
    if data[4:8] != b"TFL3":
        raise CrossfleetError(
            f"it is not a TF Lite model: it starts with {data[:24]!r}, and a model has TFL3 at byte 4. "
            "Convert the model to .tflite, or fetch it again."
        )
    try:
        root, parts = schema.Model.GetRootAs(_Strict(data)), 0
        for count in _counts(root):
            if (parts := parts + count) > MAX_PARTS:
                raise CrossfleetError(
                    f"the model is damaged, or past the limit of {MAX_PARTS:,} tensors, operators and links. "
                    "Copy it again, or use a smaller one."
                )
        return tables.unpack(root)
    except CrossfleetError:
        raise
    except Exception:  # the generated code has no error of its own
        raise _damaged("it points to data that is not there") from None


def _has_valid_end(model: Any, data: bytes) -> bool:
    """Weights may follow the FlatBuffer, and so may a zip of labels, even empty. Alone, it ends on a multiple of 4."""
    end = max((buffer.offset + buffer.size for buffer in model.buffers or [] if buffer.offset > 1), default=0)
    if labels := _ZIP_START.search(data):
        return end <= len(data) and bool(_ZIP_END.search(data, labels.start()))
    return end <= len(data) if end else len(data) % 4 == 0


def _counts(root: Any) -> Iterator[int]:
    """The length of each list that reading will walk, before it is walked."""
    yield root.OperatorCodesLength() + root.BuffersLength() + root.MetadataLength() + root.SubgraphsLength()
    yield root.SignatureDefsLength()
    for signature in map(root.SignatureDefs, range(root.SignatureDefsLength())):
        yield signature.InputsLength() + signature.OutputsLength()
    for graph in map(root.Subgraphs, range(root.SubgraphsLength())):
        yield graph.TensorsLength() + graph.OperatorsLength() + graph.InputsLength() + graph.OutputsLength()
        for tensor in map(graph.Tensors, range(graph.TensorsLength())):
            yield tensor.VariantTensorsLength() + (sparse.DimMetadataLength() if (sparse := tensor.Sparsity()) else 0)
        for operator in map(graph.Operators, range(graph.OperatorsLength())):
            yield operator.InputsLength() + operator.OutputsLength()


def _list(vector: np.ndarray | None) -> list[int]:
    return [] if vector is None else vector.tolist()


def _name(graph: Any, index: int) -> str:
    return _text(graph.tensors[index].name) or f"tensor_{index}"


def _check(model: Any, graph: Any) -> None:
    tensors, buffers = graph.tensors or [], model.buffers or []
    given, variables = set(_list(graph.inputs)), set()
    for index, tensor in enumerate(tensors):
        if tensor.shape is not None and (len(tensor.shape) > 32 or min(_list(tensor.shape), default=0) < 0):
            raise _damaged(f"'{_name(graph, index)}' has an impossible shape")
        if tensor.buffer >= len(buffers):
            raise _damaged(f"the data of '{_name(graph, index)}' is missing")
        buffer, count = buffers[tensor.buffer], math.prod(_list(tensor.shape))
        size = buffer.size if buffer.data is None else len(buffer.data)
        dense = (dtype := _TYPE_NAMES.get(tensor.type, "")) in NUMBER_TYPES and not tensor.sparsity
        if size and dense and size < count * np.dtype(dtype).itemsize:
            raise _damaged(f"'{_name(graph, index)}' has too little data for its shape")
        if size:
            given.add(index)
        elif tensor.isVariable or not count:
            variables.add(index)
    edges = []
    for operator in graph.operators or []:
        if operator.opcodeIndex >= len(model.operatorCodes or []):
            raise _damaged("an operator has no code")
        edges.append([[index for index in _list(end) if index != -1] for end in (operator.inputs, operator.outputs)])
    used = [*_list(graph.inputs), *_list(graph.outputs), *(index for ends in edges for end in ends for index in end)]
    if not all(0 <= index < len(tensors) for index in used):
        raise _damaged("it uses a tensor that it does not have")
    # State and empty tensors need no source.
    steps = [([index for index in read if index not in variables], written) for read, written in edges]
    run_order(steps, given, set(_list(graph.outputs)) - variables, lambda index: _name(graph, index))


def _scale(tensor: Any) -> float:
    scales = tensor.quantization.scale if tensor.quantization else None
    return float(scales[0]) if scales is not None and len(scales) and 0 < scales[0] < math.inf else 0.0


def _tensor(model: Any, graph: Any, index: int, writer: Any, alias: str) -> Tensor:
    tensor = graph.tensors[index]
    dtype = _TYPE_NAMES.get(tensor.type, "of no known type")
    step, fixed = float("int" in dtype and _scale(tensor) > 0), True
    zero = next(iter(_list(tensor.quantization.zeroPoint)), 0) if step else 0
    dynamic = tuple(axis for axis, size in enumerate(_list(tensor.shapeSignature)) if size == -1)
    if writer:
        code = _code(model.operatorCodes[writer.opcodeIndex])
        fixed = code != schema.BuiltinOperator.CUSTOM and not any(dynamic)  # but for the batch
        if code == schema.BuiltinOperator.DEQUANTIZE and (sources := _list(writer.inputs)):
            step = _scale(graph.tensors[sources[0]])
    scale = _scale(tensor) if "int" in dtype else 0
    return Tensor(_name(graph, index), dtype, tuple(_list(tensor.shape)), step, fixed, dynamic, zero, alias, scale)
