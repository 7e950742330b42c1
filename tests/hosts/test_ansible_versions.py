"""Installations of Ansible on which crossfleet cannot run. Each gets one clear message."""

import subprocess
import sys

import pytest
from support import lab, playbooks


def install(folder, *requirements):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", *requirements], check=True)
    return folder / "bin/ansible-playbook"


def play(program, playbook, folder):
    command = [program, *playbooks.command(playbook, folder / "hosts.json")[1:]]
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, cwd=folder, env=playbooks.environment(), check=False, **options)


@pytest.mark.parametrize("version", ["2.16", "2.18"], ids=["Ubuntu 24.04's", "the last that is too old"])
def test_one_that_is_too_old_gets_one_clear_message(tmp_path, version):
    program = install(tmp_path / "venv", f"ansible-core=={version}.*")
    lab.write_inventory(tmp_path / "hosts.json", lab_cache_dir=tmp_path)
    done = play(program, "site", tmp_path)
    assert done.returncode != 0
    assert done.stdout.count("crossfleet needs ansible-core 2.19 or later") == 1, done.stdout


def test_a_user_who_upgraded_without_pydantic_gets_one_clear_message(tmp_path):
    program = install(tmp_path / "venv", "ansible-core==2.19.*")
    lab.write_inventory(tmp_path / "hosts.json", lab_cache_dir=tmp_path)
    (tmp_path / "role.yml").write_text("[{hosts: localhost, gather_facts: false, roles: [crossfleet.arm.toolchain]}]")
    for playbook in ("site", tmp_path / "role.yml"):
        done = play(program, playbook, tmp_path)
        assert done.returncode != 0
        assert done.stdout.count("crossfleet needs pydantic 2.10 or later") == 1, done.stdout
        assert "Traceback" not in done.stdout
