"""The playbook `dev` beside a real service, and gdb on its build."""

import signal
import subprocess

from support.dev import Dev

testinfra_hosts = ["ansible://vm32"]

RUNS = "systemctl --user is-active crossfleet-beacon"


def test_dev_stands_in_for_the_service_until_it_is_killed(vm):
    vm.play("site")
    live = vm.run("readlink crossfleet/beacon/current")
    limit = f"--limit={vm.name},localhost"
    with Dev(vm.scenario.inventory, limit, cwd=vm.scenario.work, crossfleet_stacks="beacon") as dev:
        dev.until("The live beacon is stopped until dev ends")
        vm.wait_for("test -s crossfleet/.dev/beacon/data/beacon")
        assert vm.host.run(RUNS).rc
        # It has the service's argument and environment.
        assert vm.run("cat crossfleet/.dev/beacon/data/beacon") == vm.run("cat crossfleet/beacon/data/beacon")

        steps = ["--ex=break main", "--ex=continue", "--ex=kill"]
        said = subprocess.check_output([vm.scenario.output / "dev/beacon/gdb", "--batch", *steps], text=True)
        assert "beacon.c:" in said
        dev.end(signal.SIGKILL)
    vm.wait_for(RUNS)
    assert (vm.run("readlink crossfleet/beacon/current"), vm.run("pgrep -cx beacon")) == (live, "1")
