"""An .onnx file, which ONNX Runtime runs on the controller. Both of their packages are optional."""

from __future__ import annotations

import importlib.util
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from ...module_utils.errors import CrossfleetError
from . import interpreter, limits
from .fields import place
from .formats import STRING, Answer, ModelFile, Tensor, check_sizes, find_layers

_QUANTIZED = re.compile("Quantize|QLinear|Integer|NBits|^QGemm|^QAttention")
_OPTIONS = interpreter.RuntimeOptions(interpreter.ONNX_RUNTIME)


class OnnxFile(ModelFile):
    def __init__(self, path: Path, signature: str = "") -> None:
        if signature:
            raise CrossfleetError("an ONNX model has no signatures. Remove the key signature.")
        model = _parse(path)
        messages = list(_messages(model))
        self.parts = _take_in_external_data([each for each in messages if _is(each, "TensorProto")], path)
        self.data = model.SerializeToString(deterministic=True)
        weights = {tensor.name for tensor in model.graph.initializer}
        self.inputs = [_tensor(each, is_input=True) for each in model.graph.input if each.name not in weights]
        self.outputs = [_tensor(each, is_input=False) for each in model.graph.output]
        check_sizes([*self.inputs, *self.outputs])
        kinds = sorted({str(each.op_type) for each in messages if _is(each, "NodeProto")})
        self.operators = [(0, kind) for kind in kinds]
        self.is_quantized = any(map(_QUANTIZED.search, kinds))
        self._layers = find_layers(self.data, _weights(model.graph)) if self.is_quantized else []

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return interpreter.run(self.data, inputs, _OPTIONS)

    def run_with_each_kernel_set(self, inputs: Sequence[np.ndarray]) -> list[Answer]:
        return interpreter.run_with_each_kernel_set(self.data, inputs, _OPTIONS)

    def run_with_zeroed_layers(self, inputs: Sequence[np.ndarray], answers: Sequence[Answer]) -> dict[str, np.ndarray]:
        return interpreter.run_with_zeroed_layers(self.data, inputs, _OPTIONS, self._layers, answers)


def _weights(graph: Any) -> Iterator[tuple[str, bytes, bool]]:
    """The constants that are neither a bias nor a shape."""
    for tensor in graph.initializer:
        if len(tensor.dims) > 1 and tensor.data_type not in (tensor.INT32, tensor.INT64, tensor.BOOL):
            yield tensor.name, tensor.raw_data, tensor.data_type == tensor.UINT8


def _parse(path: Path) -> Any:
    if not importlib.util.find_spec("onnx"):
        raise CrossfleetError(
            f"the controller needs two more packages for ONNX. Run: {sys.executable} -m pip install onnx onnxruntime"
        )
    import onnx
    from google.protobuf.message import DecodeError

    with limits.opened(path) as stream:
        data = stream.read()
    try:
        model = onnx.ModelProto.FromString(data)
    except DecodeError:
        model = onnx.ModelProto()
    if not (model.graph.output and model.opset_import):
        raise CrossfleetError(
            f"it is cut short, or not an ONNX model: it starts with {data[:24]!r}. Export it or fetch it again."
        )
    return model


def _is(message: Any, kind: str) -> bool:
    return bool(message.DESCRIPTOR.name == kind)


def _messages(message: Any) -> Iterator[Any]:
    """A message and all within it, to the depth that protobuf allows.

    Tensors and nodes also lie in branches, loops and functions.
    """
    yield message
    for field in message.DESCRIPTOR.fields:
        if field.message_type:
            value = getattr(message, field.name)
            is_repeated = not hasattr(value, "DESCRIPTOR")
            if is_repeated:
                for each in value:
                    yield from _messages(each)
            elif message.HasField(field.name):
                yield from _messages(value)


def _take_in_external_data(tensors: list[Any], path: Path) -> list[Path]:
    """Return the files that held it. ONNX's own loader refuses links, of which a model hub's cache is made."""
    files, size = set(), path.stat().st_size
    for tensor in (each for each in tensors if each.data_location == each.EXTERNAL):
        where = {entry.key: str(entry.value) for entry in tensor.external_data}
        name = PurePosixPath(where.get("location", ""))
        start, length = where.get("offset", "0"), where.get("length", "")
        if (
            name.is_absolute()
            or ".." in name.parts
            or not re.fullmatch(r"[0-9]{1,18} [0-9]{0,18}", f"{start} {length}")
        ):
            raise CrossfleetError(f"the data of '{tensor.name}' is not in the model's folder. Export the model again.")
        with place(f"its external data {name}"), limits.opened(path.parent / name) as stream:
            there = (path.parent / name).stat().st_size - int(start)
            if there < int(length or 0):
                raise CrossfleetError("it is cut short. Export it or fetch it again.")
            size += int(length or there)
            limits.check_size("with it, the model", size)
            stream.seek(int(start))
            tensor.raw_data = stream.read(int(length or there))
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")
        files.add(path.parent / name)
    return sorted(files)


def _tensor(value: Any, *, is_input: bool) -> Tensor:
    import onnx

    kind = value.type.tensor_type
    names = {code: name.lower() for name, code in onnx.TensorProto.DataType.items()}
    dtype = names.get(kind.elem_type, "of no known type") if kind.elem_type else "no plain tensor"
    dtype = {"float": "float32", "double": "float64", "string": STRING}.get(dtype, dtype)
    sizes = [each.dim_value for each in kind.shape.dim]
    dynamic = tuple(axis for axis, size in enumerate(sizes) if size <= 0)
    shape = tuple(max(size, 1) for size in sizes)
    # Exporters often give an output the shape that it had when they ran the model.
    return Tensor(str(value.name), dtype, shape, fixed=is_input and kind.HasField("shape"), dynamic=dynamic)
