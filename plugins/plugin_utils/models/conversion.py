"""Converting an ONNX model for ncnn with upstream's pnnx, and making sure that it still gives the same answers.

pnnx ends with success even where it has left an operator out, or has misread one. Only running the result tells.
"""

from __future__ import annotations

import importlib.util
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...module_utils.errors import CrossfleetError
from . import interpreter, judges
from .formats import Answer, ModelFile
from .ncnn_format import NO_BATCH_AXIS, NcnnFile
from .seeded import Seeded

CONVERTER = "pnnx"
_TYPES = {"float32": "f32", "int32": "i32", "int64": "i64"}  # of the inputs that ncnn can take, by pnnx's names
_PNNX_HAS_NO_BATCH = 233


def to_ncnn(original: ModelFile, inputs: Sequence[np.ndarray], given: Sequence[judges.Given]) -> NcnnFile:
    """The result is for inputs of these sizes. `given` is what the user has set for each output."""
    program = _program()
    _require_types(original)
    converted = _convert(program, original, inputs)
    trials = [_require_same_answers(original, converted, values, given) for values in (inputs, _other_values(inputs))]
    for tensor, *answers in zip(original.outputs, *trials, strict=True):
        if np.unique(np.concatenate([answer.ravel() for answer in answers])).size == 1:
            raise CrossfleetError(
                f"its output '{tensor.name}' is {answers[0].flat[0]:g} throughout, so a fault of its conversion "
                "for ncnn would not show. Give it real `inputs`."
            )
    return converted


def _refused(why: str) -> CrossfleetError:
    return CrossfleetError(
        f"it cannot be converted for ncnn: {why}. To run it as it is, give the model `stacks: [onnxruntime]`. "
        "Or convert it yourself, and name the .param file."
    )


def _program() -> Path:
    """The package's Python code needs PyTorch, and so is not imported. Its program needs nothing."""
    package = importlib.util.find_spec(CONVERTER)
    if not (package and package.origin and importlib.util.find_spec(interpreter.NCNN)):
        raise CrossfleetError(
            "the controller needs two more packages to convert it for ncnn. "
            f"Run: {sys.executable} -m pip install --no-deps {CONVERTER} {interpreter.NCNN}"
        )
    return Path(package.origin).with_name(CONVERTER)


def _require_types(original: ModelFile) -> None:
    if original.is_quantized:
        raise _refused("it is quantized, and pnnx converts only float models")
    strange = [tensor for tensor in original.inputs if tensor.dtype not in _TYPES]
    strange += [tensor for tensor in original.outputs if tensor.dtype != "float32"]
    if strange:
        raise _refused(f"'{strange[0].name}' is {strange[0].dtype}, which ncnn does not have there")


def _convert(program: Path, original: ModelFile, inputs: Sequence[np.ndarray]) -> NcnnFile:
    shapes = ",".join(f"[{','.join(map(str, array.shape))}]{_TYPES[array.dtype.name]}" for array in inputs)
    with tempfile.TemporaryDirectory(prefix="crossfleet-model-") as name:
        folder = Path(name)
        (folder / "model.onnx").write_bytes(_with_modes_of_padding(original.data))
        # By default, pnnx would round the weights to half precision.
        _run([str(program), "model.onnx", f"inputshape={shapes}", "fp16=0"], folder)
        axes = _batch_axes((folder / "model_ncnn.py").read_text(errors="replace"), inputs)
        converted = NcnnFile((folder / "model.ncnn.param").read_bytes(), (folder / "model.ncnn.bin").read_bytes(), axes)
    if (len(converted.inputs), len(converted.outputs)) != (len(original.inputs), len(original.outputs)):
        raise _refused("pnnx has changed the number of its inputs or outputs")
    return converted


def _with_modes_of_padding(data: bytes) -> bytes:
    """Some exporters leave out the default mode of a Pad, and pnnx then does not know the operator."""
    import onnx

    model = onnx.ModelProto.FromString(data)
    for node in model.graph.node:
        if node.op_type == "Pad" and not any(attribute.name == "mode" for attribute in node.attribute):
            node.attribute.append(onnx.helper.make_attribute("mode", "constant"))
    return bytes(model.SerializeToString(deterministic=True))


def _run(command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=interpreter.TIMEOUT, check=False)
    except subprocess.TimeoutExpired:
        raise _refused(f"pnnx did not end in {interpreter.TIMEOUT} s") from None
    if done.returncode or not (folder / "model_ncnn.py").exists():
        last_words = " ".join(done.stderr.decode(errors="replace").split())[-300:]
        raise _refused(f"pnnx failed with the status {done.returncode}, after: {last_words}")


def _batch_axes(example: str, inputs: Sequence[np.ndarray]) -> list[int]:
    """Only the example that pnnx writes says which axis of each input it has taken for the batch."""
    found = [int(axis) for axis in re.findall(r'ex\.input\("in[0-9]+", .*batch_index=([0-9]+)', example)]
    if len(found) != len(inputs):
        raise _refused("pnnx does not say how to give each of its inputs, as its version 20261020 does")
    axes = [NO_BATCH_AXIS if axis == _PNNX_HAS_NO_BATCH else axis for axis in found]
    for axis, array in zip(axes, inputs, strict=True):
        if axis != NO_BATCH_AXIS and array.shape[axis] != 1:
            raise _refused(f"an input of {list(array.shape)} is a batch of {array.shape[axis]}, and only 1 is checked")
    return axes


def _other_values(inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The user's own inputs may hide a fault, as zeros do. Integers stay, since they are mostly indexes."""
    random = Seeded()
    return [
        np.asarray(random.uniform(f"input {number}", array.shape, 0, 1), array.dtype)
        if array.dtype.kind == "f"
        else array
        for number, array in enumerate(inputs)
    ]


def _require_same_answers(
    original: ModelFile, converted: NcnnFile, inputs: Sequence[np.ndarray], given: Sequence[judges.Given]
) -> Answer:
    """Return the original's."""
    expected = original.run(inputs)
    try:
        answers = converted.run(inputs)
    except CrossfleetError as error:
        lacking = re.search(r"layer (\S+) not exists", str(error))
        why = f"pnnx has not translated its {lacking[1]}" if lacking else str(error).partition(". Mend")[0]
        raise _refused(why) from None
    for tensor, got, right, own in zip(original.outputs, answers, expected, given, strict=True):
        if got.size != right.size:
            raise _refused(f"its output '{tensor.name}' would have {got.size:,} values, and not {right.size:,}")
        # The original itself may have no finite answer to the other values.
        known = np.isfinite(right.ravel())
        errors = np.abs(got.ravel()[known].astype(np.float64) - right.ravel()[known])
        if not judges.is_float_close(errors, right.ravel()[known], own):
            raise _refused(f"that would change its answers, by up to {errors.max():.3g} in '{tensor.name}'")
    return expected
