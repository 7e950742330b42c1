"""Model cases: a model, its inputs and its right answers, ready to travel to a board."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...module_utils.errors import CrossfleetError
from ..schema.models import ModelSettings
from . import arrays, conversion, datasets, description, document, judges, limits, reference
from .fields import place
from .formats import STRING, ModelFile, Tensor
from .judges import Output
from .ncnn_format import NcnnFile
from .onnx_format import OnnxFile
from .pack import KNOWN_ANSWERS
from .seeded import Seeded
from .tflite_format import TfLiteFile

_WORDS = ("cat", "dog", "a small bird", "")
_PATCH_SIZES = (32, 64)


@dataclass(frozen=True)
class ModelCase:
    name: str
    model: bytes
    inputs: list[bytes]  # little-endian, in C order, in the model's order
    expected: list[bytes]
    layouts: str  # the type and shape of each of those
    outputs: list[Output]
    operators: list[tuple[int, str]]
    signature: str = ""
    note: str = ""
    dataset: bytes = b""  # its archive
    parts: Sequence[Path] = ()  # the files that the model's own has named
    alternatives: Sequence[list[bytes]] = ()  # other outputs that are as right as `expected`
    threshold: float | None = None  # the stored value that means 0.5, if the first output is quantized
    files_beside: Mapping[str, bytes] = field(default_factory=dict)  # by name


def load(name: str, settings: ModelSettings, *, convert: bool = False) -> ModelCase:
    """Read and check all that a model's settings name, and compute what they leave out.

    A model that is converted for ncnn keeps the inputs, the answers and the judges of the original.
    """
    with place(f"crossfleet_models.{name}"):
        with place(str(settings.file)):
            model, samples = _model(settings)
        given = judges.given_for(settings, model.outputs)
        for inputs in _inputs_to_try(model, settings, samples):
            with place("outputs"):
                expected = _expected(model, settings, inputs)
            judging = judges.choose(model, given, inputs, expected)
            if not judging.hidden_layer:
                break
        with place("dataset"):
            takes = _as_ncnn_gets_them(model, inputs) if convert or settings.format == "ncnn" else model.inputs
            dataset = datasets.archive(settings.dataset, takes, expected[0]) if settings.dataset else b""
        case = _case(name, model, inputs, expected, judging.outputs)
        if convert:
            case = _converted(case, model, inputs, given)
    answers = dict.fromkeys(tuple(map(arrays.raw, answer)) for answer in judging.alternatives)
    note = case.note
    if judging.hidden_layer:
        note = f"A fault in {judging.hidden_layer} would not show in the outputs. Other inputs may bring it out"
    return dataclasses.replace(
        case,
        note=note,
        dataset=dataset,
        alternatives=tuple(list(answer) for answer in answers if list(answer) != case.expected),
    )


def _as_ncnn_gets_them(model: ModelFile, inputs: list[np.ndarray]) -> list[Tensor]:
    """ncnn would take a sample of any shape, and compute nonsense."""
    pairs = zip(model.inputs, inputs, strict=True)
    return [dataclasses.replace(tensor, shape=array.shape, fixed=True, dynamic=()) for tensor, array in pairs]


def _converted(case: ModelCase, model: ModelFile, inputs: list[np.ndarray], given: list[judges.Given]) -> ModelCase:
    converted = conversion.to_ncnn(model, inputs, given)
    note = ""
    if any(tensor.dynamic or not tensor.fixed for tensor in model.inputs):
        shapes = " and ".join(str(list(array.shape)) for array in inputs)
        note = f"{case.name} is converted for inputs of {shapes}, and may be wrong for other sizes"
    return dataclasses.replace(
        case,
        model=converted.data,
        files_beside=converted.files_beside(inputs),
        operators=converted.operators,
        note=note,
    )


def known_answers() -> list[ModelCase]:
    """Each model of the pack in both types, with the answers of the NumPy reference."""
    cases = []
    for name, described in document.read(KNOWN_ANSWERS).items():
        for output in (Output("float32", 1e-4, 1e-4), Output("uint8", 2.0, 0.0)):
            built = description.build({**described, "type": output.dtype})
            expected = reference.run(built.compilation.graph, built.inputs)
            model = TfLiteFile(built.compilation.tflite)
            cases.append(_case(f"{name}_{output.dtype}", model, built.inputs, expected, [output] * len(expected)))
    return cases


def _case(
    name: str, model: ModelFile, inputs: list[np.ndarray], expected: list[np.ndarray], outputs: list[Output]
) -> ModelCase:
    ends = (("input", inputs), ("output", expected))
    first = model.outputs[0]
    return ModelCase(
        name=name,
        model=model.data,
        inputs=[arrays.raw(array) for array in inputs],
        expected=[arrays.raw(array) for array in expected],
        layouts="".join(arrays.layout(end, array.dtype, array.shape) for end, each in ends for array in each),
        outputs=outputs,
        operators=model.operators,
        signature=model.signature,
        parts=model.parts,
        threshold=first.zero + 0.5 / first.scale if first.scale else None,
        files_beside=model.files_beside(inputs),
    )


def _model(settings: ModelSettings) -> tuple[ModelFile, list[np.ndarray]]:
    """A model's file, and the inputs that its description suggests if it has one."""
    if settings.format == "onnx":
        return OnnxFile(settings.file, settings.signature), []
    if settings.format == "ncnn":
        model = NcnnFile.read(settings.file, settings.signature)
        if not settings.inputs:
            model.require_sizes()
        return model, []
    if settings.file.suffix.lower() == ".tflite":
        with limits.opened(settings.file) as stream:
            return TfLiteFile(stream.read(), settings.signature), []
    built = description.build(document.read(str(settings.file)))
    return TfLiteFile(built.compilation.tflite, settings.signature), built.inputs


