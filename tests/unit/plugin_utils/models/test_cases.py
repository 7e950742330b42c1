import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import cases, folders, interpreter, reader
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import COLLECTION
from support import plans

PACK = {case.name: case for case in cases.known_answers()}
BRANCHES = PACK["branches_float32"]
FILES = {"inputs": ["image.npy", "gain.npy"], "outputs": ["scores.npy", "gate.npy"]}


@pytest.fixture(autouse=True)
def arrays(tmp_path, monkeypatch):
    """The working directory holds model.tflite, and a .npy file for each of its inputs and outputs."""
    monkeypatch.chdir(tmp_path)
    Path("model.tflite").write_bytes(BRANCHES.model)
    ends = reader.read(BRANCHES.model)
    tensors = zip(ends.inputs + ends.outputs, BRANCHES.inputs + BRANCHES.expected, strict=True)
    found = {tensor.name: np.frombuffer(raw, tensor.dtype).reshape(tensor.shape) for tensor, raw in tensors}
    for name, array in found.items():
        np.save(name, array)
    return found


def load(**settings):
    return cases.load(
        "mine", plans.variables(models={"Mine": {"file": "model.tflite", **FILES, **settings}}).models["mine"]
    )


def refused(message, **settings):
    with pytest.raises(CrossfleetError, match=f"(?i)^crossfleet_models.mine.*{message}"):
        load(**settings)


def rewrite(change, data=BRANCHES.model):
    model = schema.ModelT.InitFromPackedBuf(bytearray(data))
    change(model, model.subgraphs[0])
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    Path("model.tflite").write_bytes(builder.Output())


def test_defaults():
    outputs = [cases.Output("float32", 1e-4, 1e-3, noise=3e-4, half_noise=0.05, half_rounding=0.3)] * 2
    case = load()
    assert case == cases.ModelCase(
        "mine", BRANCHES.model, BRANCHES.inputs, BRANCHES.expected, BRANCHES.layouts, outputs, case.operators
    )
    assert case.operators[:3] == [(3, "CONV_2D"), (9, "FULLY_CONNECTED"), (14, "LOGISTIC")]


def test_settings_typed_as_text():
    case = load(
        absolute_tolerance="1e-3",
        relative_tolerance={"gate": "0.5"},
        stacks="ArmNN, tflite",
    )
    assert case.outputs == [cases.Output("float32", 1e-3, 1e-3), cases.Output("float32", 1e-3, 0.5)]
    typed = {"file": "model.tflite", "runs": "3", "max_latency_ms": " 2.5", "max_memory_mb": 64, "threads": "1, 2"}
    settings = plans.variables(models={"mine": typed}).models["mine"]
    [run] = folders.users_model(Path("out"), "mine", settings).runs
    assert (run.runs, run.max_latency_ms, run.max_memory_mb, settings.threads) == (3, 2.5, 64, [1, 2])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"input": "image.npy"}, "Unknown key 'input'"),
        ({"file": None}, "it has no file"),
        ({"file": "absent.tflite"}, "file: there is no file 'absent.tflite'"),
        ({"file": "x" * 5000}, "cannot be looked up"),
        ({"file": "image.npy"}, "not a .tflite or .onnx or .param or .yml or .yaml file"),
        ({"inputs": [["image.npy"]]}, "inputs.*Put it in quotes"),
        ({"inputs": None}, "outputs but no inputs"),
        ({"runs": 0}, "runs: it should be greater than or equal to 1"),
        ({"runs": True}, "runs: it must be a number"),
        ({"max_latency_ms": "5 ms"}, "max_latency_ms: it should be a valid number"),
        ({"absolute_tolerance": -1}, "greater than or equal to 0"),
        ({"relative_tolerance": "nan"}, "should be a finite number"),
        ({"absolute_tolerance": {"score": 1}}, "Unknown output 'score'. The nearest known one is 'scores'"),
        ({"threads": 0}, "threads.*greater than or equal to 1"),
        ({"min_accuracy": 0.9}, "limit on accuracy but no dataset"),
        ({"min_cosine": 99}, "less than or equal to 1"),
        ({"top_k": {"scores": 6}}, "'scores' has rows of 6, so any answer would pass"),
        ({"signature": "serve"}, "it has no signatures"),
        ({"stacks": 3}, "stacks: 3 is not a list"),
        ({"inputs": "image.npy"}, r"inputs: the model has 2 \('image', 'gain'\), but the list has 1"),
        (
            {"outputs": {"gate": "gate.npy"}},
            r"outputs: the model has 2 \('scores', 'gate'\), but it gives 1 \('gate'\)",
        ),
        ({"inputs": ["gain.npy", "image.npy"]}, r"float32 \[1, 6, 8, 4\], but .* 'image' is float32 \[1, 6, 8, 3\]"),
    ],
)
def test_bad_settings(settings, message):
    refused(message, **settings)


