"""The runner's judges, compiled for this machine with a runtime whose outputs are its inputs."""

import json
import subprocess

import numpy as np
import pytest
from ai_edge_litert.interpreter import OpResolverType
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import arrays, folders, interpreter_process, reader
from support import models, plans, playbooks

SOURCE = playbooks.ROOT / "recipes/model_runner/files"
ECHO = """
#include "armnn_profile.hpp"
#include "runtime.hpp"
struct Echo : Session {
    const Job& job;
    Echo(const Job& job) : job(job) {}
    void run() override {}
    Tensors outputs() const override { return job.inputs; }
    std::string backend() const override { return backendInProfile(job.backend, operators(job.folder)); }
    bool isHalf() const override { return job.backend == "half"; }
};
std::unique_ptr<Session> open(const Job& job) { return std::make_unique<Echo>(job); }
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("runner") / "runner"
    whole = "".join(f'#include "{name}.cpp"\n' for name in ("main", "compare", "folder")) + ECHO
    subprocess.run(["g++", "-std=c++17", "-xc++", f"-I{SOURCE}", "-", "-o", path], input=whole.encode(), check=True)
    return path


@pytest.fixture
def judge(program, tmp_path):
    def run(got, expected, text, profile="-"):
        dtype = text.partition(":")[0].replace("string", "U")
        for name, values in (("input0", got), ("expected0", expected)):
            (tmp_path / name).write_bytes(arrays.raw(np.array(values, dtype)))
        return json.loads(subprocess.check_output([program, profile, tmp_path, "1", text]).partition(b": ")[2])

    return run


@pytest.mark.parametrize(
    ("got", "expected", "text", "faults"),
    [
        ([104, 0], [100, 0], "int8:3:0", {"wrong": 1}),
        ([104, 0], [100, 0], "int8:3:0:noise=0.13", {}),
        ([-104, -128], [-108, -128], "int8:3:0:zero=-128:noise=0.13", {"wrong": 1}),
        ([0, 0], [100, 50], "int8:3:0:noise=0.75", {"wrong": 2}),
        ([110, 0], [100, 0], "int8:3:0:noise=0.05:rounding=0.2", {"undecided": 1}),
        ([125, 0], [100, 0], "int8:3:0:noise=0.05:rounding=0.2", {"wrong": 1}),
        ([100, 0], [100, 0], "int8:3:0:noise=0.05:rounding=0.2:blind=1", {"undecided": 1}),
        ([2, 4], [1, 2], "float32:inf:0:cosine=0.999", {}),
        ([0, 0], [1, 2], "float32:inf:0:cosine=0.1", {"unlike": 1}),
        ([np.nan, 2], [1, 2], "float32:inf:0:cosine=0.1", {"not_finite": 1}),
        ([[1, 2, 0], [0, 1, 2]], [[2, 1, 0], [2, 1, 0]], "float32:inf:0:top_k=2:row=3", {"misranked": 1}),
        ([0, 0, 0], [0, 0, 9], "uint8:inf:0:top_k=2:row=3", {"misranked": 1}),
        (["cat", ""], ["cat", "dog"], "string:0:0", {"wrong": 1}),
        ([True, False], [True, False], "bool:0:0", {}),
        ([2**60], [2**60 + 1], "int64:0:0", {"wrong": 1}),
    ],
)
def test_judges(judge, got, expected, text, faults):
    found = judge(got, expected, text)
    assert faults_in(found) == faults


def test_only_a_backend_that_computes_in_half_precision_is_allowed_its_noise(judge):
    text = "float32:0.0001:0.001:noise=0.0003:half_noise=0.05:half_rounding=0.3"
    runs = [(101, "-"), (101, "half"), (110, "half"), (140, "half")]
    verdicts = [faults_in(judge([got], [100], text, backend)) for got, backend in runs]
    assert verdicts == [{"wrong": 1}, {}, {"undecided": 1}, {"wrong": 1}]


def faults_in(found):
    return {
        name: found[name] for name in ("wrong", "not_finite", "misranked", "unlike", "undecided") if found.get(name)
    }


def test_an_answer_may_match_an_alternative(judge, tmp_path):
    for number, value in enumerate((50, 110)):
        (tmp_path / f"alternative{number}_0").write_bytes(bytes([value]))
    verdicts = [faults_in(judge([got], [100], "int8:3:0:rounding=0.2")) for got in (100, 110, 118, 10)]
    assert verdicts == [{}, {}, {"undecided": 1}, {"wrong": 1}]


def test_a_quantized_chance_is_of_class_1_above_one_half(program, tmp_path):
    files = {"tensors": b"input int8 1\noutput int8 1\n", "expected0": b"\0", "threshold": b"0.0"}
    files |= {"input0": np.array([-128, -5, 5, 127], "i1").tobytes(), "labels": np.array([0, 0, 1, 1], "<i4").tobytes()}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    line = subprocess.check_output([program, "-", tmp_path, "0", f"--dataset={tmp_path}"])
    assert json.loads(line.partition(b": ")[2]) == {"right": 4, "samples": 4}


@pytest.mark.long
@pytest.mark.parametrize("inputs", ["photograph", "default"])
@pytest.mark.parametrize("name", models.QUANTIZED)
def test_a_board_that_loses_any_one_layer_of_a_real_model_does_not_pass(program, tmp_path, name, inputs):
    """LiteRT's kernels stand in for the board's."""
    given = models.quantized(tmp_path, name)
    settings = given if inputs == "photograph" else {"file": given["file"]}
    folder = folders.users_model(tmp_path, "m", plans.variables(models={"m": settings}).models["m"])
    good = given["file"].read_bytes()
    [tensor] = reader.read(good).inputs
    image = np.fromfile(folder.path / "input0", tensor.dtype).reshape(tensor.shape)

    def passes(model, kernels):
        for number, output in enumerate(interpreter_process.run_litert(model, [image], kernels)):
            (folder.path / f"input{number}").write_bytes(arrays.raw(output))
        line = subprocess.check_output([program, "-", folder.path, "1", *folder.runs[0].tolerances])
        return not faults_in(json.loads(line.partition(b": ")[2]))

    for kernels in (OpResolverType.AUTO, OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES):
        assert passes(good, kernels)
        layers = enumerate(models.layer_weights(good))
        assert [number for number, each in layers if passes(good.replace(each, bytes(len(each))), kernels)] == []


@pytest.mark.parametrize("value", [1.5, -65504, 6e-8, 3e-5])
def test_half_floats(judge, value):
    assert judge([value], [0], "float16:0:0")["largest_error"] == pytest.approx(abs(float(np.float16(value))), 1e-5)


@pytest.mark.parametrize(
    ("profile", "operator", "backend"),
    [("NeonAdditionWorkload", "ADD", "neon"), ("", "ADD", "an unknown backend"), ("", "RESHAPE", "none")],
)
def test_an_empty_profile_is_not_taken_for_the_backend_that_was_asked_for(judge, tmp_path, profile, operator, backend):
    (tmp_path / "operators").write_text(f"0 {operator}\n")
    assert judge([1], [1], "int8:0:0", profile)["backend"] == backend
