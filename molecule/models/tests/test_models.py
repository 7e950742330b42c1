import json
from pathlib import Path

import numpy as np
from support import models
from support.apps import write

testinfra_hosts = ["ansible://pi5"]

LOGS = Path("~/.cache/crossfleet/logs").expanduser()


def test_the_pack_passes_and_is_marked_emulated(result):
    pack = result["stacks"]["onert"]["checks"]["models"]
    assert pack["counts"] == {"passed": 20, "failed": 0, "skipped": 0, "not_run": 0}
    assert all(run["emulated"] and 0 < run["median_ms"] <= run["p95_ms"] and run["peak_mb"] for run in pack["models"])


def test_models_travel_in_the_release_and_compile_nothing(scenario, host, tmp_path):
    def deploy(size):
        (tmp_path / "mine.yml").write_text(json.dumps(models.TANH | {"inputs": {"x": {"shape": [1, size]}}}))
        board = scenario.site(tmp_path / "out", crossfleet_models={"mine": {"file": tmp_path / "mine.yml"}})["pi5"]
        assert board["status"] == "passed"
        return board

    def live_size():
        return host.file(f"{host.user().home}/crossfleet/onert/current/models/mine/input0").size // 4

    built = {path: path.stat().st_mtime for path in LOGS.glob("onert*/log")}
    first, second = deploy(8), deploy(16)
    assert {path: path.stat().st_mtime for path in built if "_models-" not in str(path)}.items() <= built.items()
    assert all("_models-" in str(path) for path in set(LOGS.glob("onert*/log")) - set(built))
    checks = models.model_checks(second, "onert")
    assert (checks["models"]["cached"], checks["model_mine"]["cached"], live_size()) == (True, False, 16)
    assert checks["model_mine"]["models"][0]["live"]["release"] == first["stacks"]["onert"]["release"]
    assert scenario.play("rollback", crossfleet_output_dir=tmp_path / "out").returncode == 0
    assert live_size() == 8


def test_each_fault_of_a_model_blocks_activation(scenario, host, tmp_path):
    live = host.check_output("readlink crossfleet/onert/current")
    given = {name: models.with_operator(tmp_path / name, name.upper()) for name in ("tanh", "logistic", "log", "sign")}
    given["custom"] = models.with_operator(tmp_path / "custom", "Mine")
    given["trained"] = models.trained(tmp_path / "trained")
    given["tanh"] |= {"max_latency_ms": 1e-6, "max_memory_mb": 1}
    np.save(given["log"]["inputs"], np.full((1, 8), -1, np.float32))
    board = scenario.site(tmp_path / "out", crossfleet_models=given)["pi5"]
    assert (board["status"], host.check_output("readlink crossfleet/onert/current")) == ("failed", live)
    checks = models.model_checks(board, "onert")
    for name, verdict, reason in [
        ("tanh", "failed", "ms (emulated), is over the 1e-06 ms budget. Its peak memory"),
        ("logistic", "failed", "The tolerance is exceeded in"),
        ("log", "failed", "NaN or infinity in 8 of its values"),
        ("sign", "unsupported", "lacks SIGN"),
        ("trained", "unsupported", "lacks PReLU"),
        ("custom", "unsupported", "lacks Mine"),
    ]:
        assert (checks[f"model_{name}"]["verdict"], name) == (verdict, name), checks[f"model_{name}"]
        assert reason in checks[f"model_{name}"]["reason"]


def test_a_model_that_is_cut_short_is_refused_before_any_upload(scenario, tmp_path):
    settings = models.with_operator(tmp_path, "TANH")
    settings["file"].write_bytes(settings["file"].read_bytes()[:200])
    done = scenario.play("site", crossfleet_models={"cut": settings}, crossfleet_output_dir=tmp_path / "out")
    assert (done.returncode != 0, "cut short" in " ".join(done.stdout.split())) == (True, True), done.stdout
    assert not (tmp_path / "out/dist").exists()


def test_an_app_takes_its_models_along(scenario, host, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/CMakeLists.txt").write_text("project(app C)\nadd_executable(app app.c)\n")
    (tmp_path / "app/app.c").write_text("int main(void) { return 0; }\n")
    variables = {"crossfleet_apps": {"app": {"path": tmp_path / "app", "stack": "onert"}}, "crossfleet_stacks": "app"}
    board = scenario.site(
        tmp_path / "out", crossfleet_models={"mine": models.with_operator(tmp_path, "TANH")}, **variables
    )["pi5"]
    assert {name: check["verdict"] for name, check in models.model_checks(board, "app").items()} == {
        "model_mine": "passed"
    }
    assert host.file(f"{host.user().home}/crossfleet/app/current/models/mine/model.tflite").exists


def test_a_model_is_checked_in_apps_that_name_no_stack(scenario, tmp_path):
    write(tmp_path, {"script/main": "#!/bin/sh\n", "data/labels.txt": "cat"})
    apps = {name: {"path": tmp_path / name, "build": "none"} for name in ("script", "data")}
    for operator, verdict in (("TANH", "passed"), ("LOGISTIC", "failed")):
        model = models.with_operator(tmp_path / operator, operator) | {"stacks": list(apps), "runtime": "onert"}
        variables = {"crossfleet_apps": apps, "crossfleet_stacks": list(apps), "crossfleet_models": {"mine": model}}
        stacks = scenario.site(tmp_path / "out", **variables)["pi5"]["stacks"]
        assert [stacks[name]["checks"]["model_mine"]["verdict"] for name in apps] == [verdict] * 2
