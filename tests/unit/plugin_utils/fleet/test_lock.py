import os
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import lock
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.errors import BoardError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.controller import controller_name


def leave_lock(bench, controller):
    bench.board(controller).run("claim", 60, "")


def test_a_held_lock_keeps_another_controller_out(bench):
    bench.build()
    with lock.board_lock(bench.board("laptop:1"), [], 0):
        assert "Another controller, on laptop, holds" in bench.deploy().reason
    assert bench.deploy().status == "passed"


def test_a_silent_controller_loses_the_lock_and_can_change_nothing(bench, monkeypatch):
    leave_lock(bench, "laptop:1")
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0)
    release = bench.release("1")
    with pytest.raises(BoardError, match="lock was given up"):
        bench.board("laptop:1").run("start_order", "0", "", "")
    assert bench.live == release


def test_a_lock_does_not_outlive_a_restart(bench):
    leave_lock(bench, "laptop:1")
    path = bench.home / "crossfleet/.lock"
    holder, _, renewed = path.read_text().split()
    path.write_text(f"{holder} another-boot {renewed}\n")
    bench.build()
    assert bench.deploy().status == "passed"


def test_a_controller_on_this_machine_is_waited_for_only_while_it_lives(bench):
    bench.build()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as controller:
        leave_lock(bench, controller_name().replace(f":{os.getpid()}:", f":{controller.pid}:"))
        assert bench.deploy().status == "failed"
    assert bench.deploy().status == "passed"
