"""A release whose library is patched so that one unit test fails."""

import json
from pathlib import Path

import pytest

testinfra_hosts = ["ansible://pi4"]

PATCH = Path(__file__).parents[1] / "failing_test.patch"
FAILING_TEST = "refuses an empty name"


@pytest.fixture(scope="module")
def output(scenario):
    return scenario.work / "failing"


@pytest.fixture(scope="module")
def run(scenario, output):
    sources = {"hello": {"patches": [PATCH]}}
    return scenario.play("site", "--limit=pi4", crossfleet_sources=sources, crossfleet_output_dir=output)


def test_run_fails_and_names_the_test(run, output):
    assert run.returncode != 0
    assert FAILING_TEST in run.stdout
    assert FAILING_TEST in (output / "junit.xml").read_text()
    board = json.loads((output / "report.json").read_text())["boards"]["pi4"]
    assert board["status"] == "failed"
    assert [test["name"] for test in board["stacks"]["hello"]["checks"]["unit_tests"]["failures"]] == [FAILING_TEST]


def test_old_release_stays_live(host, result, run):
    old = result["stacks"]["hello"]["release"]
    assert host.file(f"{host.user().home}/crossfleet/hello/current").linked_to.endswith(f"/releases/{old}")
    assert host.run(". crossfleet/hello/current/env.sh; crossfleet-run $CROSSFLEET_RELEASE/bin/hello_tests").succeeded
