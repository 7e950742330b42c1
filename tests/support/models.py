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


def _with_zeroed_weights(model):
    buffers = tflite_files.unpacked(model).buffers
    stored = [model[each.offset :][: each.size] if each.data is None else each.data.tobytes() for each in buffers]
    weights = sorted(stored, key=len)[-2]  # a layer near the end
    return model.replace(weights, bytes(len(weights)))


def quantized_mobilenet(folder, damaged=False):
    """With a photograph, on which right kernels are more than three steps apart."""
    good = real_models.quantized(real_models.mobilenet_v2()).read_bytes()
    graph = tflite_files.unpacked(good).subgraphs[0]
    steps = graph.tensors[graph.inputs[0]].quantization
    image = np.round(real_models.photographs(224)[0] / steps.scale[0] + steps.zeroPoint[0]).clip(-128, 127)
    return _settings(folder, good, _with_zeroed_weights if damaged else bytes, image.astype(np.int8))


def saved(folder, data, **inputs):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.tflite").write_bytes(data)
    np.savez(folder / "inputs.npz", **inputs)
    return {"file": folder / "model.tflite", "inputs": folder / "inputs.npz" if inputs else [], "runs": 1}


def digits(folder, trained_on):
    model, images, labels = real_models.digits(trained_on)
    settings = saved(folder, model)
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