@pytest.mark.parametrize("names", [["a b"], ["../x"], ["x" * 41], [""], ["Net", "net"]])
def test_bad_names(names):
    with pytest.raises(CrossfleetError, match=r"crossfleet_models.*Rename"):
        plans.variables(models={name: {"file": "model.tflite"} for name in names})


def test_a_link_to_a_file_without_a_suffix():
    Path("model.tflite").rename("blob")
    Path("model.tflite").symlink_to("blob")
    assert load().model == BRANCHES.model


@pytest.mark.parametrize(("module", "heavy"), [(folders, "numpy"), (cases, "ai_edge_litert")])
def test_imports_stay_light(module, heavy):
    code = f"import sys, {module.__name__}; sys.exit({heavy!r} in sys.modules)"
    environment = {**os.environ, "PYTHONPATH": str(COLLECTION / ".collections")}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0


def test_only_computing_outputs_needs_litert(monkeypatch):
    monkeypatch.setitem(sys.modules, "ai_edge_litert", None)
    assert load().expected == BRANCHES.expected
    refused("needs LiteRT.*pip install ai-edge-litert", outputs=None)


def test_every_way_to_give_arrays_means_the_same(arrays):
    clean = load()
    np.savez("ordered", arrays["image"], arrays["gain"])
    np.savez_compressed("named", gate=arrays["gate"], scores=arrays["scores"])
    assert load(inputs="ordered.npz", outputs="named.npz") == clean
    assert load(inputs={"gain": "gain.npy", "image": "image.npy"}) == clean


def test_byte_order_and_memory_order_change_nothing(arrays):
    clean = load()
    for name, array in arrays.items():
        np.save(name, array.astype(">f4", order="F"))
    assert load() == clean
    for got, raw in zip(load(outputs=None).expected, clean.expected, strict=True):
        assert np.frombuffer(got, "<f4") == pytest.approx(np.frombuffer(raw, "<f4"), abs=1e-5)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((1, 6)), r"float64 \[1, 6\], but the model's 'scores' is float32 \[1, 6\]"),
        (np.zeros(6, "f4"), r"float32 \[6\], but the model's 'scores' is float32 \[1, 6\]"),
        (np.array([{}]), "need pickle"),
        (np.full((1, 6), np.nan, "f4"), "'scores' holds NaN"),
    ],
)
def test_bad_arrays(arrays, array, message):
    np.save("scores", array)
    np.savez("both", array, arrays["gate"])
    refused(message)
    refused(message, outputs="both.npz")


@pytest.mark.parametrize("name", ["model.tflite", "image.npy"])
def test_a_file_past_the_limit(name):
    os.truncate(name, 2**30 + 1)
    refused(f"{name}: the file is 1,073,741,825 bytes, past the limit of 1,024 MiB")


def test_an_npz_that_unpacks_past_the_limit():
    with zipfile.ZipFile("large.npz", "w") as archive:
        archive.writestr("arr_0.npy", b"")
        archive.getinfo("arr_0.npy").file_size = 2**30 + 1
    refused("unpacked, the file is 1,073,741,825 bytes", inputs="large.npz")


def test_a_file_that_is_not_a_model():
    Path("model.tflite").write_text("<html>Not found</html>")
    refused("not a TF Lite model: it starts with b'<html>")


@pytest.mark.parametrize("name", ["branches_float32", "add_uint8", "reshape_uint8"])
def test_a_model_cut_short_anywhere(name):
    for length in range(len(model := PACK[name].model)):
        with pytest.raises(CrossfleetError, match=r"cut short|not a TF Lite model"):
            reader.read(model[:length])


def test_a_cut_in_a_name_at_the_end_of_the_file():
    rewrite(lambda model, _: setattr(model.operatorCodes[0], "customCode", "a name, written first"))
    whole = Path("model.tflite").read_bytes()
    for lost in range(1, 28):
        Path("model.tflite").write_bytes(whole[:-lost])
        refused("cut short")


