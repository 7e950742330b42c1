"""The manifest tells the board's side of a benchmark all that it needs of the runtimes."""

from unittest import mock

from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in, inputs
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.progress import Goal, Want
from ansible_collections.crossfleet.arm.plugins.plugin_utils.commands import benchmark
from ansible_collections.crossfleet.arm.plugins.plugin_utils.commands.boards import BOARD, KnownBoard
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import Profile
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.trials import TRIALS
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import BuildVariables
from support import onnx_files
from support.actions import Tasks

MODEL = "{inputs: {x: {shape: [1, 4]}}, operations: {y: {op: softmax, inputs: [x]}}, outputs: [y]}"


def test_each_board_wants_every_runtime_and_the_checks_say_which_backends_have_no_threads(tmp_path):
    (tmp_path / "net.yml").write_text(MODEL)
    models = {"net": {"file": str(tmp_path / "net.yml"), "threads": [2, 4]}}
    tasks = Tasks(tmp_path, hosts={"localhost": {"crossfleet_models": models}, "pi": {}})
    tasks.record.put(BOARD, "pi", KnownBoard(Profile("pi", ["hello"], "arm64")))
    chosen = tasks.run("_benchmark", {"step": "choose_runtimes", "boards": ["pi"], "output_dir": tmp_path})
    assert chosen["output_dir"] == str(tmp_path / "benchmark")
    assert {"armnn", "tflite"} <= set(tasks.record.get(BOARD, "pi").profile.stacks)

    variables = BuildVariables.read({"crossfleet_models": chosen["models"]})
    checks = inputs.catalog(Goal.DISTRIBUTIONS, [Want("armnn", "arm64")], variables, tmp_path).stacks["armnn"].checks
    distribution = mock.Mock(**{"manifest.checks": checks})
    assert benchmark._single_threaded([distribution]) == set(built_in.catalog().stacks["armnn"].models.single_threaded)


def test_a_model_that_cannot_be_converted_loses_only_that_runtime(tmp_path):
    graphs = {"plain": "(float[1,8] y) { y = Relu(x) }", "rare": "(int64[1,1] y) { y = ArgMax<axis=1>(x) }"}
    files = {
        name: onnx_files.written(tmp_path / f"{name}.onnx", f"(float[1,8] x) => {it}") for name, it in graphs.items()
    }
    models = {name: {"file": str(path)} for name, path in files.items()}
    tasks = Tasks(tmp_path, hosts={"localhost": {"crossfleet_models": models}, "pi": {}})
    tasks.record.put(BOARD, "pi", KnownBoard(Profile("pi", ["hello"], "arm64")))
    chosen = tasks.run("_benchmark", {"step": "choose_runtimes", "boards": ["pi"], "output_dir": tmp_path})["models"]
    assert {name: each["stacks"] for name, each in chosen.items()} == {
        "plain": ["ncnn", "onnxruntime"],
        "rare": ["onnxruntime"],
    }
    [sentence] = tasks.record.get(TRIALS, "pi").left_out
    assert sentence.startswith("ncnn was not tried. crossfleet_models.rare: it cannot be converted")
