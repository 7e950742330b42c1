import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import read_manifest
from support import models, playbooks

TFLITE = {"crossfleet_stacks": "tflite"}


@pytest.mark.parametrize("name", ["pi3", "pi4", "tk1", "pi5"])
def test_tflite_multiplies_and_passes_the_pack(scenario, name):
    checks = scenario.report()[name]["stacks"]["tflite"]["checks"]
    assert checks["run_sample"]["verdict"] == "passed"
    assert [run["verdict"] for run in checks["models"]["models"] if run["backend"] == "cpu"] == ["passed"] * 20


@pytest.mark.parametrize("name", ["pi3", "tk1", "pi5"])
def test_tensorflow_prints_19_and_minus_3(scenario, name):
    done = scenario.play(
        "run",
        f"--limit={name}",
        crossfleet_stacks="tensorflow",
        crossfleet_command='crossfleet-run "$CROSSFLEET_RELEASE/bin/product"',
    )
    assert f"{name}: The product is 19 and -3." in done.stdout


def test_a_users_own_libraries_serve_if_they_are_for_the_target(scenario, tmp_path):
    members = [f"tensorflow-dist/{name}" for name in ("include", "lib")]
    subprocess.run(["tar", "-xf", scenario.output / "dist/tensorflow-arm64.tar.gz", *members], cwd=tmp_path, check=True)
    variables = {"crossfleet_stacks": "tensorflow", "crossfleet_output_dir": tmp_path / "out"}
    variables["crossfleet_sources"] = {"tensorflow": {"path": tmp_path / "tensorflow-dist"}}
    done = scenario.play("build", "--limit=pi5,tk1", **variables)
    assert "lib/libtensorflow_cc.so is not built for armhf" in " ".join(done.stdout.split())
    done = scenario.play("build", "--limit=pi5", **variables)
    assert done.returncode == 0, done.stdout
    ours, theirs = (read_manifest(out / "dist/tensorflow-arm64.json") for out in (scenario.output, tmp_path / "out"))
    assert theirs.files["bin/product"] == ours.files["bin/product"]


def test_a_trained_model_passes_and_with_damaged_weights_stops_at_the_canary(scenario, tmp_path):
    def roll_out(damaged):
        given = {"hand": models.trained(tmp_path, damaged)}
        return scenario.site(tmp_path / "out", crossfleet_models=given, crossfleet_canaries=["pi4"], **TFLITE)

    good = roll_out(damaged=False)
    assert {models.model_checks(board, "tflite")["model_hand"]["verdict"] for board in good.values()} == {"passed"}
    bad = roll_out(damaged=True)
    assert {name: board["status"] for name, board in bad.items()} == dict.fromkeys(good, "not_reached") | {
        "pi4": "failed"
    }
    assert "The tolerance is exceeded" in bad["pi4"]["reason"]
    assert scenario.play("status", crossfleet_output_dir=tmp_path / "status", **TFLITE).returncode == 0
    now = scenario.report(tmp_path / "status")
    assert {n: b["stacks"]["tflite"]["live"] for n, b in now.items()} == {
        n: b["stacks"]["tflite"]["release"] for n, b in good.items()
    }


def test_an_operator_that_tflite_lacks_is_named(scenario, tmp_path):
    given = {"custom": models.with_operator(tmp_path, "Mine")}
    board = scenario.site(tmp_path / "out", "--limit=pi3", crossfleet_models=given)["pi3"]
    assert (board["status"], board["reason"].endswith("lacks Mine")) == ("failed", True), board["reason"]


def test_the_example_is_an_app_too(scenario, tmp_path):
    app = {"path": playbooks.ROOT / "examples/tflite_product", "stack": "tflite"}
    app["checks"] = {"run": "product ~/crossfleet/tflite/current/product.tflite", "expect": "19 and -3"}
    boards = scenario.site(tmp_path, "--limit=tk1", crossfleet_apps={"product": app}, crossfleet_stacks="product")
    assert boards["tk1"]["status"] == "passed"
