"""run_suite against programs built with the real runners."""

import shlex
from collections import Counter

import pytest
import runner_support
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges import suite as suites
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.runners import MOST_BYTES
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from hypothesis import given, settings
from hypothesis import strategies as st

TESTS = ["AddLayer", "Sort", "Conv", "Pool", "Softmax"]
AWKWARD = [
    "a, b",
    "a",
    "Typed<int, 2>",
    "x*",
    "xyz",
    "what?",
    "a-b",
    "c:d",
    'it\'s "so"',
    "$(id) `id`",
    "{{ 7 }}",
    "é\\ü",
]


class Suite:
    def __init__(self, programs, runner, folder):
        self.runner, self.program, self.folder = runner, programs / runner, folder
        self.settings = {"TRACE": str(folder / "trace")}
        self.calls = []
        self.limit, self.signal = 20, "TERM"

    def trouble(self, **troubles):
        self.settings |= {f"TROUBLE_{test}": trouble for test, trouble in troubles.items()}

    def add(self, names):
        (self.folder / "extra").write_text("".join(f"{name}\n" for name in names))
        self.settings["EXTRA"] = str(self.folder / "extra")

    def name(self, suite, test):
        return f"{suite}{'.' if self.runner == 'gtest' else '/'}{test}"

    def execute(self, arguments):
        self.calls.append(arguments)
        log = self.folder / "log"
        rc = runner_support.run(self.program, arguments, log, self.settings, self.limit, self.signal)
        return suites.Execution(log, rc, timed_out=rc == 124 or (self.signal, rc) == ("KILL", 137))

    def run(self, **options):
        return suites.run_suite(Check("tests", "", "tests", runner=self.runner), self.execute, **options)

    def started(self):
        return Counter((self.folder / "trace").read_text().splitlines())


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return runner_support.build(tmp_path_factory.mktemp("runners"))


@pytest.fixture(params=runner_support.LIBRARIES)
def suite(request, programs, tmp_path):
    return Suite(programs, request.param, tmp_path)


def only(*runners):
    return pytest.mark.parametrize("suite", runners, indirect=True)


def summary(result):
    return result.verdict, list(result.counts.values()), [failure["name"] for failure in result.failures]


def total(results):
    return [sum(column) for column in zip(*(result.counts.values() for result in results), strict=True)]


def test_a_passing_run_is_one_call(suite):
    assert summary(suite.run(retries=2)) == ("passed", [5, 0, 1, 0], [])
    assert len(suite.calls) == 1


def test_a_failure_is_named(suite):
    suite.trouble(Sort="fail")
    result = suite.run()
    assert summary(result) == ("failed", [4, 1, 1, 0], [suite.name("Graph", "Sort")])
    assert "12" in result.failures[0]["message"]
    assert "Sort" in result.reason
    assert "Sort" in result.log


@pytest.mark.parametrize("trouble", ["segfault", "abort", "illegal"])
def test_after_a_crash_the_rest_run_once(suite, trouble):
    suite.trouble(AddLayer=trouble, Conv=trouble)
    names = [suite.name("Graph", "AddLayer"), suite.name("Neon", "Conv")]
    assert summary(suite.run()) == ("crashed", [3, 2, 1, 0], names)
    assert suite.started() == Counter(TESTS)


@pytest.mark.parametrize("test", ["AddLayer", "Conv", "Softmax"])
@pytest.mark.parametrize(("trouble", "verdict"), [("kill", "crashed"), ("fake_exit", "incomplete")])
def test_a_test_that_ends_the_run_without_a_word_is_found(suite, test, trouble, verdict):
    suite.trouble(**{test: trouble})
    found, counts, names = summary(suite.run())
    assert (found, counts) == (verdict, [4, 1, 1, 0])
    assert [test in name for name in names] == [True]


@only("doctest")
def test_a_death_that_cannot_be_traced_or_repeated_is_no_pass(suite):
    suite.trouble(Conv="once_kill")
    assert suite.run(retries=1).verdict == "crashed"


