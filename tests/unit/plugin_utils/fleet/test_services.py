"""What systemd says of a service. molecule/vm has the real one."""

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.services import how_it_ended, parse_service
from hypothesis import given
from hypothesis import strategies as st

RUNNING = {
    "Uptime": 1000,
    "Installed": "yes",
    "Enabled": "yes",
    "Lingers": "yes",
    "ActiveState": "active",
    "SubState": "running",
    "Job": "",
    "Result": "success",
    "NRestarts": 0,
    "ExecMainPID": 77,
    "ExecMainCode": 0,
    "ExecMainStatus": 0,
    "ExecMainStartTimestampMonotonic": 990_000_000,
}
EXITED = {"ActiveState": "inactive", "SubState": "dead", "ExecMainCode": 1}
CRASHED = {"ActiveState": "activating", "SubState": "auto-restart", "Result": "exit-code", "ExecMainCode": 1}


def state(changes):
    values = RUNNING | changes
    return parse_service("".join(f"{name}={value}\n" for name, value in values.items() if value is not None))


@pytest.mark.parametrize(
    ("changes", "condition", "ending"),
    [
        ({}, "running", ""),
        ({"FailedRun": "", "SubState": "waiting"}, "scheduled", ""),
        ({"FailedRun": "", "SubState": "elapsed"}, "dead", "has a schedule with no time to come"),
        (CRASHED | {"Result": "success"}, "finished", ""),
        (EXITED | {"StoppedPID": ""}, "finished", ""),
        (EXITED | {"StoppedPID": 77}, "dead", "was stopped"),
        (CRASHED | {"ExecMainStatus": 7}, "dead", "ended with exit code 7"),
        (CRASHED | {"ExecMainCode": 3, "ExecMainStatus": 11}, "dead", "was killed by signal 11 (SIGSEGV)"),
        (EXITED | {"ExecMainCode": 0, "ExecMainStartTimestampMonotonic": 0}, "dead", "has not been started"),
        (EXITED | {"ExecMainCode": 0, "Job": 12}, "starting", ""),
        ({"NRestarts": 1}, "starting", ""),
        ({"NRestarts": 900, "Uptime": 1050}, "running", ""),
        ({"ActiveState": None}, "dead", "cannot run, since the user's systemd does not answer"),
    ],
)
def test_condition(changes, condition, ending):
    found = state(changes)
    assert (found.condition, found.ending) == (condition, ending)
    assert found.is_well == (condition in ("running", "finished", "scheduled"))


@pytest.mark.parametrize(("lacking", "damage"), [("Installed", "damaged"), ("Enabled", "boot"), ("Lingers", "logout")])
def test_a_running_service_that_would_not_come_back_is_not_well(lacking, damage):
    found = state({lacking: None})
    assert damage in found.damage
    assert not found.is_well


def test_after_a_restart_the_exit_code_comes_from_the_log():
    log = "Main process exited, code=exited, status=1/FAILURE\nMain process exited, code=exited, status=7/NOTRUNNING"
    assert how_it_ended("success", "0", "0", log) == "ended with exit code 7"
    assert how_it_ended("oom-kill", "2", "9") == "ran out of memory, and was killed by signal 9 (SIGKILL)"


@given(st.dictionaries(st.sampled_from(list(RUNNING)), st.none() | st.text() | st.integers()))
def test_whatever_a_board_prints_the_state_is_short(changes):
    assert len(state(changes).ending) < 200