@pytest.mark.parametrize("files", [["labels.txt"], []])
def test_a_zip_of_labels_may_follow_the_model_if_it_is_whole(files):
    with zipfile.ZipFile("model.tflite", "a") as archive:
        for name in files:
            archive.writestr(name, "cat")
    whole = load().model
    assert len(whole) % 4
    for length in range(len(BRANCHES.model) + 10, len(whole)):
        Path("model.tflite").write_bytes(whole[:length])
        refused("cut short")


@pytest.mark.parametrize("name", ["model.tflite", "image.npy", "both.npz"])
def test_damage_gives_a_case_or_a_message(arrays, name):
    np.savez_compressed("both", arrays["scores"], arrays["gate"])
    chance, whole, messages = random.Random(0), Path(name).read_bytes(), []
    for trial in range(200):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 127, 255, chance.randrange(256)])
        Path(name).write_bytes(data if trial % 4 else data[: chance.randrange(len(data))])
        try:
            load(outputs="both.npz")
            assert trial % 4
        except CrossfleetError as error:
            messages.append(str(error))
    assert len(messages) > 50
    assert all(message.startswith("crossfleet_models.mine: ") for message in messages)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _, graph: graph.operators[0].inputs.put(0, graph.outputs[1]), "cycle: .*features"),
        (lambda _, graph: graph.operators.pop(0), "nothing produces 'features'"),
        (lambda _, graph: graph.operators[0].inputs.put(0, 99), "a tensor that it does not have"),
        (lambda model, _: setattr(model.buffers[1], "data", [0]), "too little data"),
        (lambda model, _: model.buffers.append(schema.BufferT(offset=8, size=10**6)), "last bytes are missing"),
        (lambda _, graph: setattr(graph.tensors[0], "type", schema.TensorType.COMPLEX64), "'image' is complex64"),
        (lambda _, graph: graph.tensors[0].shape.put(0, 2**30), "inputs and outputs is .* past the limit"),
        (lambda _, graph: setattr(graph, "inputs", np.zeros(500_001, "i4")), "limit of 500,000"),
    ],
)
def test_a_broken_graph(change, message):
    rewrite(change)
    refused(message)


def test_an_output_whose_shape_only_a_run_can_tell():
    rewrite(lambda _, graph: setattr(graph.tensors[graph.outputs[0]], "shapeSignature", [1, -1]))
    np.save("scores", np.zeros((1, 9), "f4"))
    assert load().expected[0] == bytes(36)


def test_a_dequantized_output_is_allowed_three_steps():
    def dequantize(model, graph):
        model.operatorCodes.append(schema.OperatorCodeT(6, builtinCode=schema.BuiltinOperator.DEQUANTIZE))
        graph.operators.append(schema.OperatorT(1, graph.outputs.tolist(), [len(graph.tensors)]))
        graph.outputs = [*graph.outputs, len(graph.tensors)]
        graph.tensors.append(schema.TensorT(shape=[4, 7], name="real"))

    rewrite(dequantize, PACK["softmax_uint8"].model)
    case = load(inputs=None, outputs=None)
    assert [output.argument for output in case.outputs] == [
        "uint8:3.0:0.0:rounding=0.06",
        f"float32:{3 / 256}:0.0:rounding=0.06",
    ]
    assert case.threshold == 128
    assert np.frombuffer(case.expected[1], "<f4").tolist() == [step / 256 for step in case.expected[0]]
    assert len(set(case.inputs[0])) > 20
    assert load(inputs=None, outputs=None) == case


def test_a_description_needs_nothing_else():
    Path("model.yml").write_text("{inputs: {x: {values: [-1, 2]}}, operations: {y: {op: relu, inputs: x}}, outputs: y}")
    assert load(file="model.yml", inputs=None, outputs=None).expected == [np.array([0, 2], "<f4").tobytes()]


def test_an_operator_that_the_interpreter_lacks_needs_given_outputs():
    rewrite(lambda model, _: model.operatorCodes.__setitem__(0, schema.OperatorCodeT(32, "Rare", builtinCode=32)))
    refused("could not compute the outputs: .*Rare.*give inputs and outputs", outputs=None)
    assert load().expected == BRANCHES.expected


def test_an_interpreter_that_hangs_or_crashes(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(interpreter, "TIMEOUT", 0.01)
        refused("no answer in 0.01 s", outputs=None)
    Path("crash").write_text("#!/bin/sh\nkill -SEGV $$\n")
    Path("crash").chmod(0o755)
    monkeypatch.setattr(sys, "executable", "./crash")
    refused("crashed with signal 11", outputs=None)
