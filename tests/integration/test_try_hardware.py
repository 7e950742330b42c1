"""The command for people who have a real board, with an emulated one in its place."""

import shutil
import subprocess
import sys

import pytest
from support import lab, playbooks

pytestmark = pytest.mark.long

IDLE_ROLLBACK = """#!/bin/bash
exec {real} "${{1/%rollback.yml/status.yml}}" "${{@:2}}"
"""


def try_hardware(folder, cache, **environment):
    script = [sys.executable, playbooks.ROOT / "scripts/try_hardware.py", folder / "trial", "--without-armnn"]
    options = ["-i", folder / "hosts.json", "-e", f"ansible_ssh_common_args='-F {cache}/lab/ssh_config'"]
    return subprocess.run([*script, *options], env=playbooks.environment(**environment), capture_output=True, text=True)


def statuses(report):
    rows = [[cell.strip() for cell in line.split("|")] for line in report.splitlines() if line.startswith("| ")]
    return [(row[1], row[2]) for row in rows[1:]]


def test_it_tries_a_spare_board_and_leaves_the_others_alone(tmp_path):
    cache, inventory = lab.make_cache(tmp_path / "cache"), tmp_path / "hosts.json"
    lab.write_inventory(inventory, ["pi3", "pi4", "tk1"], lab_cache_dir=cache)
    (tmp_path / "host_vars").mkdir()
    (tmp_path / "host_vars/tk1.yml").write_text("crossfleet_target: armhf")
    (tmp_path / "host_vars/pi4.yml").write_text(
        "{device_run_checks: false, device_after_activate: exit 1, device_keep_releases: 1}"
    )
    login = {"ansible_ssh_common_args": f"-F {cache}/lab/ssh_config"}
    try:
        busy = playbooks.run("site", inventory, "--limit=pi3", cwd=tmp_path, crossfleet_stacks="hello", **login)
        assert busy.returncode == 0, busy.stdout
        assert playbooks.run("lab_up", inventory, "--limit=pi4", cwd=tmp_path).returncode == 0
        done = try_hardware(tmp_path, cache)
    finally:
        playbooks.run("lab_down", inventory, cwd=tmp_path)

    report = (tmp_path / "trial/hardware.md").read_text()
    rows = statuses(report)
    unpassed = [step for step, status in rows if status != "passed"]
    assert (len(rows), unpassed, done.returncode) == (9, ["a service"], 1), done.stdout  # a light board has no systemd
    assert ("pi3 is left out" in done.stdout, "tk1 is left out" in done.stdout) == (True, True)
    assert (report.count("## "), report.count("left out"), "skipped" in report.partition("C++")[2]) == (1, 2, False)
    assert [text for text in ("pi4", "127.0.0.1", str(tmp_path), "/home") if text in report] == []
    homes = cache / "lab/boards"
    assert [path.relative_to(homes).parts[0] for path in homes.glob("*/home/crossfleet/*/current")] == ["pi3"]


def test_a_rollback_that_leaves_the_update_live_does_not_pass(tmp_path):
    cache, inventory = lab.make_cache(tmp_path / "cache"), tmp_path / "hosts.json"
    lab.write_inventory(inventory, ["pi4"], lab_cache_dir=cache)
    path = playbooks.environment()["PATH"]
    stand_in = tmp_path / "ansible-playbook"
    stand_in.write_text(IDLE_ROLLBACK.format(real=shutil.which("ansible-playbook", path=path)))
    stand_in.chmod(0o755)
    try:
        assert playbooks.run("lab_up", inventory, cwd=tmp_path).returncode == 0
        done = try_hardware(tmp_path, cache, PATH=f"{tmp_path}:{path}")
    finally:
        playbooks.run("lab_down", inventory, cwd=tmp_path)

    steps = dict(statuses((tmp_path / "trial/hardware.md").read_text()))
    assert (steps["an update"], steps["the first release again"]) == ("passed", "failed"), done.stdout
