"""What a model is made of. Types and their numbers are NNAPI's."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np


class OperandType(IntEnum):
    FLOAT32 = 0
    INT32 = 1
    UINT32 = 2
    TENSOR_FLOAT32 = 3
    TENSOR_INT32 = 4
    TENSOR_QUANT8_ASYMM = 5

    @property
    def dtype(self) -> np.dtype[Any]:
        by_type = {
            OperandType.FLOAT32: "<f4",
            OperandType.INT32: "<i4",
            OperandType.UINT32: "<u4",
            OperandType.TENSOR_FLOAT32: "<f4",
            OperandType.TENSOR_INT32: "<i4",
            OperandType.TENSOR_QUANT8_ASYMM: "u1",
        }
        return np.dtype(by_type[self])

    @property
    def is_tensor(self) -> bool:
        return self >= OperandType.TENSOR_FLOAT32


class OperationType(IntEnum):
    ADD = 0
    AVERAGE_POOL_2D = 1
    CONCATENATION = 2
    CONV_2D = 3
    DEPTHWISE_CONV_2D = 4
    FULLY_CONNECTED = 9
    LOGISTIC = 14
    MAX_POOL_2D = 17
    MUL = 18
    RELU = 19
    RESHAPE = 22
    SOFTMAX = 25
    TANH = 28


class Padding(IntEnum):
    SAME = 1
    VALID = 2


class Activation(IntEnum):
    NONE = 0
    RELU = 1
    RELU1 = 2
    RELU6 = 3


Shape = tuple[int, ...]
Options = dict[str, Any]


@dataclass(eq=False)
class Operand:
    name: str
    type: OperandType
    shape: Shape
    scale: float = 0.0
    zero_point: int = 0
    value: bytes | memoryview | None = None  # empty for an optional operand that is left out

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.type.dtype.itemsize

    @property
    def quantization(self) -> tuple[float, int]:
        return self.scale, self.zero_point

    def constant(self) -> np.ndarray:
        return np.frombuffer(self.value or b"", self.type.dtype).reshape(self.shape)

    def stored(self, real: np.ndarray) -> np.ndarray:
        """Real numbers as this operand holds them."""
        if not self.scale:
            return real.astype(self.type.dtype)
        # The first rounding lets a tie fall the same way whatever order its sum was taken in.
        steps = np.floor(np.round(real / self.scale, 6) + 0.5) + self.zero_point
        bounds = np.iinfo(self.type.dtype)
        return np.clip(steps, bounds.min, bounds.max).astype(self.type.dtype)

    def real(self, stored: np.ndarray) -> np.ndarray:
        return (stored.astype(np.float64) - self.zero_point) * (self.scale or 1)


@dataclass(frozen=True)
class Operation:
    type: OperationType
    inputs: list[Operand]  # tensors only
    options: Options
    output: Operand


@dataclass(frozen=True)
class Graph:
    inputs: list[Operand]
    operations: list[Operation]  # in run order
    outputs: list[Operand]
