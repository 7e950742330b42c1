"""Models of one operator, with float values and weights that have a scale for each channel. NumPy gives the answers."""

import numpy as np

from . import models, tflite_files

RELU = 1
ROWS, DEPTH, CHANNELS = 4, 32, 8
_RANDOM = np.random.default_rng(3)
STEPS = _RANDOM.integers(-127, 128, (CHANNELS, DEPTH))
SCALES = np.linspace(0.001, 0.008, CHANNELS)
WEIGHTS = STEPS * SCALES[:, None]
BIAS = np.linspace(-1, 1, CHANNELS)
# Each row spans -127 to 127 in whole steps, so that a kernel loses nothing when it quantizes them.
X = np.column_stack([_RANDOM.integers(-127, 128, (ROWS, DEPTH - 1)), np.full(ROWS, 127)]).astype("f4") / 128


def _settings(folder, given, expected, name, constants, options=None, **fields):
    """`constants` adds the operator's other inputs to a model."""
    model = tflite_files.Model()
    x, y = model.tensor("x", given.shape, given.dtype), model.tensor("y", expected.shape)
    model.operator(name, [x, *constants(model)], y, options, **fields)
    settings = models.saved(folder, model.finish({"x": x}, {"y": y}), x=given)
    np.save(folder / "y.npy", expected.astype("f4"))
    return settings | {"outputs": folder / "y.npy", "absolute_tolerance": 1e-3}


def fully_connected(folder):
    def constants(model):
        return [model.quantized(STEPS, SCALES), model.constant(BIAS)]

    expected = np.maximum(X @ WEIGHTS.T + BIAS, 0)
    return _settings(
        folder, X, expected, "FULLY_CONNECTED", constants, "FullyConnectedOptions", fusedActivationFunction=RELU
    )


def product(folder):
    def constants(model):
        return [model.quantized(STEPS.T, SCALES, axis=1)]

    return _settings(folder, X, X @ WEIGHTS.T, "BATCH_MATMUL", constants, "BatchMatMulOptions")


def transposed_product(folder):
    def constants(model):
        return [model.quantized(STEPS, SCALES)]

    return _settings(folder, X, X @ WEIGHTS.T, "BATCH_MATMUL", constants, "BatchMatMulOptions", adjY=True)


def embedding(folder):
    rows = np.array([7, 0, 3], "i4")
    return _settings(folder, rows, WEIGHTS[rows], "EMBEDDING_LOOKUP", lambda model: [model.quantized(STEPS, SCALES)])


def equal_scales(folder):
    def constants(model):
        return [model.quantized(STEPS[:, None, None], [0.004] * CHANNELS), model.constant(BIAS)]

    expected = X @ STEPS.T * 0.004 + BIAS
    return _settings(
        folder, X[None, None], expected[None, None], "CONV_2D", constants, "Conv2DOptions", strideW=1, strideH=1
    )


def recurrent(folder):
    def constants(model):
        state = model.tensor("state", [ROWS, CHANNELS])
        model.tensors[state].isVariable = True
        weights = [model.quantized(steps, SCALES) for steps in (STEPS, STEPS[:, :CHANNELS])]
        return [*weights, model.constant(BIAS), state]

    return _settings(folder, X, X @ WEIGHTS.T + BIAS, "RNN", constants, "RNNOptions")


CORRECTED = [fully_connected, product, transposed_product, embedding, equal_scales]
