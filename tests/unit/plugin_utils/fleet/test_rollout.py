from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.errors import Unreachable
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.rollout import (
    Gate,
    Policy,
    plan_waves,
    read_policy,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.shards import Share, merge
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.record import Record
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.results import CheckResult
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import RolloutVariables

BOARDS = list("abcdE")


def policy(canaries=0, wave_size="100%", max_failures="100%"):
    typed = {
        "crossfleet_canaries": canaries,
        "crossfleet_wave_size": wave_size,
        "crossfleet_max_failures": max_failures,
    }
    return read_policy(RolloutVariables.read(typed), len(BOARDS), BOARDS)


def test_amounts_as_people_write_them():
    assert policy(" 2", "25 %", "25%") == Policy(2, 2, 1)
    assert policy("1%", 3, "0") == Policy(1, 3, 0)
    assert policy("E, b") == policy("['E','b']") == policy(["E", "b"]) == Policy(["E", "b"], 5, 5)


@pytest.mark.parametrize("bad", [{"wave_size": 0}, {"wave_size": "half"}, {"max_failures": -1}, {"canaries": ["z"]}])
def test_a_bad_amount_names_its_variable(bad):
    with pytest.raises(CrossfleetError, match=f"crossfleet_{next(iter(bad))}"):
        policy(**bad)


@pytest.mark.parametrize(
    ("due", "settled", "canaries", "waves"),
    [
        ("abcdE", "", 0, "ab cd E"),
        ("abcdE", "", 1, "a bc dE"),
        ("abcdE", "", ["d"], "d ab cE"),
        ("abcE", "d", ["d"], "ab cE"),
        ("abcE", "", ["d"], "a bc E"),
        ("", "abcdE", 2, ""),
    ],
)
def test_waves(due, settled, canaries, waves):
    assert plan_waves(list(due), set(settled), policy(canaries, 2))[1] == [list(wave) for wave in waves.split()]


def test_the_gate_closes_past_the_threshold_or_for_any_canary(tmp_path):
    gate = Gate(tmp_path / "one", 1)
    gate.note_failure(canary=False)
    assert not gate.why_halted()
    gate.note_failure(canary=False)
    assert "crossfleet_max_failures" in gate.why_halted()
    gate = Gate(tmp_path / "other", 100)
    gate.note_failure(canary=True)
    assert "canary" in gate.why_halted()


def shard(verdict="passed", passed=1):
    return CheckResult(verdict, counts={"passed": passed, "failed": 0, "skipped": 0, "not_run": 0})


def test_each_shard_finishes_once_though_one_board_is_lost_and_one_never_comes(tmp_path):
    finished = []

    def board(place):
        def run_shard(which):
            if place == 0:
                raise Unreachable("lost")
            finished.append(which)
            return shard()

        return Share(Record(tmp_path), "team", place, 4).run("key", run_shard, lambda: None)

    with pytest.raises(Unreachable):
        board(0)
    with ThreadPoolExecutor() as pool:
        assert [result.counts["passed"] for result in pool.map(board, [1, 2])] == [4, 4]
    assert sorted(finished) == [(0, 4), (1, 4), (2, 4), (3, 4)]


@pytest.mark.parametrize(
    ("verdicts", "whole"),
    [("passed empty", "passed"), ("empty empty", "empty"), ("passed flaky", "flaky"), ("flaky crashed", "crashed")],
)
def test_the_worst_shard_decides(verdicts, whole):
    assert merge([shard(verdict) for verdict in verdicts.split()]).verdict == whole
