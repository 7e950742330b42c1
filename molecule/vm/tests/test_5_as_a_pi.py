"""What a real Pi's kernel, sudo and journal do to an app."""

import os
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import apt
from support import playbooks
from support.apps import write

testinfra_hosts = ["ansible://vm32"]

SAYS_ITS_FOLDERS = '#!/bin/sh\necho "$CROSSFLEET_DATA $(cat "$CROSSFLEET_CONFIG/word")"\n'


def test_the_board_names_its_model_and_has_its_journal_in_memory(vm):
    assert vm.run("cat /proc/device-tree/model; grep ^Model /proc/cpuinfo").count("Raspberry Pi 4 Model B") == 2
    assert vm.run("ls -d /run/log/journal/* /var/log/journal/*/*.journal 2>/dev/null | cut -d/ -f2") == "run"


def test_sudo_and_a_system_unit_reach_the_live_data_and_a_check_through_sudo_does_not(vm, tmp_path):
    write(tmp_path / "project", {"asks": SAYS_ITS_FOLDERS})
    check = {"run": 'sudo "$CROSSFLEET_RELEASE/bin/asks"', "expect": "asks.scratch/data new"}
    app = {"path": tmp_path / "project", "build": "none", "config": {"word": {"content": "new"}}, "checks": check}
    vm.play("site", crossfleet_apps={"asks": app}, crossfleet_stacks="asks", crossfleet_output_dir=tmp_path / "out")
    for start in ("sudo", "sudo systemd-run --quiet --pipe"):
        assert vm.run(f"{start} ~/crossfleet/asks/current/bin/asks") == "/home/pi/crossfleet/asks/data new"
    assert vm.run("stat -c %U crossfleet/asks/data") == "pi"


@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_a_program_with_a_fixed_address_runs_whichever_patchelf_the_builder_has(vm, tmp_path, monkeypatch, suite):
    """Debian 12 and Ubuntu 22.04 have patchelf 0.14. Debian 13, and Ubuntu from 24.04 on, have 0.18."""
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    packages = ["patchelf", "libc6", "libstdc++6", "libgcc-s1"]
    apt.download(tmp_path / "apt", apt.debian_mirror(), suite, architecture, packages, tmp_path)
    for package in tmp_path.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, tmp_path / "root"], check=True)
    loader = next(path for path in (tmp_path / "root").rglob("*-linux-gnu/ld-linux*"))
    [libraries] = (tmp_path / "root").glob("usr/lib/*-linux-gnu")
    start = f"{loader} --library-path {loader.parent}:{libraries} {tmp_path}/root/usr/bin/patchelf"
    write(tmp_path, {"tools/patchelf": f'#!/bin/sh\necho >>{tmp_path}/used\nexec {start} "$@"\n'})
    monkeypatch.setenv("PATH", f"{tmp_path}/tools:{os.environ['PATH']}")

    rules = f"# {tmp_path}\nall:\n\tgcc -no-pie -o fixed main.c\n"
    rules += "\tgcc -no-pie -Wl,-Ttext-segment=0x20000 -o higher main.c\n"
    source = "#include <stdlib.h>\nchar room[1 << 20];\nint main(void) { return room[99999] || !malloc(1000); }\n"
    write(tmp_path / "project", {"Makefile": rules, "main.c": source})
    app = {"path": tmp_path / "project", "checks": ["fixed", "higher"]}
    vm.run("echo 65536 | sudo tee /proc/sys/vm/mmap_min_addr")
    vm.play("site", crossfleet_apps={"fixed": app}, crossfleet_stacks="fixed", crossfleet_output_dir=tmp_path / "out")
    assert (tmp_path / "used").exists()


def test_a_crash_is_in_the_log_after_a_power_cut(vm):
    vm.play("site")
    vm.beacon()
    vm.run("rm -rf crossfleet/beacon/logs /run/user/1000/crossfleet-beacon.service.crash")
    crash = "systemctl --user kill --kill-who=main --signal=SEGV crossfleet-beacon"
    vm.run(crash)
    vm.wait_for("test -s crossfleet/beacon/logs/crash.log && systemctl --user is-active crossfleet-beacon")
    written = vm.run("stat -c %y crossfleet/beacon/logs/crash.log")
    vm.forget_beacon()
    vm.run(crash)
    vm.beacon()
    assert vm.run("stat -c %y crossfleet/beacon/logs/crash.log") == written

    vm.cut_power_and_boot()
    assert "crossfleet-crash" not in vm.run("journalctl --no-pager")
    said = subprocess.check_output(vm.command("logs"), cwd=vm.scenario.work, env=playbooks.environment(), text=True)
    assert ("The last crash, in an earlier boot" in said, "Backtrace after SIGSEGV" in said) == (True, True), said


def test_the_last_log_is_kept_through_a_reboot(vm):
    vm.beacon()
    boot = vm.run("cat /proc/sys/kernel/random/boot_id")
    vm.lab("lab_reboot")
    assert vm.run("head -n 1 crossfleet/beacon/logs/last.log") == boot
