"""A model's dataset, as the archive that a board unpacks beside its releases."""

from __future__ import annotations

import dataclasses
import gzip
import io
import math
import tarfile
from collections.abc import Sequence

import numpy as np

from ...module_utils.errors import CrossfleetError
from ..schema.models import Dataset
from . import arrays
from .fields import place
from .formats import STRING, Tensor


def archive(dataset: Dataset, takes: Sequence[Tensor], scores: np.ndarray) -> bytes:
    """`scores` is the model's first output for some input."""
    with place("labels"):
        labels = _labels(arrays.read_as_is(dataset.labels), scores)
    with place("inputs"):
        given = arrays.read(dataset.inputs, [dataclasses.replace(tensor, fixed=False) for tensor in takes])
        shapes = [_shape_of_one(array, tensor, len(labels)) for array, tensor in zip(given, takes, strict=True)]
    lines = [arrays.layout("input", each.dtype, shape) for each, shape in zip(given, shapes, strict=True)]
    files = {f"input{number}": arrays.raw(array) for number, array in enumerate(given)}
    files["tensors"] = "".join([*lines, arrays.layout("output", scores.dtype, scores.shape)]).encode()
    files["labels"] = labels.astype("<i4").tobytes()

    packed = io.BytesIO()
    with gzip.GzipFile("", "wb", 1, packed, mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def _labels(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    classes = max(scores.shape, default=1)
    if classes != scores.size or arrays.type_of(scores.dtype) == STRING:
        raise CrossfleetError(
            f"accuracy is for a classifier, whose first output is one row of scores, and this one is "
            f"{arrays.type_of(scores.dtype)} {list(scores.shape)}. Remove the dataset."
        )
    if labels.dtype.kind not in "biuf" or not labels.size or math.prod(labels.shape[1:]) != 1:
        raise CrossfleetError(
            f"they are {arrays.type_of(labels.dtype)} {list(labels.shape)}. Give the number of each sample's class."
        )
    if classes == 1:  # the output is the class itself, or the chance of one of two
        classes = 2 if scores.dtype.kind in "bf" else 2**31
    if (strange := labels[(labels < 0) | (labels >= classes) | (labels != np.round(labels))]).size:
        raise CrossfleetError(f"{strange[0]} is no class of the model's, which are 0 to {classes - 1}. Count from 0.")
    return labels.ravel()


def _shape_of_one(array: np.ndarray, tensor: Tensor, samples: int) -> tuple[int, ...]:
    """Each sample may have the batch's axis of 1, or not."""
    if tensor.dtype == STRING:
        raise CrossfleetError(f"'{tensor.name}' is of strings, which a dataset cannot hold. Remove the dataset.")
    without_a_batch = [array.shape[2:]] if array.shape[1:2] == (1,) else []
    for shape in (array.shape[1:], (1, *array.shape[1:]), *without_a_batch):
        if array.shape[:1] == (samples,) and tensor.takes(shape):
            return shape
    raise CrossfleetError(
        f"the array is {list(array.shape)}, but there are {samples:,} labels, and the model's '{tensor.name}' is "
        f"{tensor.describe()}. Stack one input for each label along the first axis."
    )