@pytest.mark.parametrize("shard", [(0, 1), (0, 2)])
def test_a_crash_after_the_summary_is_not_retried_away(suite, shard):
    suite.trouble(exit="abort")
    assert suite.run(retries=2, shard=shard).verdict == "crashed"


def test_a_suite_that_always_dies_is_given_up(suite, monkeypatch):
    monkeypatch.setattr(suites, "MOST_RESTARTS", 2)
    suite.trouble(**dict.fromkeys(TESTS, "segfault"))
    result = suite.run()
    assert summary(result)[:2] == ("crashed", [0, 3, 1, 2])
    assert "2 never ran" in result.reason


def test_a_time_out_names_the_test_and_ends_the_check(suite):
    suite.trouble(Conv="hang")
    suite.limit = 0.5
    result = suite.run()
    assert summary(result) == ("incomplete", [2, 1, 1, 2], [suite.name("Neon", "Conv")])
    assert "timed out" in result.reason


@only("doctest")
def test_a_time_out_that_takes_the_output_with_it(suite):
    suite.trouble(Conv="hang")
    suite.limit, suite.signal = 0.5, "KILL"
    assert summary(suite.run()) == ("incomplete", [0, 0, 1, 5], [])


@pytest.mark.parametrize("trouble", ["fail", "segfault", "hang"])
def test_a_test_that_passes_on_a_retry_is_flaky(suite, trouble):
    suite.trouble(Sort=f"once_{trouble}")
    suite.limit = 0.5 if trouble == "hang" else 20
    result = suite.run(retries=2)
    assert summary(result) == ("flaky", [5, 0, 1, 0], [])
    assert [test["name"] for test in result.excused] == [suite.name("Graph", "Sort")]
    assert suite.started() == Counter([*TESTS, "Sort"])


def test_retries_are_bounded(suite):
    suite.trouble(Sort="fail", Pool="once_fail")
    assert summary(suite.run(retries=2)) == ("failed", [4, 1, 1, 0], [suite.name("Graph", "Sort")])
    assert suite.started() == Counter([*TESTS, "Sort", "Sort", "Pool"])


@pytest.mark.parametrize("trouble", ["fail", "segfault"])
def test_an_expected_failure_is_excused_and_not_retried(suite, trouble):
    suite.trouble(Sort=trouble)
    result = suite.run(retries=1, expected_failures={suite.name("Graph", "Sort"): "unstable sort"})
    assert summary(result) == ("passed", [4, 0, 2, 0], [])
    assert "unstable sort" in result.excused[0]["message"]
    assert suite.started() == Counter(TESTS)


def test_an_expected_failure_excuses_no_other_and_is_noted_when_it_passes(suite):
    expected = {suite.name("Graph", "Sort"): "unstable sort"}
    assert "Expected to fail, but passed" in suite.run(expected_failures=expected).reason
    suite.trouble(Sort="fail", Conv="fail")
    assert summary(suite.run(expected_failures=expected)) == ("failed", [3, 1, 2, 0], [suite.name("Neon", "Conv")])


@only("boost", "gtest")
@pytest.mark.parametrize("step", ["setup", "teardown"])
def test_a_failure_outside_the_tests_survives_excuses_and_retries(suite, step):
    suite.trouble(**{step: "fail"}, Sort="fail", Conv="once_fail")
    result = suite.run(retries=1, expected_failures={suite.name("Graph", "Sort"): "known"})
    assert result.verdict == "failed"
    assert len(result.failures) == 1
    assert len(suite.calls) <= 3


@pytest.mark.parametrize("shards", [2, 3, 20])
def test_shards_run_every_test_once(suite, shards):
    suite.add(AWKWARD)
    results = [suite.run(shard=(index, shards)) for index in range(shards)]
    assert suite.started() == Counter(TESTS + AWKWARD)
    assert total(results) == [17, 0, 1, 0]
    assert Counter(result.verdict for result in results) == Counter(passed=min(17, shards), empty=max(0, shards - 17))


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_name_is_retried_alone(suite, name):
    suite.add(AWKWARD)
    suite.trouble(**{name: "once_fail"})
    assert suite.run(retries=1).verdict == "flaky"
    assert suite.started() == Counter([*TESTS, *AWKWARD, name])


