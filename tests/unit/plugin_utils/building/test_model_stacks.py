import json

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils import inventory
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import (
    model_stacks,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import interpreter
from support import plans
from support.models import TANH
from support.plans import CATALOG

APPS = {"mine": {"path": ".", "stack": "armnn"}, "plain": {"path": "."}}


@pytest.fixture
def planned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "CMakeLists.txt").touch()
    (tmp_path / "m.yml").write_text(json.dumps(TANH))

    def run(stack, **settings):
        return plans.planned(stack, "arm64", apps=APPS, models={"m": {"file": "m.yml", **settings}})

    return run


@pytest.mark.parametrize(
    ("stack", "settings", "expected"),
    [
        ("armnn", {}, {"models": ["neon", "reference"], "model_m": ["neon", "reference"]}),
        ("armnn", {"backends": "NEON, cpu"}, {"models": ["neon", "reference"], "model_m": ["neon"]}),
        ("tflite", {"stacks": "armnn"}, {"models": ["cpu", "xnnpack"]}),
        ("onert", {"backends": "neon"}, {"models": ["cpu"]}),
        ("mine", {"stacks": "armnn"}, {"model_m": ["neon", "reference"]}),
        ("armnn", {"stacks": "mine"}, {"models": ["neon", "reference"]}),
        ("onnxruntime", {}, {}),
        ("ncnn", {}, {}),
        ("plain", {}, {}),
        ("hello", {}, {}),
    ],
)
def test_a_model_is_checked_where_it_is_wanted_and_can_run(planned, stack, settings, expected):
    checks = [check for check in planned(stack, **settings).checks if check.models]
    assert {check.name: sorted({run.backend for run in check.models}) for check in checks} == expected
    assert all(run.optional == (check.name == "models") for check in checks for run in check.models)


@pytest.mark.parametrize(
    ("stack", "settings", "expected"),
    [
        ("tflite", {}, [("cpu", 0, ""), ("xnnpack", 0, "cpu")]),
        ("tflite", {"backends": "xnnpack", "threads": 2}, [("xnnpack", 2, "")]),
        ("tflite", {"backends": "xnnpack_fp16"}, [("xnnpack_fp16", 0, ""), ("xnnpack", 0, "")]),
        ("armnn", {"threads": [1, 4]}, [("neon", 1, ""), ("neon", 4, ""), ("reference", 0, "")]),
    ],
)
def test_threads_and_what_may_fall_back(planned, stack, settings, expected):
    runs = planned(stack, **settings).checks[-1].models
    assert [(run.backend, run.threads, run.fallback) for run in runs] == expected


def test_the_runtimes_that_a_target_can_have():
    def runtimes(target):
        return model_stacks.runtimes_for(CATALOG, target, {})

    assert [runtimes(each) for each in ("armv6", "armhf")] == [
        ["ncnn", "tflite"],
        ["armnn", "ncnn", "onnxruntime", "tflite"],
    ]
    assert runtimes("arm64") == ["armnn", "ncnn", "onert", "onnxruntime", "tflite"]


def test_a_model_that_no_stack_takes_is_noticed(planned):
    given = plans.variables(models={"m": {"file": "m.yml"}}).models
    assert model_stacks.unchecked([CATALOG.stacks["armnn_classic"]], given) == ["m"]
    assert model_stacks.unchecked([CATALOG.stacks["armnn_classic"], CATALOG.stacks["tflite"]], given) == []


def test_a_changed_model_rebuilds_only_the_models(planned, tmp_path):
    before = {each.entry for each in planned("tflite").libraries}
    (tmp_path / "m.yml").write_text(json.dumps(TANH | {"seed": 2}))
    assert [each.name for each in planned("tflite").libraries if each.entry not in before] == ["tflite_models"]


def test_outputs_are_computed_once_and_again_if_their_files_are_damaged(planned, tmp_path, monkeypatch):
    runs, real = [], interpreter.run
    monkeypatch.setattr(interpreter, "run", lambda *arguments: runs.append(1) or real(*arguments))
    first = planned("tflite")
    assert (planned("tflite"), len(runs)) == (first, 1)
    (tmp_path / "out/models/m/expected0").write_text("damaged")
    assert (planned("tflite"), len(runs)) == (first, 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stacks": "armnn_classic"}, "armnn_classic runs no models. Any app does, and these: armnn, onert, tflite."),
        ({"stacks": "plain", "runtime": "onnxruntime"}, "Unknown runtime 'onnxruntime'"),
        ({"stacks": "tflite", "backends": "neon"}, "Unknown backend 'neon'. The nearest known one is 'xnnpack'"),
    ],
)
def test_a_place_where_no_model_runs_is_refused(planned, settings, message):
    host = {"crossfleet_apps": APPS, "crossfleet_models": {"m": {"file": "m.yml", **settings}}}
    [fault] = inventory.faults({"pi": host}, CATALOG)
    assert message in fault


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"n": {"stack": "tflite", "backend": "cpu"}}, "Unknown model 'n'"),
        ({"m": {"stack": "tflit", "backend": "cpu"}}, "Unknown stack 'tflit'"),
        ({"m": {"stack": "mine", "backend": "xnnpack"}}, "Unknown backend 'xnnpack'"),
        ({"m": {"stack": "plain", "backend": "neon"}}, "Unknown backend 'neon'"),
    ],
)
def test_a_choice_of_what_is_not_there_is_refused(planned, choices, message):
    host = {"crossfleet_apps": APPS, "crossfleet_models": {"m": {"file": "m.yml"}}}
    [fault] = inventory.faults({"pi": host | {"crossfleet_model_choices": choices}}, CATALOG)
    assert message in fault
