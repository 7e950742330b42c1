"""The fleet half's commands, through their actions, for boards that do not answer."""

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.adapter.connection import AnsibleConnection
from ansible_collections.crossfleet.arm.plugins.plugin_utils.commands.boards import BOARD, KnownBoard
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.errors import Failure, Unreachable
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import Profile
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.rollout import REPLACED, TURN, Gate, Turn
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.results import Status
from support.actions import Tasks


@pytest.fixture
def attempts(monkeypatch):
    """The commands that were sent to a board that is off."""
    sent = []

    def transport(command, *_):
        sent.append(command)
        raise Unreachable("It is off.")

    monkeypatch.setattr(AnsibleConnection, "transport", lambda _: transport)
    return sent


@pytest.fixture
def tasks(tmp_path, monkeypatch, attempts):
    monkeypatch.chdir(tmp_path)
    return Tasks(tmp_path, check_mode=True, groups={"boards": ["lab", "zero"]})


@pytest.mark.parametrize(
    ("action", "args"),
    [
        *(("release", {"state": state}) for state in ("present", "rolled_back", "verified", "Restart")),
        ("release", {"state": "absent", "name": "hello"}),
        ("_inspect", {"step": "status"}),
    ],
)
def test_a_board_that_is_down_fails_with_the_probes_reason(tasks, action, args):
    result = tasks.run(action, args, host="pi")
    assert [result[key] for key in ("changed", "failed", "status", "msg")] == [False, True, "unreachable", "It is off."]


def test_board_facts_fails_for_a_board_that_is_down_unless_told_not_to(tasks):
    assert tasks.run("board_facts", {}, host="pi") == {"changed": False, "unreachable": True, "msg": "It is off."}
    facts = tasks.run("board_facts", {"fail_on_error": "no"}, host="pi")["ansible_facts"]
    assert facts == {"crossfleet": {"model": "", "target": "", "error": "It is off."}}


def test_a_target_that_is_set_needs_no_board(tasks, attempts):
    result = tasks.run("board_facts", {"gather_subset": "target"}, host="pi", variables={"crossfleet_target": "arm64"})
    assert (result["ansible_facts"], attempts) == ({"crossfleet": {"target": "arm64"}}, [])


def test_the_facts_serve_one_release_task_that_asks_for_them_and_has_the_same_settings(tasks, attempts):
    def is_probed_again(*options):
        tasks.run("board_facts", {"fail_on_error": False}, host="pi")
        for each in options:
            attempts.clear()
            tasks.run("release", each, host="pi")
        return bool(attempts)

    tasks.check_mode = False
    assert not is_probed_again({"use_facts": True})
    assert is_probed_again({})
    assert is_probed_again({"use_facts": True, "name": "other"})
    assert is_probed_again({"state": "stopped"}, {"use_facts": True})


def test_the_inputs_of_the_role_device_hold_only_in_that_role(tasks):
    def stacks(**variables):
        tasks.run("board_facts", {}, host="pi", variables={"crossfleet_stacks": "a", "device_stacks": "b", **variables})
        return tasks.record.get(BOARD, "pi").profile.stacks

    assert [stacks(), stacks(__device_has_inputs=True)] == [["a"], ["b"]]


@pytest.mark.parametrize(
    ("action", "args", "variables", "message"),
    [
        ("release", {}, {"crossfleet_keep_releases": 0}, "crossfleet_keep_releases: it should be greater"),
        ("_inspect", {"step": "run"}, {"crossfleet_check_timeout": "soon"}, "crossfleet_check_timeout: it must be a"),
        ("board_facts", {"name": "../up"}, {}, "cannot be a stack's name"),
        ("board_facts", {"step": "gather"}, {}, "Unknown key 'step'"),
        ("release", {"state": "presnet"}, {}, "state: Unknown state 'presnet'. The nearest known one is 'present'"),
        ("release", {"state": "absent"}, {}, "give the apps or stacks that are to be removed"),
        ("release", {"state": "verified", "version": "v1"}, {}, "a version has no meaning"),
        ("release", {"version": 1.10}, {}, "Put it in quotes"),
        ("release", {"remove_data": True}, {}, "no data is removed"),
        ("release", {"state": "undone"}, {}, "knows of no deploy to pi"),
    ],
)
def test_bad_input_is_told_by_its_name_and_reaches_no_board(tasks, attempts, action, args, variables, message):
    assert message in tasks.run(action, args, host="pi", variables=variables)["msg"]
    assert attempts == []


def test_a_dry_rollout_tells_of_each_board(tasks, tmp_path):
    down = Failure(Status.UNREACHABLE, "SSH failed: Connection refused")
    tasks.record.put(BOARD, "lab", KnownBoard(Profile("lab", ["hello"], emulated=True, found=down)))
    tasks.record.put(BOARD, "zero", KnownBoard(Profile("zero", ["hello"]), refusal="No \033NEON."))
    result = tasks.run("_rollout", {"step": "plan", "output_dir": tmp_path, "boards": ["lab", "zero"]})
    assert tasks.display.lines == ["lab: Would be started, and get hello.", "zero: Would not pass (refused). No  NEON."]
    assert result["failure"].startswith("1 of 2 boards would not pass")


def test_only_a_halted_rollout_is_undone_and_only_where_it_changed_something(tasks, tmp_path):
    gate = Gate(tmp_path / "failures", max_failures=0)
    tasks.record.put(TURN, "changed", Turn(gate, ["new"]))
    tasks.record.put(REPLACED, "changed", {"hello": "old"})
    find = {"step": "find_unfinished", "output_dir": tmp_path, "boards": ["changed", "other"]}
    assert tasks.run("_rollout", find)["boards"] == []
    gate.note_failure(canary=False)
    assert tasks.run("_rollout", find)["boards"] == ["changed"]
