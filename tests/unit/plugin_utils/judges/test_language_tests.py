"""A program that runs many tests passes only if each of them has, and it has come to its end."""

import json

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import app_format
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges import language_tests, project_tests
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.tally import Tally
from hypothesis import given, settings
from hypothesis import strategies as st


def pytest_lines(*facts):
    return "".join(f"\ncrossfleet-test {json.dumps(each)}\n" for each in facts)


A, B = ([{"name": name, "outcome": "started"}, {"name": name, "outcome": "passed", "message": ""}] for name in "ab")
TEARDOWN = {"name": "a", "outcome": "failed", "message": "in teardown"}
WHOLE = {
    "pytest": pytest_lines({"total": 2}, *A, *B),
    "cargo": "running 2 tests\ntest a ... ok\ntest b - should panic ... ok\n\ntest result: ok. 2 passed",
    "go": "=== RUN   a\n--- PASS: a (0.00s)\n=== RUN   b\n--- PASS: b (0.00s)\nPASS",
}
CARGO_FAILURE = """test a ... FAILED
test b ... ignored, needs a pin

failures:

---- a stdout ----
thread 'a' panicked at src/main.rs:7:5

failures:
    a

test result: FAILED."""


def outcomes(runner, status, output):
    whole = project_tests.judge(app_format.Test("p", ["p"], "."), status, output)
    return language_tests.outcomes("p", runner, whole, status, output)


@pytest.mark.parametrize(
    ("runner", "status", "output", "verdicts"),
    [
        *((runner, 0, output, "passed passed") for runner, output in WHOLE.items()),
        *((runner, 1, output, "passed passed failed") for runner, output in WHOLE.items()),
        ("pytest", 1, pytest_lines({"total": 1}, *A, TEARDOWN), "failed"),
        ("pytest", 0, pytest_lines({"total": 2}, *A), "passed incomplete"),
        ("pytest", 139, pytest_lines({"total": 2}, *A, B[0]), "passed crashed"),
        ("pytest", 5, pytest_lines({"total": 0}), ""),
        ("cargo", 101, CARGO_FAILURE, "failed skipped"),
        ("cargo", 0, "test a ... ok\ntest b ... ", "passed incomplete"),
        ("go", 2, "=== RUN   a\n--- FAIL: a (0.00s)\npanic: boom\n\tmain.go:3", "crashed"),
        ("go", None, "=== RUN   a\n", "incomplete"),
        ("go", 0, "", "incomplete"),
    ],
)
def test_each_test_has_its_verdict(runner, status, output, verdicts):
    assert [outcome.verdict for outcome in outcomes(runner, status, output)] == verdicts.split()


def test_a_panic_has_its_place():
    assert "src/main.rs:7:5" in outcomes("cargo", 101, CARGO_FAILURE)[0].message


@settings(derandomize=True)
@given(st.sampled_from(sorted(WHOLE)), st.floats(0, 0.85), st.sampled_from([0, 1, 139, None]))
def test_output_that_is_cut_short_never_passes(runner, share, status):
    output = WHOLE[runner][: int(share * len(WHOLE[runner]))]
    assert Tally(outcomes(runner, status, output.rpartition("test result")[0] or output)).result({}).verdict != "passed"
