"""The fleet half's actions, for boards whose probes are in the record already."""

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.errors import Failure
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import PROFILE, Profile
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.rollout import REPLACED, TURN, Gate, Turn
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.results import Status
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.topics import CANNOT_BUILD, WOULD_START
from support.actions import Tasks


@pytest.fixture
def tasks(tmp_path):
    return Tasks(tmp_path, check_mode=True)


@pytest.mark.parametrize("action", ["_deploy", "_rollback", "_status", "_verify"])
def test_a_board_that_was_down_fails_with_the_probes_reason(tasks, tmp_path, action):
    tasks.record.put(PROFILE, "pi", Profile("pi", ["hello"], found=Failure(Status.UNREACHABLE, "It is off.")))
    assert tasks.run(action, {"output_dir": tmp_path}, host="pi") == {
        "changed": False,
        "failed": True,
        "msg": "It is off.",
        "crossfleet_noted": True,
    }


@pytest.mark.parametrize(
    ("action", "args", "message"),
    [
        ("_deploy", {"output_dir": "out", "keep_releases": 0}, "crossfleet_keep_releases: it should be greater"),
        ("_run", {"output_dir": "out", "check_timeout": "soon"}, "crossfleet_check_timeout: it must be a whole number"),
        ("_probe", {"output_dir": "out", "stacks": "../up"}, "cannot be a stack's name"),
    ],
)
def test_a_bad_argument_is_told_by_its_variable(tasks, action, args, message):
    assert message in tasks.run(action, args, host="pi")["msg"]


def test_a_dry_rollout_tells_of_each_board(tasks, tmp_path):
    tasks.record.put(PROFILE, "lab", Profile("lab", ["hello"]))
    tasks.record.put(WOULD_START, "lab", True)
    tasks.record.put(CANNOT_BUILD, "zero", "No \033NEON.")
    result = tasks.run("_rollout_plan", {"output_dir": tmp_path, "boards": ["lab", "zero"], "known": ["lab", "zero"]})
    assert tasks.display.lines == ["lab: Would be started, and get hello.", "zero: Would not pass (refused). No  NEON."]
    assert result["msg"].startswith("1 of 2 boards would not pass")


def test_only_a_halted_rollout_is_undone_and_only_where_it_changed_something(tasks, tmp_path):
    gate = Gate(tmp_path / "failures", max_failures=0)
    tasks.record.put(TURN, "changed", Turn(gate, ["new"]))
    tasks.record.put(REPLACED, "changed", {"hello": "old"})
    assert tasks.run("_rollout_undo", {"boards": ["changed", "other"]})["boards"] == []
    gate.note_failure(canary=False)
    assert tasks.run("_rollout_undo", {"boards": ["changed", "other"]})["boards"] == ["changed"]
