"""Full cards, boards that are off, and exit codes, by real playbook runs over SSH."""

import json
import os
import time
from pathlib import Path

import pytest
from fleet_support import live, make_distribution, play
from support import playbooks
from support.builds import warm_builder
from support.sandbox import sandboxes

WITH_SYSTEMD = {
    "files": {
        "usr/local/bin/systemctl": (Path(__file__).parents[1] / "support/systemctl.sh").read_text(),
        "var/lib/systemd/linger/board": "",
    },
    "sshd": "SetEnv XDG_RUNTIME_DIR=/tmp",
}


def deploy(tmp_path, fleet, version, *, service, **variables):
    release = make_distribution(tmp_path / "out", "say", {"version": version}).release
    app = {"path": tmp_path, "config": {"a": {"content": version}}}
    app["service"] = service and {"arguments": [version], "watch": 0}
    inventory = fleet.inventory(crossfleet_apps={"say": app}, **variables)
    assert play("deploy", inventory, cwd=tmp_path, crossfleet_stacks="say").returncode == 0
    return inventory, release


@pytest.mark.parametrize(("playbook", "service"), [("rollback", False), ("rollback", True), ("undo", True)])
def test_going_back_needs_no_free_space(tmp_path, playbook, service):
    hook = {"crossfleet_health_check": 'cat "$CROSSFLEET_CONFIG/a" >/tmp/healthy'}
    with sandboxes(tmp_path / "fleet", 1, disk_mb=8, **WITH_SYSTEMD) as fleet:
        [board] = fleet
        _, old = deploy(tmp_path, fleet, "v1", service=service, **hook)
        inventory, _ = deploy(tmp_path, fleet, "v2", service=service, **hook)
        assert "No space left" in board.run("cat /dev/zero >filler", check=False).stderr

        done = play(playbook, inventory, cwd=tmp_path, crossfleet_stacks="say")
        assert (done.returncode, live(board, "say")) == (0, old)
        assert board.run("cat crossfleet/say/config/a /tmp/healthy").stdout == "v1v1"
        assert board.run("ls -d /tmp/crossfleet.* crossfleet/.work", check=False).stdout == ""
        if service:
            assert board.run("tail -1 /tmp/starts").stdout.endswith('"v1"\n')
        assert play("status", inventory, cwd=tmp_path, crossfleet_stacks="say").returncode == 0


def test_going_back_needs_no_free_inode(tmp_path):
    with sandboxes(tmp_path / "fleet", 1, disk_mb="8m,nr_inodes=400,size=8", **WITH_SYSTEMD) as fleet:
        [board] = fleet
        _, old = deploy(tmp_path, fleet, "v1", service=True)
        inventory, _ = deploy(tmp_path, fleet, "v2", service=True)
        assert "No space left" in board.run("seq 400 | xargs touch", check=False).stderr
        done = play("rollback", inventory, cwd=tmp_path, crossfleet_stacks="say")
        assert (done.returncode, live(board, "say")) == (0, old), done.stdout


def test_a_deploy_of_a_revision_that_the_board_has_needs_no_free_space(tmp_path):
    with sandboxes(tmp_path / "fleet", 1, disk_mb=8) as fleet:
        [board] = fleet
        inventory, old = deploy(tmp_path, fleet, "v1", service=False)
        (tmp_path / "out").rename(tmp_path / "first")
        first = inventory.read_text()
        deploy(tmp_path, fleet, "v2", service=False)
        inventory.write_text(first)
        assert "No space left" in board.run("cat /dev/zero >filler", check=False).stderr
        asked = {"crossfleet_stacks": "say", "crossfleet_release": old, "crossfleet_output_dir": tmp_path / "first"}
        done = playbooks.run("deploy", inventory, cwd=tmp_path, **asked)
        assert (done.returncode, live(board, "say")) == (0, old), done.stdout


