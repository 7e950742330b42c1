"""The models on which the runtimes are compared, and the table that compares them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from support import real_models

TITLES = {
    "mobilenet": "MobileNetV2",
    "resnet": "ResNet-18",
    "faces": "face detection",
    "hands": "hand landmarks",
    "mobilenet_int8": "MobileNetV2, int8",
    "hands_int8": "hand landmarks, int8",
}
_ONNX = "_onnx"

Cells = Mapping[tuple[str, ...], Mapping[str, str]]  # by the row's first cells, and then by the model's name


def models() -> dict[str, Path]:
    """An ONNX model has the layers and weights of the .tflite file of its name."""
    both = {
        "mobilenet": real_models.mobilenet_v2(),
        "resnet": real_models.resnet18(),
        "faces": real_models.mediapipe("face_detection_short_range"),
    }
    hands = real_models.mediapipe("hand_landmark_lite")
    return {
        **both,
        **{name + _ONNX: real_models.as_onnx(path) for name, path in both.items()},
        "hands": hands,
        "mobilenet_int8": real_models.quantized(both["mobilenet"]),
        "hands_int8": real_models.quantized(hands),
    }


def markdown(headings: Sequence[str], cells: Cells) -> str:
    rows = [[*headings, *TITLES.values()]]
    for first, by_model in cells.items():
        rows.append([*first, *(by_model.get(name) or by_model.get(name + _ONNX, "") for name in TITLES)])
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:], ""])
