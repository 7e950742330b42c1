"""Strings, dynamic shapes, signatures, ONNX files and datasets, as the controller reads them."""

import io
import random
import sys
import tarfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import arrays, cases, folders
from support import plans, tflite_files

ADDER = """<ir_version: 8, opset_import: ["" : 13]> g (float[N, 2] x) => (float[N, 2] y) { y = Add(x, w) }"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def settings(file, **more):
    return plans.variables(models={"mine": {"file": file, **more}}).models["mine"]


def load(data, inputs=None, **more):
    file = data if isinstance(data, str) else "model.tflite"
    if not isinstance(data, str):
        Path(file).write_bytes(data)
    np.savez("inputs", **inputs or {})
    return cases.load("mine", settings(file, inputs=inputs and "inputs.npz", **more))


def save_adder(weight=10):
    model = onnx.parser.parse_model(ADDER)
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.full(2, weight, "f4"), "w"))
    Path("weights.bin").unlink(missing_ok=True)
    onnx.save(model, "model.onnx", save_as_external_data=True, location="weights.bin", size_threshold=0)


def test_strings_flags_and_wide_integers():
    given = {"words": ["dög", "", "cat"], "picks": np.array([2, 0], "i8"), "sought": [b"cat"]}
    case = load(tflite_files.labeller(), given)
    assert case.expected == [np.array([2, 16, 19, 23], "<i4").tobytes() + "catdög".encode(), b"\1\0"]
    assert case.layouts == "input string 3\ninput int64 2\ninput string 1\noutput string 2\noutput bool 2\n"


def test_only_a_dynamic_axis_may_have_another_size():
    case = load(tflite_files.two_signatures(), {"image": np.zeros((1, 4, 5, 3), "f4")}, signature="squash")
    assert case.expected == [np.full(60, 0.5, "<f4").tobytes()]
    with pytest.raises(CrossfleetError, match=r"'squash_x:0' is float32 \[1, any, any, 3\]"):
        load(tflite_files.two_signatures(), {"image": np.zeros((1, 4, 5, 2), "f4")}, signature="squash")


def test_a_signature_is_chosen_by_name_and_none_is_left_out_unasked():
    with pytest.raises(CrossfleetError, match=r"the signatures squash, double, .*Add `signature: squash`"):
        load(tflite_files.two_signatures())
    case = load(tflite_files.two_signatures(), {"pair": np.array([1, 2], "f4")}, signature=" double")
    assert (case.signature, case.note, case.expected) == ("double", "", [np.array([2, 4], "<f4").tobytes()])
    with pytest.raises(CrossfleetError, match="nearest known one is 'double'"):
        load(tflite_files.two_signatures(), signature="doubel")


def test_another_judge_replaces_the_tolerance_unless_that_is_given_too():
    model = tflite_files.linear(np.eye(4), np.zeros(4))
    assert load(model, top_k=2).outputs[0].argument == "float32:inf:0.001:top_k=2:row=4"
    assert load(model, min_cosine=0.9, absolute_tolerance=1).outputs[0].argument == "float32:1.0:0.001:cosine=0.9"


def test_external_data_is_taken_in_through_a_link_and_watched():
    def answer():
        folder = folders.users_model(Path("out"), "mine", settings("model.onnx", inputs="x.npy")).path
        assert onnx.load(folder / "model.onnx").graph.initializer[0].raw_data
        return np.frombuffer((folder / "expected0").read_bytes(), "<f4").tolist()

    np.save("x", np.ones((3, 2), "f4"))
    save_adder()
    Path("weights.bin").rename("blob")
    Path("weights.bin").symlink_to("blob")
    assert answer() == [11] * 6
    Path("blob").write_bytes(np.full(2, 20, "<f4").tobytes())
    assert answer() == [21] * 6


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda: Path("weights.bin").unlink(), "its external data weights.bin: it cannot be read"),
        (lambda: Path("weights.bin").write_bytes(b"1"), "its external data weights.bin: it is cut short"),
        (
            lambda: Path("model.onnx").write_text("version https://git-lfs"),
            "not an ONNX model: it starts with b'version",
        ),
        (
            lambda: Path("model.onnx").write_bytes(Path("model.onnx").read_bytes().replace(b"weights", b"../eght")),
            "not in the model's folder",
        ),
    ],
)
def test_a_bad_onnx_file(harm, message):
    save_adder()
    harm()
    with pytest.raises(CrossfleetError, match=message):
        load("model.onnx")


def test_damage_to_an_onnx_file_gives_a_case_or_a_message():
    save_adder()
    np.save("y", np.ones((1, 2), "f4"))
    chance, whole, refused = random.Random(0), Path("model.onnx").read_bytes(), 0
    for trial in range(300):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        Path("model.onnx").write_bytes(data if trial % 4 else whole[: chance.randrange(len(data))])
        try:
            load("model.onnx", {"x": np.ones((1, 2), "f4")}, outputs="y.npy")
            assert trial % 4
        except CrossfleetError:
            refused += 1
    assert refused > 75


def test_onnx_is_an_optional_install(monkeypatch):
    save_adder()
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(CrossfleetError, match="pip install onnx onnxruntime"):
        load("model.onnx")


def with_dataset(inputs, labels):
    np.save("x", np.asarray(inputs, "f4"))
    np.save("labels", labels)
    return load(tflite_files.linear(np.eye(3), np.zeros(3)), dataset={"inputs": "x.npy", "labels": "labels.npy"})


def test_a_dataset_is_the_same_however_it_is_saved():
    clean = with_dataset(np.eye(3), [0, 1, 1]).dataset
    assert with_dataset(np.eye(3)[:, None], [[0.0], [1.0], [1.0]]).dataset == clean
    with tarfile.open(fileobj=io.BytesIO(clean)) as tar:
        assert tar.extractfile("labels").read() == arrays.raw(np.array([0, 1, 1], "i4"))
        assert tar.extractfile("tensors").read() == b"input float32 1 3\noutput float32 1 3\n"


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([1, 2, 3], "3 is no class of the model's, which are 0 to 2"),
        ([0, 1], "there are 2 labels"),
        (["cat", "dog", "dog"], "Give the number of each sample's class"),
        (np.eye(3), "Give the number of each sample's class"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(CrossfleetError, match=f"dataset: .*{message}"):
        with_dataset(np.eye(3), labels)
