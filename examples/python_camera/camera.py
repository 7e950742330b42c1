"""Says what a picture shows, by an ImageNet classifier in TF Lite's format, such as MobileNetV2."""

from __future__ import annotations

import argparse
import io
import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from tflite_runtime.interpreter import Interpreter

FILES = Path(os.environ.get("CROSSFLEET_RELEASE", "."), "files")
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])  # of ImageNet's pictures


def take_picture(name: str) -> Image.Image:
    if name:
        return Image.open(FILES / name)
    command = ["rpicam-jpeg", "--nopreview", "--immediate", "--output", "-"]
    return Image.open(io.BytesIO(subprocess.check_output(command)))


def classify(model: Interpreter, picture: Image.Image) -> int:
    [given], [answer] = model.get_input_details(), model.get_output_details()
    _, height, width, _ = given["shape"]
    pixels = np.asarray(ImageOps.fit(picture.convert("RGB"), (width, height))) / 255
    model.set_tensor(given["index"], ((pixels - MEAN) / DEVIATION)[None].astype(np.float32))
    model.invoke()
    return int(model.get_tensor(answer["index"]).argmax())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="one of the app's files")
    parser.add_argument("--picture", default="", help="one of the app's files, in place of the camera")
    parser.add_argument("--every", type=float, help="go on for ever, with this many seconds between pictures")
    arguments = parser.parse_args()
    model = Interpreter(str(FILES / arguments.model))
    model.allocate_tensors()
    while True:
        print(f"The picture shows class {classify(model, take_picture(arguments.picture))}.")
        if arguments.every is None:
            return
        time.sleep(arguments.every)


if __name__ == "__main__":
    main()
