import json
import math

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.models import run_models
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.runner_line import MARK, Fault, Measured, read_line
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.suite import Execution
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check, ModelRun
from hypothesis import given, settings
from hypothesis import strategies as st

GOOD = {"backend": "neon", "largest_error": 0, "wrong": 0, "not_finite": 0, "microseconds": [8, 7], "peak_kb": 1}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


def line(**changes):
    return json.dumps(GOOD | changes).encode()


def judged(log, printed, runs=2):
    log.write_bytes(MARK + printed)
    check = Check("c", "", "models", models=[ModelRun("net", "neon", "net", runs, [])])
    return run_models(check, lambda _: Execution(log, 0)).models[0]


BAD = [
    *(b"", b"[]", b"{}", b"\xff", line()[:-1], b"[" * 100_000, b"9" * 5000, line(padding="x" * 2**20)),
    *(line(peak_kb=bad) for bad in (-1, math.nan, math.inf, 10**400, "1", True, None)),
    *(line(wrong=bad) for bad in (-1, 0.0, False)),
    *(line(microseconds=bad) for bad in ([], [1], [1, 2, 3], [1, -1], [1, [2]], "12")),
    *(line(backend=1), line(unsupported=""), line(unsupported=["ADD"]), line(error=None)),
]


@pytest.mark.parametrize("printed", BAD, ids=range(len(BAD)))
def test_a_malformed_line_is_refused_though_an_earlier_one_was_good(printed):
    assert "malformed" in read_line(MARK + line() + b"\n" + MARK + printed, 2).reason


def test_the_line_may_follow_unended_noise_and_its_text_is_cut_and_printable():
    assert read_line(b"\xff warning" + MARK + line() + b"\r\nbye", 2) == Measured("neon", 0, 0, 0, [8, 7], 1)
    found = read_line(MARK + line(error=f"\x1b\udcff{MARK.decode()}{'x' * 999}"), 2)
    assert found == Fault(f"The runner failed:   crossfleet-model: {'x' * 180}")


@pytest.mark.parametrize(("runs", "median", "p95"), [(1, 1, 1), (20, 10.5, 19), (101, 51, 96)])
def test_percentiles(tmp_path, runs, median, p95):
    model = judged(tmp_path / "log", line(microseconds=list(range(runs * 1000, 0, -1000))), runs)
    assert (model.median_ms, model.p95_ms) == (median, p95)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dictionaries(st.sampled_from([*GOOD, "error", "unsupported"]), JSON, max_size=2))
def test_whatever_a_board_prints_the_result_is_bounded_and_only_a_good_line_passes(tmp_path_factory, changes):
    model = judged(tmp_path_factory.getbasetemp() / "runner.log", line(**changes))
    assert len(model.reason) < 600
    assert model.reason.isprintable()
    assert all(value is None or 0 <= value < math.inf for value in model.figures.values())
    if model.verdict == "passed":
        assert not changes.keys() & {"error", "unsupported"}
        assert all(repr(changes.get(key, GOOD[key])) == repr(GOOD[key]) for key in ("backend", "wrong", "not_finite"))
