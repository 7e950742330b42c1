"""A .tflite file, which LiteRT runs on the controller."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from . import interpreter, reader
from .formats import ModelFile


class TfLiteFile(ModelFile):
    def __init__(self, data: bytes, signature: str = "") -> None:
        found = reader.read(data, signature)
        self.data = data
        self.inputs, self.outputs, self.operators = found.inputs, found.outputs, found.operators
        self.is_quantized = found.is_quantized
        self.signature = signature if found.graph else ""
        if found.other_signatures and not signature:
            self.note = (
                f"Only its first graph was checked. To check {' or '.join(found.other_signatures)}, set signature"
            )

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return interpreter.run(self.data, inputs, self._asked())

    def run_every_way(self, inputs: Sequence[np.ndarray]) -> list[list[np.ndarray]]:
        return interpreter.run_every_way(self.data, inputs, self._asked())

    def _asked(self) -> interpreter.Asked:
        names = [[tensor.alias for tensor in end] for end in (self.inputs, self.outputs)]
        return interpreter.Asked(interpreter.LITERT, self.signature, *names)
