"""A service's life. Each test leaves version 1 running."""

import subprocess

import pytest
from support import playbooks

testinfra_hosts = ["ansible://boards"]

UNIT = ".config/systemd/user/crossfleet-beacon.service"
POISON = "crossfleet/beacon/data/poison"


@pytest.fixture(scope="session")
def built(scenario):
    """The variables that deploy another build of the app."""

    def build(version, **variables):
        variables |= {"version": version, "crossfleet_output_dir": scenario.work / f"out-{version}"}
        done = scenario.play("build", crossfleet_stacks="beacon", **variables)
        assert done.returncode == 0, done.stdout
        return variables

    return {"2": build("2"), "late": build("late", dies_after=4)}


def test_a_late_crash_rolls_the_board_back(vm, built):
    report = vm.play("deploy", "rolled_back", watch=15, crossfleet_hook_timeout=1, **built["late"])
    assert "ended with exit code 7" in report["reason"]
    assert "the camera is gone" in report["log"]
    assert vm.beacon()[0] == "1"


def test_a_new_release_goes_live_and_is_rolled_back(vm, built):
    vm.play("deploy", **built["2"])
    assert vm.beacon()[0] == "2"
    assert vm.play("rollback")["stacks"]["beacon"]["service"] == "running"
    assert vm.beacon()[0] == "1"


def test_a_dead_service_fails_its_board_until_a_deploy_repairs_it(vm):
    vm.run(f"touch {POISON}")
    vm.wait_for("! systemctl --user is-active crossfleet-beacon")
    for playbook in ("status", "verify"):
        report = vm.play(playbook, "failed")
        assert "is dead: it ended with exit code 7" in report["reason"]
        assert "the camera is gone" in report["log"]
    vm.play("deploy", "failed")

    vm.run(f"systemctl --user stop crossfleet-beacon; rm {POISON}")
    assert "was restarted" in vm.play("deploy")["notes"][0]
    assert vm.play("status")["stacks"]["beacon"]["service"] == "running"


def test_a_damaged_unit_is_noticed_and_restored(vm):
    unit = vm.run(f"cat {UNIT}; : >{UNIT}")
    assert "missing or damaged" in vm.play("status", "failed")["reason"]
    vm.play("deploy")
    assert vm.run(f"cat {UNIT}") == unit


def test_a_service_that_has_finished_is_not_dead(vm):
    vm.play("deploy", ends_with=0)
    assert vm.play("status")["stacks"]["beacon"]["service"] == "finished"
    vm.play("rollback")


def test_a_service_that_says_it_is_ready_ends_the_watch(vm):
    # Were it watched, this would take an hour.
    vm.play("deploy", watch=3600, settings={"Type": "notify", "TasksMax": 64})
    assert vm.run("systemctl --user show --value -p TasksMax crossfleet-beacon") == "64"
    vm.play("rollback")


def test_the_probe_finds_a_limit_or_a_unit_that_a_stock_pi_lacks(vm):
    report = vm.play("deploy", "refused", settings={"MemoryMax": "64M", "IOWeight": 10}, after="no-such")
    memory, io, unit = report["reason"].splitlines()
    assert ("cgroup_enable=memory" in memory, "Delegate=io" in io, "no-such.service" in unit) == (True, True, True)
    assert "upload" not in report["seconds"]


def test_a_setting_that_systemd_does_not_know_changes_nothing(vm):
    report = vm.play("deploy", "failed", settings={"MemoryMaximum": "1M"})
    assert "nothing was changed" in report["reason"]
    assert "MemoryMaximum" in report["log"]
    assert vm.play("status")["stacks"]["beacon"]["service"] == "running"


def test_after_a_reboot_the_service_waits_for_a_slow_network(vm):
    vm.play("deploy", after="network-online.target")
    # The route comes only once the user's systemd has begun to start the service, and a while after that.
    slow = "[Service]\\nExecStartPre=sh -c 'until systemctl -q is-active user@1000; do sleep 1; done; sleep 8'\\n"
    folder = "/etc/systemd/system/lab-network.service.d"
    vm.run(f'sudo mkdir {folder} && printf "{slow}" | sudo tee {folder}/slow.conf')
    vm.forget_beacon()
    vm.lab("lab_reboot")
    assert vm.beacon()[:2] == ["1", "online"]
    vm.run(f"sudo rm -r {folder} && sync")
    vm.play("rollback")


def test_a_power_cut_just_after_a_deploy_keeps_the_new_release(vm, built):
    vm.play("deploy", **built["2"])
    vm.cut_power_and_boot()
    assert vm.play("status")["stacks"]["beacon"]["service"] == "running"
    assert vm.beacon()[0] == "2"
    vm.play("rollback")


def test_a_release_that_was_not_confirmed_does_not_survive_a_boot(vm, built):
    command = vm.command("deploy", watch=3600, **built["2"])
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=vm.scenario.work, env=playbooks.environment(), **quiet) as controller:
        try:
            vm.wait_for("grep -q ^2 crossfleet/beacon/data/beacon")
            vm.forget_beacon()
        finally:
            vm.lab("lab_power_cut")
    assert controller.returncode != 0

    vm.lab("lab_up")
    assert vm.beacon()[0] == "1"
    assert "rolled back by itself" in vm.play("status")["notes"][0]
