"""The program that interpreter.py starts. It reads a model and its inputs from a folder, and writes the outputs."""

from __future__ import annotations

import functools
import json
import math
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

Runner = Callable[[list[np.ndarray]], list[np.ndarray]]


def litert_runners(model: bytes, options: SimpleNamespace) -> list[Runner]:
    """The reference kernels depend least on the controller's CPU, but not every operator has one."""
    from ai_edge_litert.interpreter import OpResolverType

    kinds = (OpResolverType.BUILTIN_REF, OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES, OpResolverType.AUTO)
    return [functools.partial(run_litert, model, kernels=kind, options=options) for kind in kinds]


def run_litert(
    model: bytes, inputs: list[np.ndarray], kernels: Any, options: SimpleNamespace | None = None
) -> list[np.ndarray]:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(model_content=model, experimental_op_resolver_type=kernels)
    if options and options.signature:
        results = interpreter.get_signature_runner(options.signature)(**dict(zip(options.inputs, inputs, strict=True)))
        return [results[name] for name in options.outputs]
    given = list(zip(interpreter.get_input_details(), inputs, strict=True))
    for details, array in given:
        if tuple(details["shape"]) != array.shape:
            interpreter.resize_tensor_input(details["index"], array.shape)
    interpreter.allocate_tensors()
    for details, array in given:
        interpreter.set_tensor(details["index"], array)
    interpreter.invoke()
    return [interpreter.get_tensor(details["index"]) for details in interpreter.get_output_details()]


def onnx_runners(model: bytes, _: SimpleNamespace) -> list[Runner]:
    import onnxruntime

    def run(level: Any, inputs: list[np.ndarray]) -> list[np.ndarray]:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level, options.intra_op_num_threads, options.log_severity_level = level, 1, 4
        # Without this, an x86 CPU that lacks VNNI saturates sums of 8-bit products.
        options.add_session_config_entry("session.x64quantprecision", "1")
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        arrays = (np.char.decode(each, "utf-8") if each.dtype.kind == "S" else each for each in inputs)
        return list(session.run(None, {end.name: each for end, each in zip(session.get_inputs(), arrays, strict=True)}))

    levels = onnxruntime.GraphOptimizationLevel
    return [functools.partial(run, level) for level in (levels.ORT_DISABLE_ALL, levels.ORT_ENABLE_ALL)]


def ncnn_runners(model: bytes, options: SimpleNamespace) -> list[Runner]:
    return [functools.partial(run_ncnn, model, options, is_plain) for is_plain in (True, False)]


def run_ncnn(model: bytes, options: SimpleNamespace, is_plain: bool, inputs: list[np.ndarray]) -> list[np.ndarray]:
    import ncnn

    net = ncnn.Net()
    net.opt.num_threads = 1
    net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = False
    net.opt.use_bf16_storage = False
    net.opt.use_winograd_convolution = net.opt.use_sgemm_convolution = not is_plain
    with tempfile.NamedTemporaryFile() as weights:  # from memory, ncnn would read past the end of short ones
        weights.write(model)
        weights.flush()
        if net.load_param_mem(options.param) or net.load_model(weights.name):
            raise ValueError("ncnn cannot load it")

    extractor = net.create_extractor()
    for name, axis, array in zip(options.inputs, options.batch_axes, inputs, strict=True):
        sample = array if axis < 0 else array.squeeze(axis)
        values = np.ascontiguousarray(sample, np.float32 if array.dtype.kind == "f" else np.int32)
        extractor.input(name, ncnn.Mat(values).clone())
    results = [extractor.extract(name) for name in options.outputs]
    if any(status for status, _ in results):
        raise ValueError("ncnn cannot run it on these inputs")
    if any(values.empty() for _, values in results):
        raise ValueError("an output is empty, as a detector's is if it finds nothing in the inputs")
    return [np.array(values) for _, values in results]


def without_objects(array: np.ndarray) -> np.ndarray:
    if not array.dtype.hasobject:
        return array
    strings = [each.encode() if isinstance(each, str) else each for each in array.flat]
    return np.array(strings, np.bytes_).reshape(array.shape)


def difference(got: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    """The norm of the errors, and the largest. Both are infinite if they cannot be measured."""
    if got.size != right.size:
        return math.inf, math.inf
    if got.dtype.kind in "SU":
        is_same = without_objects(got.astype(object)).tolist() == without_objects(right.astype(object)).tolist()
        return (0, 0) if is_same else (math.inf, math.inf)
    errors = np.abs(got.ravel().astype(np.float64) - right.ravel())
    if not np.isfinite(errors).all():
        return math.inf, math.inf
    return float(np.linalg.norm(errors)), float(errors.max(initial=0))


def runners(model: bytes, options: SimpleNamespace) -> list[Runner]:
    by_package = {"ai_edge_litert": litert_runners, "onnxruntime": onnx_runners, "ncnn": ncnn_runners}
    return by_package[options.runtime](model, options)


def write_outputs(folder: Path, model: bytes, inputs: list[np.ndarray], options: SimpleNamespace) -> None:
    done, fault = 0, ""
    for runner in runners(model, options):
        if done == options.kernel_sets:
            break
        try:
            np.savez(folder / f"outputs{done}.npz", *map(without_objects, runner(inputs)))
            done += 1
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            fault = str(error)
    sys.exit(None if done else fault)


def write_errors(folder: Path, model: bytes, inputs: list[np.ndarray], options: SimpleNamespace) -> None:
    """Write the errors against each answer when each layer in turn is zeroed.

    The first set of kernels is too slow for this.
    """
    answers = [list(np.load(path).values()) for path in sorted(folder.glob("answer*.npz"))]
    errors = []
    for layer in options.layers:
        start, size = layer["start"], layer["size"]
        damaged = model[:start] + bytes([layer["zero"]]) * size + model[start + size :]
        results = [[without_objects(each) for each in runner(inputs)] for runner in runners(damaged, options)[1:]]
        errors.append([[list(map(difference, got, right)) for right in answers] for got in results])
    np.savez(folder / "outputs.npz", *errors)


def main(folder: Path) -> None:
    options = SimpleNamespace(**json.loads((folder / "options.json").read_text()))
    model, inputs = (folder / "model").read_bytes(), list(np.load(folder / "inputs.npz").values())
    write = write_errors if hasattr(options, "layers") else write_outputs
    write(folder, model, inputs, options)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
