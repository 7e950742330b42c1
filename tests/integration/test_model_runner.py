"""The runner's judges, compiled for this machine with a runtime whose outputs are its inputs."""

import json
import subprocess

import numpy as np
import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import arrays
from support import playbooks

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
    assert {name: found[name] for name in ("wrong", "not_finite", "misranked", "unlike") if found[name]} == faults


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
