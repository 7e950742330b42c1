"""The Python camera app, with a trained model and a photograph."""

from pathlib import Path

import numpy as np
import sklearn.datasets
from ai_edge_litert.interpreter import Interpreter
from PIL import Image, ImageOps
from support import playbooks, real_models

testinfra_hosts = ["ansible://vm32", "ansible://vm64"]

FLOWER = Path(sklearn.datasets.__file__).with_name("images") / "flower.jpg"


def computed_here():
    """By the controller's LiteRT."""
    model = Interpreter(str(real_models.mobilenet_v2()))
    pixels = np.asarray(ImageOps.fit(Image.open(FLOWER), (224, 224))) / 255
    image = (pixels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return model.get_signature_runner()(image=np.float32([image]))["logits"].argmax()


def test_it_goes_live_as_a_service_and_has_the_controllers_answer(vm, tmp_path):
    answer = f"The picture shows class {computed_here()}."
    arguments = ["mobilenet_v2.tflite", "--picture", "flower.jpg"]
    app = {
        "path": playbooks.ROOT / "examples/python_camera",
        "files": [real_models.mobilenet_v2(), FLOWER],
        "checks": {"run": " ".join(["camera", *arguments]), "expect": answer},
        "service": {"arguments": [*arguments, "--every", "600"], "watch": 3},
    }
    variables = {"crossfleet_apps": {"camera": app}, "crossfleet_stacks": "camera"}
    vm.play("site", crossfleet_output_dir=tmp_path / "out", **variables)
    vm.wait_for(f"journalctl --identifier camera | grep -F '{answer}'")
    vm.play("status", crossfleet_output_dir=tmp_path / "out", **variables)  # it has written nothing into its release
    vm.run("systemctl --user disable --now crossfleet-camera")