def _inputs_to_try(model: ModelFile, settings: ModelSettings, samples: list[np.ndarray]) -> Iterator[list[np.ndarray]]:
    """To some layers of a vision model, pure noise makes no difference. Patches of colour may."""
    with place("inputs"):
        if settings.inputs:
            yield arrays.read(settings.inputs, model.inputs)
            return
        values = samples or _random(model.inputs)
    yield values
    for size in _PATCH_SIZES:
        if any(length > size for array in values if array.ndim == 4 for length in array.shape):
            yield [_in_patches(array, size) if array.ndim == 4 else array for array in values]


def _in_patches(image: np.ndarray, size: int) -> np.ndarray:
    """Coarsen an image: along each axis that is longer than `size`, each value is repeated that many times."""
    picks = [np.arange(length) // (size if length > size else 1) for length in image.shape]
    return image[np.ix_(*picks)]


def _expected(model: ModelFile, settings: ModelSettings, inputs: list[np.ndarray]) -> list[np.ndarray]:
    tensors = model.outputs
    if [array.shape for array in inputs] != [tensor.shape for tensor in model.inputs]:
        tensors = [dataclasses.replace(tensor, fixed=False) for tensor in tensors]
    expected = arrays.read(settings.outputs, tensors) if settings.outputs else model.run(inputs)
    for tensor, array in zip(tensors, expected, strict=True):
        if tensor.dtype != STRING and not np.isfinite(array).all():
            raise CrossfleetError(
                f"the expected '{tensor.name}' holds NaN or infinity, which no answer can match. "
                "Give inputs for which the model's outputs are finite."
            )
    return expected


def _random(tensors: list[Tensor]) -> list[np.ndarray]:
    random = Seeded()
    return [_random_array(random, tensor) for tensor in tensors]


def _random_array(random: Seeded, tensor: Tensor) -> np.ndarray:
    def whole(least: int, most: int) -> np.ndarray:
        return np.floor(random.uniform(tensor.name, tensor.shape, least, most + 1)).astype(int)

    if tensor.dtype == STRING:
        return np.asarray(np.array(_WORDS)[whole(0, len(_WORDS) - 1)])
    if tensor.dtype.startswith("float"):
        return np.asarray(random.uniform(tensor.name, tensor.shape, -1, 1), tensor.dtype)
    if tensor.dtype in ("uint8", "int8", "int16"):
        bounds = np.iinfo(tensor.dtype)
        return np.asarray(whole(bounds.min, bounds.max), tensor.dtype)
    return np.asarray(whole(0, 1), tensor.dtype)  # wide integers are mostly indexes, for which 0 and 1 are safe
