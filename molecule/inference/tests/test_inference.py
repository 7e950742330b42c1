import json

import numpy as np
import onnx
from support import channel_scales, models, real_models, tflite_files

testinfra_hosts = ["ansible://pi3"]

BOTH = {"backends": ["cpu", "xnnpack"]}


def checks(board, stack="tflite"):
    return {name.removeprefix("model_"): check for name, check in models.model_checks(board, stack).items()}


def test_a_vision_model_runs_on_xnnpack_on_every_board_with_one_thread_and_two(site):
    faces = {"file": real_models.mediapipe("face_detection_short_range"), "threads": [1, 2], "runs": 1}
    boards = site("all", {"faces": faces | {"backends": "xnnpack"}})
    assert len(boards) == 4
    for board in boards.values():
        runs = checks(board)["faces"]["models"]
        assert [(run["threads"], run["verdict"]) for run in runs] == [(1, "passed"), (2, "passed")], board["reason"]
        assert all(run["delegated"] >= 0.9 * run["operators"] > 100 for run in runs)
        assert {run["verdict"] for run in checks(board)["models"]["models"]} <= {"passed", "unsupported"}


def test_xnnpack_has_half_precision_only_where_the_cpu_does(site):
    faces = {"file": real_models.mediapipe("face_detection_short_range"), "runs": 1, "backends": "xnnpack_fp16"}
    boards = site("pi4,pi5", {"faces": faces})
    assert {name: checks(board)["faces"]["verdict"] for name, board in boards.items()} == {
        "pi4": "unsupported",
        "pi5": "passed",
    }
    assert checks(boards["pi5"])["faces"]["models"][0]["largest_error"] > 0.01


def test_the_backend_cpu_calls_ruys_neon_kernel_on_armhf(site, host):
    site("pi3", {"faces": {"file": real_models.mediapipe("face_detection_short_range"), "runs": 1}})
    # The loader binds a function when it is first called.
    run = "bin/crossfleet-run bin/crossfleet-model {} models/faces 1 float32:1:1 float32:1:1"
    count = f"cd crossfleet/tflite/current && LD_DEBUG=bindings {run} 2>&1 | grep -c KernelFloat32Neon"
    assert [host.run(count.format(backend)).stdout.strip() != "0" for backend in ("cpu", "xnnpack")] == [True, False]


def test_strings_dynamic_shapes_and_signatures(site, tmp_path):
    words = {"words": ["dog", "", "cat"], "picks": np.array([2, 0], "i8"), "sought": ["cat"]}
    two, image = tflite_files.two_signatures(), real_models.photographs(20)[0]
    given = {
        "strings": models.saved(tmp_path / "strings", tflite_files.labeller(), **words),
        "dynamic": models.saved(tmp_path / "dynamic", two, image=image) | BOTH | {"signature": "squash"},
        "second": models.saved(tmp_path / "second", two) | BOTH | {"signature": "double"},
    }
    for board in site("pi3,pi5", given).values():
        assert (board["status"], board["reason"]) == ("passed", "")
        assert "xnnpack takes no operator of strings, which ran on cpu" in checks(board)["strings"]["reason"]


def test_a_reduction_that_keeps_its_axes_is_right_on_xnnpack(site, tmp_path):
    given = {
        name.lower(): models.saved(tmp_path / name, tflite_files.squeeze_and_excite(name)) | BOTH
        for name in ("MEAN", "SUM")
    }
    for board in site("pi3,pi5", given).values():
        assert (board["status"], board["reason"]) == ("passed", "")


def test_with_the_defaults_a_right_quantized_model_passes_and_one_with_a_zeroed_layer_fails(site, tmp_path):
    given = {}
    for name in models.QUANTIZED:
        given[f"right_{name}"] = models.quantized(tmp_path / f"right_{name}", name)
        given[f"damaged_{name}"] = models.quantized(tmp_path / f"damaged_{name}", name, damaged=True)
    for board in site("pi4,pi5", given).values():
        runs = {(name, run["backend"]): run for name in given for run in checks(board)[name]["models"]}
        assert len(runs) == 2 * len(given)
        # No kernels of the controller's round as these do, and on this model rounding weighs as much as a layer.
        refused = runs.pop(("right_pose", "cpu"))
        assert (refused["verdict"], "cannot tell" in refused["reason"]) == ("failed", True), refused
        assert {key: run["verdict"] for key, run in runs.items()} == {
            (name, backend): "passed" if name.startswith("right") else "failed" for name, backend in runs
        }, runs


def test_top_k_and_min_cosine_tell_a_right_mobilenet_from_a_wrong_one(site, tmp_path):
    right = models.quantized(tmp_path / "right", "mobilenet") | {"backends": "xnnpack"}
    (tmp_path / "damaged.tflite").write_bytes(models.with_zeroed_layer(right["file"].read_bytes(), -2))
    judges = {"ranks": {"top_k": 3}, "cosine": {"min_cosine": 0.99}}
    given = {f"right_{name}": right | judge for name, judge in judges.items()}
    given |= {
        f"damaged_{name}": right | judge | {"file": tmp_path / "damaged.tflite"} for name, judge in judges.items()
    }
    for board in site("pi4,pi5", given).values():
        assert {name: checks(board)[name]["verdict"] for name in given} == {
            name: "passed" if name.startswith("right") else "failed" for name in given
        }, board["reason"]


