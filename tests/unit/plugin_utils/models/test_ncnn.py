"""ncnn's own files, and ONNX models that are converted for it with the real pnnx."""

import importlib.util

import numpy as np
import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import cases, conversion, folders
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models.ncnn_format import NcnnFile
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support import ncnn_files, onnx_files, plans

WEIGHTS = np.array([[3, 2], [-1, 0]])
IMAGE = "(float[1,2,5,5] x) => (float[a,b,c,d] y)"


def settings_of(file, **more):
    return plans.variables(models={"m": {"file": str(file), **more}}).models["m"]


def load(file, **more):
    return cases.load("m", settings_of(file, **more), convert=file.suffix == ".onnx")


def saved(path, values, dtype="float32"):
    np.save(path, np.asarray(values, dtype))
    return str(path)


@pytest.fixture
def product(tmp_path):
    return ncnn_files.linear(tmp_path / "m.ncnn.param", WEIGHTS, [0, 0])


def test_ncnn_computes_the_outputs(product, tmp_path):
    case = load(product, inputs=saved(tmp_path / "x.npy", [3, 5]))
    assert np.frombuffer(case.expected[0], "f").tolist() == [19, -3]
    assert case.files_beside["blobs"] == b"input x -1\noutput scores -1\n"
    assert case.parts == [tmp_path / "m.ncnn.bin"]


def test_a_param_file_that_windows_has_saved_gives_the_same_files(product):
    clean = load(product)
    product.write_bytes(b"\xef\xbb\xbf" + product.read_bytes().replace(b"\n", b" \r\n\r\n").replace(b" ", b"\t "))
    assert load(product) == clean


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.with_suffix(".bin").unlink(), "its weights, m.ncnn.bin: it cannot be read"),
        (lambda path: path.with_suffix(".bin").write_bytes(bytes(8)), "ncnn cannot load it"),
        (lambda path: path.write_text("\n".join(path.read_text().splitlines()[:-1])), "may be cut short"),
        (lambda path: path.write_text("<html>"), "whose first line is 7767517"),
        (lambda path: path.write_text(path.read_text().replace(" 0=2\n", "\n")), "Give the model `inputs`"),
    ],
)
def test_a_damaged_model_is_refused(product, damage, message):
    damage(product)
    with pytest.raises(CrossfleetError, match=message):
        load(product)


@seed(30)
@settings(max_examples=300, deadline=None, database=None)
@given(st.data())
def test_any_edit_of_a_param_file_is_read_or_refused(data):
    words = ["7767517", "\n", "2", "2", "\n", "Input", "x", "0", "1", "x", "0=2", "\n"]
    words += ["InnerProduct", "y", "1", "1", "x", "y", "0=2", "2=4", "8=2"]
    strange = st.sampled_from(["", "\n", "-1", "9999999999", "2=", "0=9999999999", "²", "2=x", "Input"])
    for _ in range(3):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(strange)
    try:
        model = NcnnFile(" ".join(words).encode(), ncnn_files.INT8 + bytes(range(8)))
    except CrossfleetError:
        return
    assert model.inputs
    assert model.outputs


@pytest.mark.parametrize(("shape", "axis"), [((3, 4, 4), -1), ((1, 3, 4, 4), 0), ((1, 1, 3, 4, 4), 0), ((1, 4), -1)])
def test_only_an_array_of_four_or_five_axes_has_a_batch(tmp_path, shape, axis):
    path = ncnn_files.written(tmp_path / "m.param", ["Input x 0 1 x", "ReLU y 1 1 x y"])
    case = load(path, inputs=saved(tmp_path / "x.npy", np.ones(shape)))
    assert case.files_beside["blobs"].startswith(f"input x {axis}\n".encode())
    with pytest.raises(CrossfleetError, match="Save one sample"):
        load(path, inputs=saved(tmp_path / "x.npy", np.ones((2, 3, 4, 4))))


def test_an_int8_model_is_allowed_less_noise_than_the_loss_of_a_layer_gives(tmp_path):
    right = load(ncnn_files.int8_convolutions(tmp_path / "right.param"))
    damaged = load(ncnn_files.int8_convolutions(tmp_path / "damaged.param", zeroed=0))
    expected, got = (np.frombuffer(case.expected[0], "f") for case in (right, damaged))
    assert 0 < right.outputs[0].noise < np.linalg.norm(got - expected) / np.linalg.norm(expected) / 2
    assert right.outputs[0].half_noise == 0


def test_a_converted_model_keeps_the_originals_answers_and_their_order(tmp_path):
    graph = "(float[1,2] x, float[2,3] z) => (float[2,3] b, float[1,2] a) { a = Gemm<transB=1>(x, w) b = Relu(z) }"
    path = onnx_files.written(tmp_path / "m.onnx", graph, w=np.float32(WEIGHTS))
    original, converted = cases.load("m", settings_of(path)), load(path)
    assert (converted.inputs, converted.expected) == (original.inputs, original.expected)
    assert converted.outputs == original.outputs
    assert converted.files_beside["blobs"].endswith(b"output out0 -1\noutput out1 -1\n")


