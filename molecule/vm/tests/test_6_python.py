"""The Python camera app, with a trained model and a photograph."""

from pathlib import Path

import sklearn.datasets
from support import playbooks, real_models

testinfra_hosts = ["ansible://vm32", "ansible://vm64"]

FLOWER = Path(sklearn.datasets.__file__).with_name("images") / "flower.jpg"
DAISY = "The picture shows class 985."


def test_it_goes_live_as_a_service_and_names_the_flower(vm, tmp_path):
    arguments = ["mobilenet_v2.tflite", "--picture", "flower.jpg"]
    app = {
        "path": playbooks.ROOT / "examples/python_camera",
        "files": [real_models.mobilenet_v2(), FLOWER],
        "checks": {"run": " ".join(["camera", *arguments]), "expect": DAISY},
        "service": {"arguments": [*arguments, "--every", "600"], "watch": 3},
    }
    variables = {"crossfleet_apps": {"camera": app}, "crossfleet_stacks": "camera"}
    vm.play("site", crossfleet_output_dir=tmp_path / "out", **variables)
    vm.wait_for(f"journalctl --user-unit crossfleet-camera | grep -F '{DAISY}'")
    vm.play("status", crossfleet_output_dir=tmp_path / "out", **variables)  # it has written nothing into its release
    vm.run("systemctl --user disable --now crossfleet-camera")
