import io
import random
import re
import tracemalloc
from pathlib import Path

import pytest
import yaml
from ansible_collections.crossfleet.arm.plugins.module_utils.test_output import reader
from ansible_collections.crossfleet.arm.plugins.module_utils.test_output.judge import judge
from hypothesis import given, settings
from hypothesis import strategies as st

FIXTURES = Path(__file__).parents[3] / "fixtures/test_output"
CASES = yaml.safe_load((FIXTURES / "cases.yml").read_bytes())
LOGS = {name: (FIXTURES / f"{name}.log").read_bytes() for name in CASES}
PASSING = [name for name, case in CASES.items() if case["verdict"] == "passed"]
SUCCESS = re.compile(rb"No errors detected|test cases out of 6 passed|Status: \S*SUCCESS!|PASSED  \] \S*\d tests\.")
SAVED_AS = {
    "as printed": lambda log: log,
    "CRLF": lambda log: log.replace(b"\n", b"\r\n"),
    "BOM": lambda log: b"\xef\xbb\xbf" + log,
    "no last newline": lambda log: log.rstrip(),
    "after a banner": lambda log: b"Welcome to Raspbian\n\xff\x00\nLast login: today\n" + log,
}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def judged(log, rc=0, **options):
    return judge(io.BytesIO(log), rc, **options)


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", CASES)
def test_real_logs(name, saved):
    case = CASES[name]
    found = judged(SAVED_AS[saved](LOGS[name]), case["rc"])
    assert found.verdict == case["verdict"]
    assert list(found.counts.values()) == case["counts"]
    assert [failure["name"] for failure in found.failures] == case.get("failures", [])
    assert found.runner == name.partition("-")[0]
    assert bool(found.reason) == (found.verdict != "passed")


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("boost-fail", ["[12 != 9]", "[12 >= 10]"]),
        ("boost-segfault", ["memory access violation"]),
        ("doctest-fail", ["CHECK( 12 == 9 )", "CHECK( 12 <  10 )"]),
        ("gtest-fail-brief", ["Which is: 12", "actual: 12 vs 10"]),
    ],
)
def test_a_message_holds_each_assertion_without_colour(name, parts):
    message = judged(LOGS[name], 1).failures[0]["message"]
    assert all(part in message for part in parts)
    assert "\x1b" not in message


@pytest.mark.parametrize("name", PASSING)
def test_no_truncation_of_a_passing_log_passes(name):
    log = LOGS[name]
    end = SUCCESS.search(log).end()
    cuts = {*random.Random(name).choices(range(end), k=100), *range(max(0, end - 100), end)}
    assert [cut for cut in cuts if judged(log[:cut]).verdict == "passed"] == []


# Where a test prints the summary of a log that does not show its tests, nothing tells a cut there from the end.
@pytest.mark.parametrize("name", sorted(set(CASES) - set(PASSING) - {"boost-fake-then-fail"}))
def test_no_line_of_a_bad_log_is_a_place_to_stop_and_pass(name):
    log, rc = LOGS[name], CASES[name]["rc"] if name.endswith("at-exit") else 0
    cuts = [match.end() for match in re.finditer(b"\n", log)]
    assert [cut for cut in cuts if judged(log[:cut], rc).verdict == "passed"] == []


@seeded
@given(st.sampled_from(PASSING), st.integers(-64, 255).filter(bool))
def test_only_exit_code_zero_passes(name, rc):
    assert judged(LOGS[name], rc).verdict != "passed"


@pytest.mark.parametrize(
    ("rc", "verdict"), [(139, "crashed"), (-11, "crashed"), (137, "crashed"), (124, "incomplete"), (23, "failed")]
)
def test_exit_codes_after_a_success(rc, verdict):
    assert judged(LOGS["gtest-pass"], rc).verdict == verdict


def test_a_tests_own_word_of_success_does_not_cancel_errors():
    errors = LOGS["boost-fail"].partition(b"\n\n")[0]
    assert judged(errors + b"\n*** No errors detected\n").verdict == "failed"