def test_a_service_whose_files_were_repaired_is_restarted_and_only_the_login_reads_its_unit(tmp_path):
    with sandboxes(tmp_path / "fleet", 1, **WITH_SYSTEMD) as fleet:
        [board] = fleet
        inventory, _ = deploy(tmp_path, fleet, "v1", service=True)
        board.run("echo edited >crossfleet/say/current/version")
        done = play("deploy", inventory, cwd=tmp_path, crossfleet_stacks="say")
        assert (done.returncode, board.run("wc -l </tmp/starts").stdout) == (0, "2\n")
        assert board.run("stat -c %a .config/systemd/user/crossfleet-say.service").stdout == "600\n"
        assert "RESCUED" in play("status", inventory, cwd=tmp_path, crossfleet_stacks="say").stdout


def test_a_board_that_is_off_is_built_for_as_it_last_was_or_fails_the_run(tmp_path, tmp_path_factory):
    builder = warm_builder(tmp_path_factory).copy(tmp_path)
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        inventory = fleet.inventory(crossfleet_cache_dir=builder.cache)
        fleet[0].stop()
        for playbook in ("build", "sdk", "gather"):
            done = play(playbook, inventory, cwd=tmp_path, crossfleet_offline_dir=tmp_path / "offline")
            assert (done.returncode, "board0: Its target is not known" in done.stdout) == (2, True)

        fleet[0].start()
        assert play("build", inventory, cwd=tmp_path).returncode == 0
        fleet[0].stop()
        builder.archive.unlink()
        done = play("build", inventory, cwd=tmp_path)
        assert (done.returncode, builder.archive.exists(), "taken to be armhf" in done.stdout) == (0, True, True)


@pytest.mark.parametrize(
    "playbook",
    [
        "releases",
        "lab_up",
        "lab_reboot",
        "lab_power_cut",
        "status",
        "verify",
        "rollback",
        "logs",
        "run",
        "debug",
        "reboot",
    ],
)
def test_no_playbook_exits_with_0_for_a_board_that_it_could_not_work_on(tmp_path, playbook):
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        fleet[0].stop()
        assert play(playbook, fleet.inventory(), cwd=tmp_path).returncode == 2


def test_a_rollback_of_one_stack_by_name_leaves_a_board_without_it_alone(tmp_path):
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        for version in "12":
            new = make_distribution(tmp_path / "out", "hello", {"version": version}).release
            assert play("deploy", fleet.inventory(), cwd=tmp_path).returncode == 0
        done = play("rollback", fleet.inventory(), cwd=tmp_path, crossfleet_release="tflite=v1")
        assert (done.returncode, live(fleet[0])) == (0, new)


def test_a_slice_that_never_started_does_not_pass_on_an_earlier_result(tmp_path):
    with sandboxes(tmp_path / "fleet", 2) as fleet:
        for version, limit in [("1", "all"), ("2", "board0")]:
            make_distribution(tmp_path / "out", "hello", {"version": version})
            assert play("deploy", fleet.inventory(), "--limit", limit, cwd=tmp_path).returncode == 0
        done = play("report", fleet.inventory(), cwd=tmp_path)
        assert (done.returncode, done.statuses) == (2, ["passed", "not_reached"])


def test_a_laptop_that_lacks_the_live_build_says_ahead_and_does_not_go_back(tmp_path):
    laptop, office = tmp_path / "laptop", tmp_path / "office"
    old = make_distribution(laptop / "out", "hello", {"version": "1"}).release
    os.utime(laptop / "out/dist/hello-armhf.json", (time.time() - 60,) * 2)
    new = make_distribution(office / "out", "hello", {"version": "2"}).release
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        assert play("deploy", fleet.inventory(), cwd=office).returncode == 0
        done = play("deploy", fleet.inventory(), cwd=laptop)
        assert (done.returncode, done.statuses, live(fleet[0])) == (2, ["refused"], new)

        done = play("status", fleet.inventory(), cwd=laptop)
        board = json.loads((laptop / "out/report.json").read_text())["boards"]["board0"]
        assert (done.returncode, board["ahead"], board["behind"], "Ahead: board0" in done.stdout) == (
            0,
            True,
            False,
            True,
        )

        asked = ["-e", f"crossfleet_release=hello={old}", "-e", "crossfleet_stacks=hello"]
        assert playbooks.run("deploy", fleet.inventory(), *asked, cwd=laptop).returncode == 0
        assert live(fleet[0]) == old