@only("doctest", "gtest")
def test_tests_of_one_name_are_told_apart(suite):
    suite.settings["SPECIAL"] = "twins"
    suite.trouble(Second="fail")
    results = [suite.run(shard=(index, 7)) for index in range(7)]
    assert total(results) == [6, 1, 1, 0]
    assert suite.started() == Counter([*TESTS, "First", "Second"])


@only("gtest", "doctest")
def test_a_retry_of_one_twin_is_not_answered_by_the_other(suite):
    suite.settings["SPECIAL"] = "twins"
    suite.trouble(Second="fail")
    assert suite.run(retries=1).verdict == "failed"


@only("boost")
@pytest.mark.parametrize(("special", "counts"), [("disabled", [5, 0, 3, 0]), ("dependent", [7, 0, 1, 0])])
def test_shards_count_disabled_suites_and_dependencies_once(suite, special, counts):
    suite.settings["SPECIAL"] = special
    assert total([suite.run(shard=(index, 2)) for index in range(2)]) == counts
    assert not suite.started().keys() & {"One", "Two", "Winograd"}


@only("boost", "doctest")
def test_a_failure_that_the_suite_itself_tolerates_stays_tolerated(suite):
    suite.settings["SPECIAL"] = "tolerated"
    suite.trouble(Sort="once_fail")
    assert summary(suite.run(retries=1)) == ("flaky", [6, 0, 1, 0], [])


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(
    runner=st.sampled_from(list(runner_support.LIBRARIES)),
    troubles=st.dictionaries(
        st.sampled_from(TESTS),
        st.sampled_from(
            ["fail", "throw", "segfault", "abort", "kill", "exit", "fake_exit", "fake_fail", "fake", "noise"]
        ),
    ),
    shards=st.integers(1, 3),
    retries=st.integers(0, 1),
)
def test_whatever_the_tests_do_exactly_the_bad_ones_are_named(
    programs, tmp_path_factory, runner, troubles, shards, retries
):
    suite = Suite(programs, runner, tmp_path_factory.mktemp("suite"))
    suite.trouble(**troubles)
    bad = {test for test, trouble in troubles.items() if trouble not in ("fake", "noise")}
    results = [suite.run(shard=(index, shards), retries=retries) for index in range(shards)]
    named = " ".join(failure["name"] for result in results for failure in result.failures)
    assert {test for test in TESTS if test in named} == bad
    assert total(results) == [5 - len(bad), len(bad), 1, 0]
    assert all(result.acceptable for result in results) == (not bad)


def test_a_shard_too_long_for_one_command(suite):
    names = [f"{'Long_' * 50}{number}" for number in range(1200)]
    suite.add(names)
    assert total([suite.run(shard=(index, 2)) for index in range(2)]) == [1205, 0, 1, 0]
    assert suite.started() == Counter(TESTS + names)
    assert max(len(shlex.join(call).encode()) for call in suite.calls) <= MOST_BYTES


@pytest.mark.parametrize("shard", [(0, 1), (1, 2)])
def test_a_program_that_does_not_start(suite, shard):
    suite.program = suite.folder / "missing"
    result = suite.run(shard=shard, retries=1)
    assert result.verdict == "incomplete"
    assert "No such file" in result.log


def test_a_check_with_no_runner_gets_no_flags_and_is_not_split(suite):
    check = Check("tests", "", "tests")
    assert [suites.run_suite(check, suite.execute, shard=(n, 2)).verdict for n in range(2)] == ["passed", "skipped"]
    assert suite.calls == [[]]


def test_an_unknown_runner_is_refused():
    with pytest.raises(CrossfleetError, match="nearest known one is 'gtest'"):
        suites.run_suite(Check("tests", "", "tests", runner="gtests"), None)
