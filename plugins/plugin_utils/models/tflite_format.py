"""A .tflite file, which LiteRT runs on the controller."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...module_utils.errors import CrossfleetError
from . import interpreter, reader
from .formats import Answer, ModelFile


class TfLiteFile(ModelFile):
    def __init__(self, data: bytes, signature: str = "") -> None:
        found = reader.read(data, signature)
        self.data = data
        self.inputs, self.outputs, self.operators = found.inputs, found.outputs, found.operators
        self.is_quantized = found.is_quantized
        self.signature = signature if found.graph else ""
        self._layers = found.layers
        if found.signatures and not signature:
            raise CrossfleetError(
                f"it has the signatures {', '.join(found.signatures)}, and a check runs only one. "
                f"Add `signature: {found.signatures[0]}`, and declare one more model for each other that you use."
            )

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return interpreter.run(self.data, inputs, self._options())

    def run_with_each_kernel_set(self, inputs: Sequence[np.ndarray]) -> list[Answer]:
        return interpreter.run_with_each_kernel_set(self.data, inputs, self._options())

    def run_with_zeroed_layers(self, inputs: Sequence[np.ndarray], answers: Sequence[Answer]) -> dict[str, np.ndarray]:
        return interpreter.run_with_zeroed_layers(self.data, inputs, self._options(), self._layers, answers)

    def _options(self) -> interpreter.RuntimeOptions:
        inputs, outputs = ([tensor.alias for tensor in end] for end in (self.inputs, self.outputs))
        return interpreter.RuntimeOptions(interpreter.LITERT, self.signature, inputs, outputs)
