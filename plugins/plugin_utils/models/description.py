"""Taking a model's YAML description through the builder."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np

from ...module_utils.errors import CrossfleetError
from ..schema.names import unknown
from ..schema.values import as_list
from . import operations
from .builder import MAX_RANK, Code, Compilation, ModelBuilder
from .fields import check_keys, mapping, number, place, whole
from .graph import Operand, OperandType, Options, Shape
from .graph import OperationType as Op
from .order import run_order
from .seeded import Seeded

_SECTIONS = {
    "inputs": "{NAME: {shape: [1, 8]}}",
    "constants": "{NAME: {values: [1, 2]}}",
    "operations": "{RESULT: {op: add, inputs: [a, b]}}",
}
_TYPES = {"float32": OperandType.TENSOR_FLOAT32, "uint8": OperandType.TENSOR_QUANT8_ASYMM}
_DEFAULTS = {"padding": "valid", "activation": "none", "stride": 1, "filter": 2, "multiplier": 1, "beta": 1, "axis": -1}
_LARGEST = 1e18  # the product of two such numbers still fits a float32
Choice = TypeVar("Choice", bound=IntEnum)


@dataclass(frozen=True)
class Built:
    compilation: Compilation
    inputs: list[np.ndarray]  # seeded, each within its range


def build(document: object) -> Built:
    keys = ("type", "seed", *_SECTIONS, "outputs")
    return _Description(mapping(document, "{inputs: ..., operations: ..., outputs: ...}", keys)).build()


class _Description:
    def __init__(self, document: Mapping[str, Any]) -> None:
        if (kind := str(document.get("type", "float32")).lower()) not in _TYPES:
            raise CrossfleetError(f"the type is {reprlib.repr(kind)}, but must be {' or '.join(_TYPES)}.")
        self.type = _TYPES[kind]
        self.random = Seeded(whole(document.get("seed", 0), "seed", 0))
        self.sections = {}
        names: set[str] = set()
        for section, example in _SECTIONS.items():
            with place(section):
                self.sections[section] = mapping(document.get(section) or {}, example)
                if twice := names.intersection(self.sections[section]):
                    raise CrossfleetError(f"the name '{min(twice)}' is taken. Give each tensor its own.")
                names.update(self.sections[section])
        with place("outputs"):
            self.outputs = _names(document.get("outputs"))
        if not (self.sections["inputs"] and self.outputs):
            raise CrossfleetError("a model needs inputs and outputs. Give at least one of each.")
        self.builder = ModelBuilder()
        self.indexes: dict[Operand, int] = {}
        self.tensors: dict[str, Operand] = {}
        self.constants: dict[str, tuple[np.ndarray, tuple[float, float]]] = {}

    def build(self) -> Built:
        samples, edges = [], {}
        for name, given in self.sections["inputs"].items():
            with place(f"inputs.{name}"):
                real, bounds = self._values(name, mapping(given, "{shape: [1, 8]}", ("shape", "range", "values")))
                self.tensors[name] = self._add(Operand(name, self.type, real.shape, *self._quantization(bounds)))
                samples.append(self.tensors[name].stored(real))
        for name, given in self.sections["constants"].items():
            with place(f"constants.{name}"):
                given = mapping(given, "{values: [1, 2]}", ("shape", "range", "values"))
                self.constants[name] = self._values(name, given)
        for name, given in self.sections["operations"].items():
            with place(f"operations.{name}"):
                edges[name] = _names(mapping(given, "{op: add, inputs: [a, b]}").get("inputs"))
        results, known = list(edges), {*self.tensors, *self.constants}
        for index in run_order([(read, [name]) for name, read in edges.items()], known, self.outputs, str):
            with place(f"operations.{(name := results[index])}"):
                self._operation(name, edges[name], self.sections["operations"][name])
        with place("outputs"):
            ends = [
                [self.indexes[self._tensor(name)] for name in end] for end in (self.sections["inputs"], self.outputs)
            ]
            self._must(self.builder.identify_inputs_and_outputs(*ends))
        self._must(self.builder.finish())
        _, compilation = self.builder.create_compilation()
        if not compilation:
            raise AssertionError("a finished model compiles")
        return Built(compilation, samples)

    def _must(self, code: Code) -> None:
        if code is not Code.NO_ERROR:
            raise CrossfleetError(self.builder.reason)

    def _add(self, operand: Operand, real: np.ndarray | None = None) -> Operand:
        self._must(self.builder.add_operand(operand.type, operand.shape, *operand.quantization, operand.name))
        self.indexes[operand] = len(self.indexes)
        if real is not None:
            operand.value = operand.stored(real).tobytes()
            self._must(self.builder.set_operand_value(self.indexes[operand], operand.value))
        return operand

    def _values(self, name: str, given: Mapping[str, Any]) -> tuple[np.ndarray, tuple[float, float]]:
        """A tensor's real values, and their range."""
        if "values" not in given:
            bounds = _range(given.get("range", [-1, 1]))
            return self.random.uniform(name, _shape(given, 1), *bounds), bounds
        typed = np.array(as_list(given["values"]), dtype=object)
        real = np.array([_real(value, "each of values") for value in typed.flat])
        shape = _shape(given, 1) if "shape" in given else typed.shape
        if not real.size or real.size != math.prod(shape):
            raise CrossfleetError(f"{real.size} values do not fill the shape {list(shape)}. Change one or the other.")
        low, high = _range(given["range"]) if "range" in given else (real.min(), real.max())
        if self.type is not OperandType.TENSOR_FLOAT32 and (real.min() < min(low, 0) or real.max() > max(high, 0)):
            raise CrossfleetError(
                "some of its values lie outside its range, and would be clipped. Widen or remove range."
            )
        return real.reshape(shape), (low, high)

    def _quantization(self, bounds: tuple[float, float]) -> tuple[float, int]:
        if self.type is OperandType.TENSOR_FLOAT32:
            return 0.0, 0
        low, high = min(bounds[0], 0), max(bounds[1], 0)
        scale = float(np.float32((high - low) / 255)) or 1.0
        return scale, min(round(-low / scale), 255)

    def _tensor(self, name: str) -> Operand:
        if name not in self.tensors:  # a constant, which waits for its use because a bias is stored otherwise
            real, bounds = self.constants[name]
            self.tensors[name] = self._add(Operand(name, self.type, real.shape, *self._quantization(bounds)), real)
        return self.tensors[name]

    def _bias(self, result: str, names: list[str], source: Operand, weights: Operand) -> Operand:
        if not names:
            bias = self._add(operations.bias_for(f"{result}_bias", source, weights, (1,)))
            self._must(self.builder.set_operand_value(self.indexes[bias], None))
            return bias
        if names[0] not in self.constants:
            raise CrossfleetError(f"the bias '{names[0]}' must be one of the constants.")
        real, _ = self.constants[names[0]]
        return self._add(operations.bias_for(names[0], source, weights, real.shape), real)

    def _operation(self, name: str, reads: list[str], given: Mapping[str, Any]) -> None:
        kind = _choice("op", given.get("op", ""), Op)
        count, scalars = operations.SIGNATURES[kind]
        keys = dict.fromkeys(scalar.partition("_")[0] for scalar in scalars)
        check_keys(given, ["op", "inputs", "range", *keys, *(["shape"] if kind is Op.RESHAPE else [])])
        if kind in operations.WEIGHTED:
            counts = [2, 3]  # the bias may be left out
        elif kind is Op.RESHAPE:
            counts = [1]
        else:
            counts = [count or len(reads) or 2]
        if len(reads) not in counts:
            wanted = " or ".join(map(str, counts))
            raise CrossfleetError(f"inputs must name {wanted} for {kind.name.lower()}, but names {len(reads)}.")
        tensors = [self._tensor(read) for read in (reads[:2] if kind in operations.WEIGHTED else reads)]
        if kind in operations.WEIGHTED:
            tensors.append(self._bias(name, reads[2:], *tensors))
        elif kind is Op.RESHAPE:
            sizes = np.array(_shape(given, -1))
            tensors.append(self._add(Operand(f"{name}_shape", OperandType.TENSOR_INT32, sizes.shape), sizes))
        options: Options = {scalar: _option(scalar, given, len(tensors[0].shape)) for scalar in scalars}
        shape = operations.result_shape(kind, tensors, options)
        self.tensors[name] = self._add(
            Operand(name, self.type, shape, *self._result_quantization(kind, tensors, given))
        )
        for scalar, value in options.items():
            tensors.append(self._add(Operand(scalar, operations.scalar_type(scalar), ()), np.array(value)))
        inputs = [self.indexes[operand] for operand in tensors]
        self._must(self.builder.add_operation(kind, inputs, [self.indexes[self.tensors[name]]]))

    def _result_quantization(self, kind: Op, tensors: list[Operand], given: Mapping[str, Any]) -> tuple[float, int]:
        fixed = operations.fixed_quantization(kind, tensors[0])
        if "range" in given:
            if fixed:
                raise CrossfleetError(f"{kind.name.lower()} sets the range of its result itself. Remove range.")
            return self._quantization(_range(given["range"]))
        if self.type is OperandType.TENSOR_FLOAT32:
            return 0.0, 0
        if kind is Op.CONCATENATION and len({tensor.quantization for tensor in tensors}) == 1:
            return tensors[0].quantization
        if not fixed:
            raise CrossfleetError("in a uint8 model this result needs a range. Add one, such as range: [-4, 4].")
        return fixed


