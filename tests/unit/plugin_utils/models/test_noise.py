"""The limits that a quantized model gets by default."""

import dataclasses
import json
import sys

import numpy as np
import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import cases, noise
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models.interpreter_process import difference
from support import plans


@dataclasses.dataclass
class Measured:
    """A model whose outputs are single numbers."""

    right: list
    damaged: dict

    def run_with_each_kernel_set(self, inputs):
        return [np.array(answer) for answer in self.right]

    def run_with_zeroed_layers(self, inputs, answers):
        return {
            layer: np.array([[list(map(difference, np.array(got), answer)) for answer in answers]])
            for layer, got in self.damaged.items()
        }


def limits(right, damaged, expected=None, exact=()):
    meters = {0: noise.NoiseMeter(0, 3, 0)}
    return noise.measure(Measured(right, damaged), [], np.array(expected or right[0]), meters, exact)


def test_twice_the_kernels_noise_is_allowed_where_a_zeroed_layer_gives_much_more():
    assert limits([[1000], [1045]], {"a": [400], "b": [0]}) == noise.Limits({0: 0.1}, {0: 0.1}, [])


def test_at_most_half_of_a_zeroed_layers_noise_is_allowed_and_then_each_kernels_answer_is_right():
    found = limits([[1000], [1190]], {"a": [830], "b": [0]})
    assert (found.allowed, found.rounding, found.hidden_layer) == ({0: 0.08}, {0: 0.4}, "")
    assert [answer.tolist() for answer in found.alternatives] == [[1000], [1190]]


def test_the_answers_of_a_file_that_does_not_give_the_users_outputs_are_not_right():
    assert limits([[1000], [1190]], {"a": [830]}, expected=[1500]).alternatives == []


def test_a_layer_that_does_not_show_is_named_unless_another_output_shows_it():
    right = [[1000, 7]]
    assert limits(right, {"a": [0, 7], "b": [1002, 7]}).hidden_layer == "b"
    assert limits(right, {"a": [0, 7], "b": [1002, 8]}, exact=[1]).hidden_layer == ""


@pytest.fixture
def load(tmp_path):
    def run(weights, **settings):
        described = {
            "type": "uint8",
            "inputs": {"x": {"shape": [1, 16]}},
            "constants": {"w": {"shape": [8, 16], "range": [-weights, weights]}},
            "operations": {"y": {"op": "fully_connected", "inputs": ["x", "w"], "range": [-4, 4]}},
            "outputs": ["y"],
        }
        (tmp_path / "m.yml").write_text(json.dumps(described))
        return cases.load("m", plans.variables(models={"m": {"file": tmp_path / "m.yml", **settings}}).models["m"])

    return run


def test_a_model_whose_outputs_hide_a_layer_is_not_left_to_the_default_judge(load):
    plain, hidden = load(1), load(0.001)
    assert (plain.outputs[0].blind, plain.outputs[0].noise, plain.note) == (0, 0.06, "")
    assert hidden.outputs[0].argument.endswith(":blind=1")
    assert "A fault in layer 1 ('y') would not show" in hidden.note
    assert load(0.001, top_k=2).outputs[0].argument == "uint8:inf:0.0:top_k=2:row=8"


def test_no_noise_is_allowed_if_the_controller_cannot_run_the_model(load, tmp_path, monkeypatch):
    np.save(tmp_path / "x", np.zeros((1, 16), "u1"))
    np.save(tmp_path / "y", np.zeros((1, 8), "u1"))
    monkeypatch.setitem(sys.modules, "ai_edge_litert", None)
    [output] = load(1, inputs=tmp_path / "x.npy", outputs=tmp_path / "y.npy").outputs
    assert (output.noise, output.rounding) == (0, 0.75)
