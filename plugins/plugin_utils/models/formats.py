"""What a model's file must tell, whatever its format."""

from __future__ import annotations

import abc
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...module_utils.errors import CrossfleetError
from . import limits

STRING = "string"
NUMBER_TYPES = (
    "float32",
    "float16",
    "float64",
    "bool",
    *(f"{u}int{bits}" for bits in (8, 16, 32, 64) for u in ("", "u")),
)

Answer = Sequence[np.ndarray]  # a value for each output


@dataclass(frozen=True)
class Tensor:
    name: str
    dtype: str  # STRING, or one of NUMBER_TYPES
    shape: tuple[int, ...]
    step: float = 0  # one quantization step in the tensor's own numbers; 0 if nothing is quantized
    fixed: bool = True  # false if only a run can tell its shape
    dynamic: tuple[int, ...] = ()  # the axes that may have any size
    zero: int = 0  # the stored value that means 0
    alias: str = ""  # its name in the signature
    scale: float = 0  # what a step is worth, if it is stored in steps

    def __post_init__(self) -> None:
        if self.dtype not in (*NUMBER_TYPES, STRING):
            raise CrossfleetError(
                f"'{self.name}' is {self.dtype}. Convert the model with inputs and outputs of "
                f"{', '.join(NUMBER_TYPES)} or {STRING}."
            )

    def takes(self, shape: tuple[int, ...]) -> bool:
        sizes = enumerate(zip(shape, self.shape, strict=False))
        agree = all(given == own or axis in self.dynamic for axis, (given, own) in sizes)
        return not self.fixed or (agree and len(shape) == len(self.shape))

    def describe(self) -> str:
        sizes = ("any" if axis in self.dynamic else str(size) for axis, size in enumerate(self.shape))
        return f"{self.dtype} [{', '.join(sizes)}]"


@dataclass(frozen=True)
class Layer:
    """Where a layer's weights lie in a model's file."""

    name: str
    start: int
    size: int
    zero: int  # the byte that means 0


def find_layers(data: bytes, weights: Iterable[tuple[str, bytes, bool]]) -> list[Layer]:
    """Each of `weights` is a name, the stored values, and whether they are uint8. Those of only zeros are left out."""
    layers = []
    for name, stored, is_unsigned in weights:
        values = np.frombuffer(stored, np.uint8)
        zero = int(np.median(values)) if is_unsigned and stored else 0  # trained weights lie around 0
        if (values != zero).any():
            layers.append(Layer(name, data.index(stored), len(stored), zero))
    return layers


def check_sizes(tensors: Sequence[Tensor]) -> None:
    size = sum(math.prod(each.shape) * np.dtype(each.dtype.replace(STRING, "int64")).itemsize for each in tensors)
    limits.check_size("the data of the model's inputs and outputs", size)


class ModelFile(abc.ABC):
    """A model that has been read and found whole."""

    data: bytes  # the file that has the weights, as a board gets it
    inputs: list[Tensor]
    outputs: list[Tensor]
    operators: list[tuple[int, str]]  # the code and name of each kind, the newest last
    is_quantized: bool
    signature: str = ""  # that the runner must ask for
    parts: Sequence[Path] = ()  # the other files that were read

    def files_beside(self, inputs: Sequence[np.ndarray]) -> Mapping[str, bytes]:
        """The further files, by name, that the runner needs for such inputs."""
        return {}

    @abc.abstractmethod
    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The outputs, by the official runtime's plainest kernels."""

    @abc.abstractmethod
    def run_with_each_kernel_set(self, inputs: Sequence[np.ndarray]) -> list[Answer]:
        """The outputs by each set of kernels, the plainest first.

        It is empty if the controller cannot run the model.
        """

    @abc.abstractmethod
    def run_with_zeroed_layers(self, inputs: Sequence[np.ndarray], answers: Sequence[Answer]) -> dict[str, np.ndarray]:
        """For each layer, the errors when it is zeroed. It is empty if the controller cannot find them.

        Its axes are the set of kernels, the answer and the output. Each item is the errors' norm and the largest.
        """