def test_weights_with_a_scale_for_each_channel_give_the_right_answer_or_are_refused(site, tmp_path):
    given = {make.__name__: make(tmp_path / make.__name__) for make in channel_scales.CORRECTED}
    for board in site("pi3,pi5", given | {"recurrent": channel_scales.recurrent(tmp_path / "recurrent")}).values():
        found = checks(board)
        assert {name: found[name]["verdict"] for name in given} == dict.fromkeys(given, "passed"), board["reason"]
        assert found["recurrent"]["verdict"] == "unsupported"
        assert "lacks RNN for weights that do not have one scale" in found["recurrent"]["reason"]


def test_a_less_accurate_model_is_stopped_at_the_canary(site, host, tmp_path):
    def deploy(trained_on):
        digits = models.digits(tmp_path / "digits", trained_on) | {"max_accuracy_drop": 0.02}
        return site("pi3,pi4", {"digits": digits}, crossfleet_canaries=["pi3"])

    assert {board["status"] for board in deploy(1500).values()} == {"passed"}
    before = host.check_output("cd crossfleet/tflite; readlink current; stat -c %z datasets/*/labels")
    boards = deploy(40)
    assert {name: board["status"] for name, board in boards.items()} == {"pi3": "failed", "pi4": "not_reached"}
    for run in checks(boards["pi3"])["digits"]["models"]:
        assert 0.2 < run["accuracy"] < 0.8 < run["live_accuracy"]
    assert "of max_accuracy_drop" in boards["pi3"]["reason"]
    assert host.check_output("cd crossfleet/tflite; readlink current; stat -c %z datasets/*/labels") == before
    assert not host.check_output("find crossfleet/tflite/releases -name labels")


def test_onnx_models_run_on_onnxruntime(site, tmp_path):
    tokens = np.array([[101, 1996, 4937, 2938, 2006, 1996, 13523, 102]])
    np.savez(tmp_path / "text", input_ids=tokens, attention_mask=tokens * 0 + 1, token_type_ids=tokens * 0)
    given = {
        name: {"file": real_models.from_hub("Xenova/all-MiniLM-L6-v2", f"onnx/{name}.onnx"), "runs": 1}
        | {"inputs": tmp_path / "text.npz", "threads": [1, 2]}
        for name in ("model", "model_quantized")
    }
    head = '<ir_version: 8, opset_import: ["" : 13, "mine" : 1]> g (string[3] x) => (string[3] y)'
    onnx.save(onnx.parser.parse_model(head + "{ y = Identity(x) }"), tmp_path / "strings.onnx")
    given["strings"] = {"file": tmp_path / "strings.onnx"}
    for board in site("tk1,pi5", given, "onnxruntime").values():
        assert (board["status"], len(checks(board, "onnxruntime"))) == ("passed", 3), board["reason"]

    onnx.save(onnx.parser.parse_model(head + "{ y = mine.Rare(x) }"), tmp_path / "rare.onnx")
    np.save(tmp_path / "words", ["a", "b", "c"])
    rare = {"file": tmp_path / "rare.onnx", "inputs": tmp_path / "words.npy", "outputs": tmp_path / "words.npy"}
    assert (
        "unsupported: rare on cpu: The backend lacks mine:Rare"
        in site("pi5", {"rare": rare}, "onnxruntime")["pi5"]["reason"]
    )


def test_the_benchmark_ranks_every_way_and_changes_nothing(scenario, host, tmp_path):
    listing = "find crossfleet ! -name .lock ! -name .job ! -type d -printf '%p %C@\\n' | sort"
    before = host.check_output(listing)
    faces = {"file": real_models.mediapipe("face_detection_short_range"), "runs": 2, "backends": "neon"}
    variables = {"crossfleet_models": {"faces": faces}, "crossfleet_benchmark_stacks": "tflite, onert"}
    done = scenario.play("benchmark", "--limit=pi3,pi5", crossfleet_output_dir=tmp_path, **variables)
    assert done.returncode == 0, done.stdout
    assert host.check_output(listing) == before
    assert not (tmp_path / "dist").exists()

    pi3, pi5 = json.loads((tmp_path / "benchmark/benchmark.json").read_text())["rankings"]
    assert {(place["backend"], place["threads"]) for place in pi3["places"]} >= {("cpu", 1), ("xnnpack", 2)}
    assert [{place["stack"] for place in each["places"]} for each in (pi3, pi5)] == [{"tflite"}, {"tflite", "onert"}]
    medians = [place["median_ms"] for place in pi3["places"] if place["backend"] != "xnnpack_fp16"]
    assert medians == sorted(medians)
    assert "faces on Raspberry Pi 3 Model B, armhf (emulated): pi3" in done.stdout
