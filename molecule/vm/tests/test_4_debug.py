"""Backtraces and gdb, which need a kernel of the board's own."""

import subprocess

from support import playbooks

testinfra_hosts = ["ansible://boards"]

DATA = "crossfleet/beacon/data"


def debug(vm, command, *gdb_commands):
    words = [playbooks.ROOT / "scripts/debug", vm.scenario.inventory, vm.name, command, "--batch"]
    words += [f"--ex={each}" for each in gdb_commands]
    done = subprocess.run(words, cwd=vm.scenario.work, env=playbooks.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_service_has_its_own_name_and_gdb_attaches_to_it(vm):
    vm.play("site")
    before = vm.run("pgrep -x beacon")
    said = debug(vm, "beacon", "backtrace", "frame function main")
    assert "in sleep ()" in said  # from the board's own C library, or the carried one
    assert "second++) sleep(1);" in said
    assert vm.run("pgrep -x beacon") == before


def test_gdb_starts_a_program_that_has_arguments(vm):
    assert '"two words"' in debug(vm, "beacon 'two words'", "break ask_the_system", "continue", "kill")


def test_a_service_that_dies_of_a_signal_has_a_backtrace(vm):
    vm.run(f"touch {DATA}/fatal {DATA}/poison")
    vm.wait_for("! systemctl --user is-active crossfleet-beacon")
    report = vm.play("status", "failed")
    vm.run(f"systemctl --user stop crossfleet-beacon; rm {DATA}/fatal {DATA}/poison")
    assert "Backtrace after SIGABRT" in report["log"]
    assert "The crash was in main (beacon.c:32)" in report["reason"]
