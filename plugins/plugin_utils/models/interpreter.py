"""Asking the official runtime for a model's outputs, in a process of its own: a bad model can crash it."""

from __future__ import annotations

import dataclasses
import importlib.util
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...module_utils.errors import CrossfleetError
from .formats import Answer, Layer

TIMEOUT = 300
LITERT, ONNX_RUNTIME, NCNN = "ai_edge_litert", "onnxruntime", "ncnn"
_TITLES = {LITERT: "LiteRT", ONNX_RUNTIME: "ONNX Runtime", NCNN: "ncnn"}


@dataclass(frozen=True)
class RuntimeOptions:
    runtime: str = LITERT  # the name of its package
    signature: str = ""
    inputs: Sequence[str] = ()  # the signature's or ncnn's names for them, in the model's order
    outputs: Sequence[str] = ()
    param: str = ""  # for ncnn, the list of layers
    batch_axes: Sequence[int] = ()  # for ncnn, the axis that each input loses, or -1


def run(model: bytes, inputs: Sequence[np.ndarray], options: RuntimeOptions | None = None) -> list[np.ndarray]:
    return _run(model, inputs, options or RuntimeOptions(), {"kernel_sets": 1})[0]


def run_with_each_kernel_set(model: bytes, inputs: Sequence[np.ndarray], options: RuntimeOptions) -> list[Answer]:
    try:
        return list(_run(model, inputs, options, {"kernel_sets": 3}))
    except CrossfleetError:
        return []


def run_with_zeroed_layers(
    model: bytes,
    inputs: Sequence[np.ndarray],
    options: RuntimeOptions,
    layers: Sequence[Layer],
    answers: Sequence[Answer],
) -> dict[str, np.ndarray]:
    if not layers:
        return {}
    try:
        [errors] = _run(model, inputs, options, {"layers": list(map(dataclasses.asdict, layers))}, answers)
    except CrossfleetError:
        return {}
    return {
        f"layer {number} ('{layer.name}')": each
        for number, (layer, each) in enumerate(zip(layers, errors, strict=True), 1)
    }


def _run(
    model: bytes,
    inputs: Sequence[np.ndarray],
    options: RuntimeOptions,
    job: dict[str, object],
    answers: Sequence[Answer] = (),
) -> list[list[np.ndarray]]:
    if not importlib.util.find_spec(options.runtime):
        raise CrossfleetError(
            f"computing a model's outputs needs {_TITLES[options.runtime]}, which the controller lacks. "
            "Give the model's inputs and outputs, or run: "
            f"{sys.executable} -m pip install {options.runtime.replace('_', '-')}"
        )
    with tempfile.TemporaryDirectory(prefix="crossfleet-model-") as name:
        folder = Path(name)
        (folder / "model").write_bytes(model)
        (folder / "options.json").write_text(json.dumps({**dataclasses.asdict(options), **job}))
        np.savez(folder / "inputs.npz", *(array.astype(array.dtype.newbyteorder("="), order="C") for array in inputs))
        for number, answer in enumerate(answers):
            np.savez(folder / f"answer{number}.npz", *answer)
        _start(folder)
        return [_arrays(path) for path in sorted(folder.glob("outputs*.npz"))]


def _start(folder: Path) -> None:
    command = [sys.executable, "-P", str(Path(__file__).with_name("interpreter_process.py")), str(folder)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT, check=False)
    except subprocess.TimeoutExpired:
        raise _failed(f"it gave no answer in {TIMEOUT} s") from None
    if done.returncode < 0:
        raise _failed(f"it crashed with signal {-done.returncode}")
    if done.returncode:
        raise _failed(" ".join(done.stderr.split())[-600:].rstrip("."))


def _arrays(path: Path) -> list[np.ndarray]:
    with np.load(path) as archive:
        return list(archive.values())


def _failed(how: str) -> CrossfleetError:
    return CrossfleetError(
        f"the official interpreter could not compute the outputs: {how}. Mend the model, or give inputs and outputs."
    )
