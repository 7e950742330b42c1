"""Models for scenarios, each as its settings in crossfleet_models."""

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import description, interpreter, reader

from . import real_models, tflite_files

TANH = {
    "inputs": {"x": {"shape": [1, 8]}},
    "operations": {"y": {"op": "tanh", "inputs": ["x"]}},
    "outputs": ["y"],
}
WITH_WEIGHTS = [getattr(schema.BuiltinOperator, name) for name in ("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED")]
QUANTIZED = {
    "mobilenet": (lambda: real_models.quantized(real_models.mobilenet_v2()), 27),
    "mobilenet_weights": (lambda: real_models.quantized(real_models.mobilenet_v2(), "dynamic"), 27),
    "hand": (lambda: real_models.quantized(real_models.mediapipe("hand_landmark_lite")), 6),
    "pose": (lambda: real_models.quantized(real_models.mediapipe("pose_landmark_full")), 82),
}


def _settings(folder, good, change, image=None):
    """The model as `change` leaves it, with the answers of the good one."""
    folder.mkdir(parents=True, exist_ok=True)
    [tensor] = reader.read(good).inputs
    image = np.random.default_rng(7).random(tensor.shape, np.float32) if image is None else image
    np.save(folder / "input.npy", image)
    np.savez(folder / "outputs.npz", *interpreter.run(good, [image]))
    (folder / "model.tflite").write_bytes(change(good))
    return {
        "file": folder / "model.tflite",
        "inputs": folder / "input.npy",
        "outputs": folder / "outputs.npz",
        "runs": 1,
    }


def trained(folder, damaged=False):
    good = real_models.mediapipe("hand_recrop").read_bytes()  # it finds a hand's box in an image
    return _settings(folder, good, _with_zeroed_weights if damaged else bytes)


def _stored(model, buffer):
    return model[buffer.offset :][: buffer.size] if buffer.data is None else buffer.data.tobytes()


def _with_zeroed_weights(model):
    stored = [_stored(model, buffer) for buffer in tflite_files.unpacked(model).buffers]
    weights = sorted(stored, key=len)[-2]  # a layer near the end
    return model.replace(weights, bytes(len(weights)))


def with_zeroed_layer(model, number):
    """Its layers are counted from 0, in the order in which they run."""
    weights = layer_weights(model)[number]
    return model.replace(weights, bytes(len(weights)))


def layer_weights(model):
    unpacked = tflite_files.unpacked(model)
    graph, codes = unpacked.subgraphs[0], [code.builtinCode for code in unpacked.operatorCodes]
    layers = [operator for operator in graph.operators if codes[operator.opcodeIndex] in WITH_WEIGHTS]
    return [_stored(model, unpacked.buffers[graph.tensors[layer.inputs[1]].buffer]) for layer in layers]


def quantized(folder, name, damaged=False):
    """One of QUANTIZED, with a photograph. The damage is to a layer whose zeroing is among the hardest to notice."""
    path, subtlest = QUANTIZED[name]
    good = path().read_bytes()
    graph = tflite_files.unpacked(good).subgraphs[0]
    given = graph.tensors[graph.inputs[0]]
    image = real_models.photographs(given.shape[1])[0]
    if given.type == schema.TensorType.INT8:
        steps = given.quantization
        image = np.round(image / steps.scale[0] + steps.zeroPoint[0]).clip(-128, 127).astype(np.int8)
    return _settings(folder, good, (lambda model: with_zeroed_layer(model, subtlest)) if damaged else bytes, image)


def saved(folder, data, **inputs):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.tflite").write_bytes(data)
    np.savez(folder / "inputs.npz", **inputs)
    return {"file": folder / "model.tflite", "inputs": folder / "inputs.npz" if inputs else [], "runs": 1}


def digits(folder, trained_on):
    weights, bias, images, labels = real_models.digit_weights(trained_on)
    settings = saved(folder, tflite_files.linear(weights, bias))
    np.save(folder / "images.npy", images)
    np.save(folder / "labels.npy", labels)
    return settings | {"dataset": {"inputs": folder / "images.npy", "labels": folder / "labels.npy"}}


def with_operator(folder, name):
    """A model of one operator: a built-in one with no options, or else a custom one."""

    def change(good):
        model = tflite_files.unpacked(good)
        [code] = model.operatorCodes
        code.builtinCode = getattr(schema.BuiltinOperator, name, schema.BuiltinOperator.CUSTOM)
        code.deprecatedBuiltinCode = min(code.builtinCode, 127)
        code.customCode = None if name.isupper() else name
        return tflite_files.packed(model)

    return _settings(folder, description.build(TANH).compilation.tflite, change)


def model_checks(board, stack):
    return {name: check for name, check in board["stacks"][stack]["checks"].items() if name.startswith("model")}
