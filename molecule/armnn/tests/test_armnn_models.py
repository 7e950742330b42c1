from support import models, real_models


def test_a_trained_model_passes_and_operators_that_arm_nn_lacks_are_named(scenario, tmp_path):
    given = {name.lower(): models.with_operator(tmp_path / name, name) for name in ("SIGN", "Mine", "CEIL")}
    given["hand"] = models.trained(tmp_path)
    board = scenario.site(tmp_path / "out", "--limit=pi4", crossfleet_models=given)["pi4"]
    runs = {
        (run["name"], run["backend"]): (run["verdict"], run["reason"])
        for name, check in models.model_checks(board, "armnn").items()
        if name != "models"
        for run in check["models"]
    }
    assert board["status"] == "failed"
    assert runs["hand", "neon"] == runs["hand", "reference"] == ("passed", "")
    assert runs["sign", "neon"] == ("unsupported", "The backend lacks SIGN")
    assert runs["mine", "reference"] == ("unsupported", "The backend lacks Mine")
    assert runs["ceil", "neon"] == ("unsupported", "The backend lacks ElementwiseUnary")


def test_real_vision_models_pass_on_neon_on_both_targets(scenario, tmp_path):
    files = {"mobilenet": real_models.mobilenet_v2(), "faces": real_models.mediapipe("face_detection_short_range")}
    given = {name: {"file": path, "backends": "neon", "runs": 1} for name, path in files.items()}
    for board in scenario.site(tmp_path / "out", "--limit=pi4,pi5", crossfleet_models=given).values():
        checks = models.model_checks(board, "armnn")
        assert [checks[f"model_{name}"]["verdict"] for name in files] == ["passed", "passed"], board["reason"]