def _names(value: object) -> list[str]:
    if not all(isinstance(name, str) for name in as_list(value)):
        raise CrossfleetError(f"{reprlib.repr(value)} is not a list of tensors' names. Write it as [first, second].")
    return [str(name) for name in as_list(value)]


def _real(value: object, what: str) -> float:
    if abs(real := number(value, what)) > _LARGEST:
        raise CrossfleetError(f"{what} must be within ±{_LARGEST}, but is {value}.")
    return real


def _range(value: object) -> tuple[float, float]:
    bounds = [_real(each, "each end of range") for each in as_list(value)]
    if len(bounds) != 2 or bounds[0] >= bounds[1]:
        raise CrossfleetError(f"range must be [lowest, highest], but is {reprlib.repr(bounds)}.")
    return bounds[0], bounds[1]


def _shape(given: Mapping[str, Any], least: int) -> Shape:
    if not 0 < len(sizes := as_list(given.get("shape"))) <= MAX_RANK:
        raise CrossfleetError(f"it needs a shape of 1 to {MAX_RANK} sizes, such as shape: [1, 8].")
    return tuple(whole(size, "each size in shape", least) for size in sizes)


def _choice(key: str, value: object, choices: type[Choice]) -> Choice:
    if (name := str(value).upper()) not in choices.__members__:
        known = [choice.name.lower() for choice in choices]
        raise CrossfleetError(f"{unknown(key, str(value)[:40], known)} Choose from {', '.join(known)}.")
    return choices[name]


def _option(scalar: str, given: Mapping[str, Any], rank: int) -> float:
    key, _, side = scalar.partition("_")
    value = given.get(key, _DEFAULTS[key])
    if key in operations.CHOICES:
        return _choice(key, value, operations.CHOICES[key])
    if key == "beta":
        return _real(value, key)
    if key == "axis":
        return whole(value, key, -rank, rank - 1) % rank
    if side and isinstance(value, list):
        if len(value) != 2:
            raise CrossfleetError(f"{key} must be one number or [height, width], but has {len(value)}.")
        height, width = value
        value = width if side == "width" else height
    return whole(value, key, 1)
