import json

import numpy as np
import yaml
from PIL import Image, ImageDraw
from support import models, ncnn_files, onnx_files, playbooks, real_models

testinfra_hosts = ["ansible://pi3"]

DETECTOR = "ch_PP-OCRv4_det_infer"


def runs(board, stack):
    checks = models.model_checks(board, stack).values()
    return {(run["name"], run["backend"]): run for check in checks for run in check["models"]}


def photograph(folder, size):
    np.save(folder / f"{size}.npy", real_models.photographs(size)[0].transpose(0, 3, 1, 2))
    return folder / f"{size}.npy"


def writing(folder):
    page = Image.new("RGB", (96, 64), "white")
    ImageDraw.Draw(page).text((8, 20), "Hello Pi", "black", font_size=20)
    np.save(folder / "writing.npy", np.float32(page).transpose(2, 0, 1)[None] / 128 - 1)
    return folder / "writing.npy"


def digits(folder, trained_on):
    weights, bias, images, labels = real_models.digit_weights(trained_on)
    np.save(folder / "images.npy", images)
    np.save(folder / "labels.npy", labels)
    return weights, bias, {"inputs": folder / "images.npy", "labels": folder / "labels.npy"}


def test_each_target_of_one_run_has_its_own_version(scenario):
    versions = {name: board["stacks"]["onnxruntime"]["version"] for name, board in scenario.report().items()}
    assert versions == {"tk1": "1.21.0", "pi3": "1.21.0", "pi4": "1.21.0", "pi5": "1.32.0"}


def test_real_onnx_models_pass_as_they_are_and_converted(site, tmp_path):
    given = {
        "mobilenet": {"file": real_models.as_onnx(real_models.mobilenet_v2()), "inputs": photograph(tmp_path, 224)},
        "text": {"file": real_models.paddle_ocr(DETECTOR), "inputs": writing(tmp_path), "backends": "cpu"},
    }
    boards = site("tk1,pi4,pi5", {name: each | {"runs": 1} for name, each in given.items()}, "onnxruntime,ncnn")
    assert {name: board["status"] for name, board in boards.items()} == dict.fromkeys(["tk1", "pi4", "pi5"], "passed")
    for board in boards.values():
        assert [len(runs(board, stack)) for stack in ("onnxruntime", "ncnn")] == [2, 3]

    # One build has half precision for the CPUs that can use it.
    pi4, pi5 = (runs(boards[name], "ncnn")["mobilenet", "cpu_fp16"] for name in ("pi4", "pi5"))
    assert pi4["delegated"] < 0.5 * pi4["operators"] < pi5["delegated"]
    assert runs(boards["pi5"], "ncnn")["mobilenet", "cpu"]["largest_error"] < 0.001 < pi5["largest_error"]


def test_a_model_that_overflows_in_half_precision_fails_where_an_app_would_get_that(site, tmp_path):
    text = {"file": real_models.paddle_ocr(DETECTOR), "inputs": photograph(tmp_path, 96), "runs": 1}
    found = runs(site("pi5", {"text": text}, "ncnn")["pi5"], "ncnn")
    assert [found["text", backend]["verdict"] for backend in ("cpu", "cpu_fp16")] == ["passed", "failed"]


def test_a_conversion_that_changes_the_answers_reaches_no_board(scenario, host, tmp_path):
    before = host.check_output("readlink crossfleet/ncnn/current")
    given = {"resize": {"file": onnx_files.misread_by_pnnx(tmp_path / "resize.onnx")}}
    done = scenario.play("site", crossfleet_output_dir=tmp_path, crossfleet_models=given, crossfleet_stacks="ncnn")
    assert done.returncode
    assert "would change its answers" in " ".join(done.stdout.split())
    assert host.check_output("readlink crossfleet/ncnn/current") == before


def test_ncnns_own_files_have_known_answers_accuracy_and_budgets(site, tmp_path):
    weights, bias, dataset = digits(tmp_path, 1500)
    good = ncnn_files.linear(tmp_path / "good.param", weights, bias)
    longer = ncnn_files.linear(tmp_path / "longer.param", weights, np.append(bias, 0))
    np.save(tmp_path / "x.npy", np.ones(64, np.float32))
    np.save(tmp_path / "y.npy", np.float32(weights.sum(axis=1) + bias))
    known = {"inputs": tmp_path / "x.npy", "outputs": tmp_path / "y.npy"}
    given = {
        "right": {"file": good, **known, "dataset": dataset, "min_accuracy": 0.8, "threads": 2},
        "int8": {"file": ncnn_files.int8_convolutions(tmp_path / "int8.param")},
        "wrong": {"file": ncnn_files.linear(tmp_path / "wrong.param", -weights, bias), **known},
        "inaccurate": {"file": good, "dataset": dataset, "min_accuracy": 0.99},
        "large": {"file": good, "max_memory_mb": 0.5},
        "longer": {"file": longer},
    }
    reasons = {"wrong": "tolerance", "inaccurate": "min_accuracy", "large": "budget", "longer": "more weights"}
    for board in site("tk1,pi5", given, "ncnn").values():
        assert len(runs(board, "ncnn")) == 2 * len(given)
        for (name, _), run in runs(board, "ncnn").items():
            assert run["verdict"] == ("failed" if name in reasons else "passed"), run
            assert reasons.get(name, "") in run["reason"]


def test_an_app_links_ncnn_and_takes_a_converted_model(site, tmp_path):
    app = {"path": str(playbooks.ROOT / "examples/ncnn_product"), "stack": "ncnn", "checks": ["product"]}
    path = onnx_files.written(tmp_path / "relu.onnx", "(float[1,8] x) => (float[1,8] y) { y = Relu(x) }")
    for board in site("pi3,pi5", {"relu": {"file": path}}, "product", crossfleet_apps={"product": app}).values():
        assert (board["status"], len(runs(board, "product"))) == ("passed", 2), board["reason"]


def test_the_benchmark_ranks_an_onnx_model_on_each_runtime_and_its_lines_deploy_the_winner(scenario, tmp_path):
    weights, bias, dataset = digits(tmp_path, 1500)
    graph = "(float[1,64] x) => (float[1,10] y) { y = Gemm<transB=1>(x, w, b) }"
    path = onnx_files.written(tmp_path / "digits.onnx", graph, w=np.float32(weights), b=np.float32(bias))
    variables = {"crossfleet_models": {"digits": {"file": path, "dataset": dataset}}, "crossfleet_output_dir": tmp_path}
    done = scenario.play("benchmark", "--limit=tk1,pi5", **variables)
    assert done.returncode == 0, done.stdout
    rankings = json.loads((tmp_path / "benchmark/benchmark.json").read_text())["rankings"]
    for ranking in rankings:
        ways = {(place["stack"], place["backend"]) for place in ranking["places"]}
        assert ways == {("ncnn", "cpu"), ("ncnn", "cpu_fp16"), ("onnxruntime", "cpu")}
        assert all(place["accuracy"] > 0.8 for place in ranking["places"] if place["passed"])

    lines = tmp_path / "benchmark/winners.yml"
    assert len(yaml.safe_load(lines.read_text())) == len(rankings) == 2
    boards = scenario.site(
        tmp_path, "-i", str(lines), "--limit=tk1,pi5", crossfleet_models=variables["crossfleet_models"]
    )
    for ranking in rankings:
        board, best = boards[ranking["boards"][0]], ranking["places"][0]
        run, *_ = runs(board, best["stack"]).values()
        assert (board["status"], list(board["stacks"])) == ("passed", [best["stack"]])
        assert (run["backend"], run["threads"]) == (best["backend"], best["threads"])