def test_a_pad_with_no_mode_is_converted_and_a_dynamic_size_is_noted(tmp_path):
    graph = "(float[1,2,h,w] x) => (float[a,b,c,d] y) { y = Pad(x, edges) }"
    path = onnx_files.written(tmp_path / "m.onnx", graph, edges=np.array([0, 0, 1, 1, 0, 0, 1, 1]))
    case = load(path, inputs=saved(tmp_path / "x.npy", np.ones((1, 2, 4, 6))))
    assert "is converted for inputs of [1, 2, 4, 6]" in case.note


@pytest.mark.parametrize("judge", [{}, {"min_cosine": 0.1}, {"top_k": 9}, {"inputs": "zeros.npy"}])
def test_a_conversion_that_changes_the_answers_is_stopped(tmp_path, monkeypatch, judge):
    monkeypatch.chdir(tmp_path)
    saved("zeros.npy", np.zeros((1, 2, 5, 5)))
    with pytest.raises(CrossfleetError, match=r"would change its answers, by up to 0\.\d+ in 'y'.*onnxruntime"):
        load(onnx_files.misread_by_pnnx(tmp_path / "m.onnx"), **judge)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (IMAGE + '{ y = Conv<auto_pad="SAME_LOWER">(x, w) }', "pnnx has not translated its Conv"),
        ("(float[2,2,5,5] x) => (float[a,b,c,d] y) { y = Conv(x, w) }", "is a batch of 2"),
        ("(float[1,8] x) => (int64[1,1] y) { y = ArgMax<axis=1>(x) }", "'y' is int64"),
    ],
)
def test_what_cannot_be_converted_is_named(tmp_path, graph, message):
    with pytest.raises(CrossfleetError, match=message):
        load(onnx_files.written(tmp_path / "m.onnx", graph, w=np.ones((2, 2, 2, 2), "f")))


def test_without_pnnx_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "pnnx" else find(name))
    with pytest.raises(CrossfleetError, match="pip install --no-deps pnnx ncnn"):
        load(onnx_files.written(tmp_path / "m.onnx", IMAGE + "{ y = Relu(x) }"))


def test_both_forms_of_a_model_are_kept_under_its_name(tmp_path, monkeypatch):
    model = settings_of(onnx_files.written(tmp_path / "m.onnx", IMAGE + "{ y = Relu(x) }"))
    kept = [folders.users_model(tmp_path / "out", "m", model, wanted) for wanted in ("onnx", "ncnn")]
    assert [sorted(path.name for path in each.path.glob("model.*")) for each in kept] == [
        ["model.onnx"],
        ["model.bin", "model.param"],
    ]
    assert {(each.path.name, each.runs[0].folder) for each in kept} == {("m", "models/m")}
    monkeypatch.setattr(conversion, "to_ncnn", None)
    assert folders.users_model(tmp_path / "out", "m", model, "ncnn") == kept[1]


def test_new_weights_beside_the_same_param_file_are_noticed(product, tmp_path):
    def expected():
        return (folders.users_model(tmp_path / "out", "m", settings_of(product)).path / "expected0").read_bytes()

    before = expected()
    ncnn_files.linear(product, WEIGHTS * 2, [0, 0])
    assert expected() != before


POOLING = ["Input x 0 1 x 0=8 1=8 2=3", "Pooling y 1 1 x y 0=1 4=1"]


def test_an_image_with_its_channels_last_is_refused(tmp_path):
    path = ncnn_files.written(tmp_path / "m.param", POOLING)
    assert load(path, inputs=saved(tmp_path / "x.npy", np.ones((1, 3, 16, 16)))).expected
    with pytest.raises(CrossfleetError, match="with the channels first"):
        load(path, inputs=saved(tmp_path / "x.npy", np.ones((1, 8, 8, 3))))


@pytest.mark.parametrize("inputs", [(3, 8, 8), (1, 3, 8, 8)])
def test_a_datasets_samples_get_the_shape_of_the_inputs(tmp_path, inputs):
    def dataset(*shape):
        files = {
            "inputs": saved(tmp_path / "all.npy", np.ones(shape)),
            "labels": saved(tmp_path / "l.npy", [0, 1], "i"),
        }
        path = ncnn_files.written(tmp_path / "m.param", POOLING)
        return load(path, inputs=saved(tmp_path / "x.npy", np.ones(inputs)), dataset=files).dataset

    assert dataset(2, 3, 8, 8) == dataset(2, 1, 3, 8, 8)
    with pytest.raises(CrossfleetError, match="Stack one input for each label"):
        dataset(2, 8, 8, 3)


def test_indexes_are_integers_also_behind_a_split():
    param = b"7767517\n4 5\nInput x 0 1 x 0=4\nSplit s 1 2 x a b\nEmbed e 1 1 a y\nEmbed f 1 1 b z\n"
    assert NcnnFile(param, b"").inputs[0].dtype == "int32"


def test_a_conversion_is_not_trusted_on_an_output_that_never_changes(tmp_path):
    path = onnx_files.written(tmp_path / "m.onnx", IMAGE + "{ s = Sub(x, five) y = Relu(s) }", five=np.float32(5))
    with pytest.raises(CrossfleetError, match="is 0 throughout"):
        load(path)