def test_a_time_out_is_no_crash_though_a_signal_ends_it():
    assert judged(LOGS["doctest-hang"], 143, timed_out=True).verdict == "incomplete"


@pytest.mark.parametrize(
    "words",
    [
        b"Segmentation fault (core dumped)",
        b"bash: line 1:  4242 Aborted                 ./UnitTests",
        b"qemu: uncaught target signal 11 (Segmentation fault) - core dumped",
        b"free(): invalid pointer",
    ],
)
@pytest.mark.parametrize("name", ["boost-pass", "doctest-pass", "gtest-pass"])
def test_a_crash_shows_though_a_pipe_hid_its_exit_code(name, words):
    assert judged(LOGS[name] + words + b"\n").verdict == "crashed"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *((f"{runner}-fail", f"{runner}-pass") for runner in ("boost", "doctest", "gtest")),
        ("boost-pass", "boost-exit"),
        ("boost-exit", "boost-pass"),
        ("doctest-pass", "doctest-fake-then-exit"),
        ("doctest-fake-then-exit", "doctest-pass"),
        ("gtest-pass", "gtest-fake-then-exit"),
        ("gtest-fake-then-exit", "gtest-pass"),
    ],
)
def test_a_good_run_in_the_same_log_does_not_hide_a_bad_one(first, second):
    assert judged(LOGS[first] + LOGS[second]).verdict != "passed"


@pytest.mark.parametrize(
    ("outer", "mark"), [("gtest-pass", b"[ RUN      ] Neon.Conv\n"), ("boost-pass-traced", b'test case "Conv"\n')]
)
@pytest.mark.parametrize("inner", ["boost-segfault", "doctest-fail", "gtest-teardown", "gtest-no-match"])
def test_a_test_may_print_a_whole_inner_run(outer, mark, inner):
    start, _, rest = LOGS[outer].partition(mark)
    assert rest
    assert judged(start + mark + LOGS[inner] + rest) == judged(LOGS[outer])
    assert judged(start + mark + LOGS[inner]).verdict == "incomplete"


@pytest.mark.parametrize("name", ["boost-pass-traced", "gtest-pass"])
def test_a_log_without_its_middle_still_passes(name):
    log = LOGS[name]
    assert judged(log[: log.index(b"Sort") + 6] + b"\n...\n" + log[log.index(b"Pool") :]) == judged(log)


@pytest.mark.parametrize(("rc", "verdict"), [(0, "empty"), (127, "incomplete"), (139, "crashed")])
@pytest.mark.parametrize("log", [b"", b"All tests passed\nOK\n", b'<testsuite tests="5" failures="0"/>'])
def test_a_log_of_no_runner(log, rc, verdict):
    found = judged(log, rc)
    assert (found.verdict, found.runner, set(found.counts.values())) == (verdict, "", {None})


@seeded
@given(st.lists(st.sampled_from(sorted({line for log in LOGS.values() for line in log.splitlines()})) | st.binary()))
def test_any_jumble_of_lines_gets_a_sound_answer(lines):
    found = judged(b"\n".join(lines))
    assert all(number is None or number >= 0 for number in found.counts.values())
    assert found.verdict != "passed" or (found.counts["passed"] != 0 and not found.counts["failed"])


def test_a_mark_at_the_end_of_an_endless_line_is_found_in_little_memory():
    log = io.BytesIO(
        LOGS["gtest-pass"].replace(b"[       OK ] Neon.Conv", b"x" * 30_000_000 + b"[       OK ] Neon.Conv")
    )
    tracemalloc.start()
    found = judge(log, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.verdict == "passed"
    assert peak < 10_000_000


def test_failures_past_the_limit_are_counted_but_not_listed():
    total = reader.MOST_FAILURES + 7
    errors = "".join(f'a.cpp(1): error: in "S/T{n}": {"x" * 300}\n' for n in range(total))
    found = judged(f"Running {total} test cases...\n{errors}\n*** {total} failures are detected in it\n".encode(), 201)
    assert found.counts["failed"] == total
    assert len(found.failures) == reader.MOST_FAILURES
    assert len(found.failures[-1]["message"]) == reader.SHORT_MESSAGE
