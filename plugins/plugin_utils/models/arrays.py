"""Reading a model's inputs or outputs from .npy and .npz files."""

from __future__ import annotations

import math
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from ...module_utils.errors import CrossfleetError
from ..schema.models import ArrayFiles
from . import limits
from .fields import place
from .formats import STRING, Tensor


def read(files: ArrayFiles, tensors: Sequence[Tensor]) -> list[np.ndarray]:
    """One array for each tensor, in the model's order."""
    if isinstance(files, dict):
        paths = [files[name] for name in _matched(files, tensors)]
    elif files[0].suffix.lower() == ".npz":
        return _archive(files[0], tensors)
    elif len(paths := files) != len(tensors):
        raise CrossfleetError(f"the model has {_listed(tensors)}, but the list has {len(files)}. Give a file for each.")
    arrays = []
    for path, tensor in zip(paths, tensors, strict=True):
        with _opened(path) as stream:
            arrays.append(_array(stream, tensor))
    return arrays


def read_as_is(path: Path) -> np.ndarray:
    with _opened(path) as stream:
        return _array(stream, None)


def type_of(dtype: np.dtype[Any]) -> str:
    return STRING if dtype.kind in "SU" else dtype.name


def layout(end: str, dtype: np.dtype[Any], shape: tuple[int, ...]) -> str:
    """A line of the runner's file `tensors`."""
    return " ".join([end, type_of(dtype), *map(str, shape)]) + "\n"


def raw(array: np.ndarray) -> bytes:
    """An array's bytes as the runner reads them. Strings come after their number and their offsets."""
    if type_of(array.dtype) == STRING:
        strings = [each.encode() if isinstance(each, str) else each for each in array.ravel().tolist()]
        offsets = np.cumsum([4 * (len(strings) + 2), *map(len, strings)])
        return np.array([len(strings), *offsets], "<i4").tobytes() + b"".join(strings)
    return array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes("C")


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with place(str(path)), limits.opened(str(path)) as stream:
        try:
            yield stream
        except CrossfleetError:
            raise
        except Exception as error:  # NumPy, zipfile and each decompressor have errors of their own
            raise CrossfleetError(
                f"it is cut short, or not what its name says ({error}). Write it with numpy.save or numpy.savez."
            ) from None


def _listed(tensors: Sequence[Tensor]) -> str:
    names = (" or ".join(map(repr, dict.fromkeys(filter(None, [each.alias, each.name])))) for each in tensors)
    return f"{len(tensors)} ({', '.join(names)})"


def _matched(given: Collection[str], tensors: Sequence[Tensor]) -> list[str]:
    if sorted(given) == sorted(aliases := [tensor.alias for tensor in tensors]):
        return aliases
    if sorted(given) != sorted(names := [tensor.name for tensor in tensors]):
        raise CrossfleetError(
            f"the model has {_listed(tensors)}, but it gives {len(given)} ({', '.join(map(repr, given))}). "
            "Use the model's names, or give the arrays in its order without names."
        )
    return names


def _archive(path: Path, tensors: Sequence[Tensor]) -> list[np.ndarray]:
    with _opened(path) as stream, zipfile.ZipFile(stream) as archive:
        limits.check_size("unpacked, the file", sum(member.file_size for member in archive.infolist()))
        members = {name.removesuffix(".npy"): name for name in archive.namelist()}
        names = [f"arr_{index}" for index in range(len(tensors))]
        if set(members) != set(names) or set(members) == {tensor.name for tensor in tensors}:
            names = _matched(members, tensors)
        arrays = []
        for name, tensor in zip(names, tensors, strict=True):
            with archive.open(members[name]) as member:
                arrays.append(_array(member, tensor))
        return arrays


def _array(stream: IO[bytes], tensor: Tensor | None) -> np.ndarray:
    """The header is judged first, because NumPy allocates whatever it claims."""
    header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = header(stream)
    if dtype.hasobject:
        raise CrossfleetError(
            "the array holds Python objects, which need pickle, and pickle can run code. Save it as numbers or as str."
        )
    if tensor and (type_of(dtype) != tensor.dtype or not tensor.takes(shape)):
        raise CrossfleetError(
            f"the array is {type_of(dtype)} {list(shape)}, but the model's '{tensor.name}' is {tensor.describe()}. "
            "Save it with the model's type and shape."
        )
    limits.check_size("the array", math.prod(shape) * dtype.itemsize)
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)
