"""Frozen graphs on tk1, with the TensorFlow that is built from source."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import playbooks

WHEEL = ["--python=3.11", "--with=tensorflow-cpu==2.14.1", "--with=numpy<2"]
LOGS = Path("~/.cache/crossfleet/logs").expanduser()


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    script = playbooks.ROOT / "tests/support/freeze_graphs.py"
    subprocess.run(["uv", "run", "--isolated", "--no-project", *WHEEL, "python", "-P", script, folder], check=True)
    return folder


def command(name):
    return f'cd "$CROSSFLEET_RELEASE/files" && classify {name}.pb image.raw'


def app(graphs, checked):
    settings = {"path": playbooks.ROOT / "examples/tensorflow_classifier", "stack": "tensorflow"}
    settings |= {"files": sorted(graphs.iterdir()), "checks": {"name": "scores", "run": command(checked)}}
    return {"crossfleet_apps": {"classify": settings}, "crossfleet_stacks": "classify"}


def assert_same_scores(scenario, graphs, name, variables):
    done = scenario.play("run", "--limit=tk1", crossfleet_command=command(name), **variables)
    scores = np.array(done.stdout.partition("tk1: Scores:")[2].splitlines()[0].split(), float)
    expected = np.loadtxt(graphs / f"{name}.txt")
    assert np.ptp(expected) > 0.05, "the network must tell its classes apart"
    np.testing.assert_allclose(scores, expected, atol=1e-4)


def test_the_usual_kernels_give_the_official_wheels_outputs(scenario, graphs, tmp_path):
    variables = app(graphs, "mobilenet")
    assert scenario.site(tmp_path, "--limit=tk1", **variables)["tk1"]["status"] == "passed"
    for name in ("mobilenet", "branching"):
        assert_same_scores(scenario, graphs, name, variables)


def test_an_operation_that_was_left_out_is_named_and_then_compiled_alone(scenario, graphs, tmp_path):
    variables = app(graphs, "tanh")
    check = scenario.site(tmp_path, "--limit=tk1", **variables)["tk1"]["stacks"]["classify"]["checks"]["scores"]
    assert check["diagnosis"][0]["remedy"].endswith("crossfleet_options: {tensorflow: {operations: [Tanh]}}")

    runtimes = set(LOGS.glob("tensorflow_runtime-*"))
    variables["crossfleet_options"] = {"tensorflow": {"graph": graphs / "tanh.pb"}}
    assert scenario.site(tmp_path, "--limit=tk1", **variables)["tk1"]["status"] == "passed"
    assert_same_scores(scenario, graphs, "tanh", variables)
    statistics = max(LOGS.glob("tensorflow-*/ccache"), key=lambda path: path.stat().st_mtime).read_text().split()
    assert statistics.count("cache_miss") <= 1 < statistics.count("preprocessed_cache_hit")
    assert set(LOGS.glob("tensorflow_runtime-*")) == runtimes


def test_an_unknown_operation_is_refused_with_the_nearest(scenario, tmp_path):
    options = {"crossfleet_options": {"tensorflow": {"operations": "conv2d"}}, "crossfleet_stacks": "tensorflow"}
    done = scenario.play("build", "--limit=tk1", crossfleet_output_dir=tmp_path, **options)
    assert (done.returncode != 0, "Did you mean Conv2D?" in " ".join(done.stdout.split())) == (True, True)
