"""Boards that the earlier releases of crossfleet deployed to, and those releases' locks. Their own code runs."""

import json
import subprocess
import sys
import time

import pytest
from fleet_support import live, make_distribution, play
from support import playbooks, released
from support.sandbox import sandboxes

KILL_THE_JOB = 'kill -s KILL -- "-$(cut -d " " -f 6 /proc/$$/stat)"'
STAND_STILL = "touch began; until [ -e go ]; do sleep 0.1; done"
BUILD = "import sys, fleet_support as f; print(f.make_distribution('out', 'hello', {'version': sys.argv[1]}).release)"


class OlderController:
    def __init__(self, folder, version):
        self.folder, self.version = folder, version
        collections = released.collections_of(version, folder)
        tests = collections / "ansible_collections/crossfleet/arm/tests"
        self.env = {"ANSIBLE_COLLECTIONS_PATH": str(collections), "PYTHONPATH": f"{collections}:{tests}"}

    def build(self, version):
        command = [sys.executable, "-c", BUILD, version]
        return subprocess.check_output(command, cwd=self.folder, env=self.env, text=True).strip()

    def own_copy(self, inventory):
        """1.0.0 refuses a variable that it does not know."""
        content = json.loads(inventory.read_text())
        if self.version == "1.0.0":
            del content["all"]["vars"]["crossfleet_allow_volatile_home"]
        (self.folder / inventory.name).write_text(json.dumps(content))
        return self.folder / inventory.name

    def deploy(self, inventory, **variables):
        variables["crossfleet_stacks"] = ["hello"]
        return playbooks.run("deploy", self.own_copy(inventory), cwd=self.folder, env=self.env, **variables)


@pytest.fixture(params=released.COMMITS)
def older(request, tmp_path):
    return OlderController(tmp_path / "older", request.param)


@pytest.fixture
def fleet(tmp_path):
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        yield fleet


def test_its_board_is_upgraded_and_rolled_back_past_an_unconfirmed_release(older, fleet, tmp_path):
    [board], inventory = fleet, fleet.inventory()
    confirmed = []
    for version in "12":
        confirmed.append(older.build(version))
        assert older.deploy(inventory).returncode == 0
    unconfirmed = older.build("3")
    assert older.deploy(inventory, crossfleet_health_check=KILL_THE_JOB).returncode != 0
    assert live(board) == unconfirmed
    assert "has not finished" in play("status", inventory, cwd=tmp_path).boards["board0"]["reason"]

    new = make_distribution(tmp_path / "out", "hello", {"version": "4"}).release
    assert (play("deploy", inventory, cwd=tmp_path).returncode, live(board)) == (0, new)
    for release in reversed(confirmed):
        assert (play("rollback", inventory, cwd=tmp_path).returncode, live(board)) == (0, release)


def test_each_honours_the_lock_of_the_other(older, fleet, tmp_path):
    [board], inventory = fleet, fleet.inventory()

    def while_standing_still(folder, env, own_inventory, other):
        variables = {"crossfleet_stacks": ["hello"], "crossfleet_health_check": STAND_STILL}
        command = playbooks.command("deploy", own_inventory, **variables)
        with subprocess.Popen(command, cwd=folder, env=playbooks.environment(**env), stdin=subprocess.DEVNULL) as first:
            try:
                while not (board.home / "began").exists():
                    assert first.poll() is None
                    time.sleep(0.1)
                assert "holds the board's lock" in " ".join(other().stdout.split())
            finally:
                (board.home / "go").touch()
        assert first.returncode == 0
        board.run("rm began go")

    older.build("1")
    new = make_distribution(tmp_path / "out", "hello", {"version": "2"}).release
    unwilling = {"crossfleet_lock_wait": 0}
    by_name = {"crossfleet_release": new}
    while_standing_still(
        older.folder,
        older.env,
        older.own_copy(inventory),
        lambda: play("deploy", inventory, cwd=tmp_path, **unwilling, **by_name),
    )
    make_distribution(tmp_path / "out", "hello", {"version": "3"})
    while_standing_still(tmp_path, {}, inventory, lambda: older.deploy(inventory, **unwilling))
