"""A run ships the builds that it planned, whatever another run in the same folder does meanwhile."""

import shlex
import subprocess

import pytest
from support import playbooks
from support.apps import write
from support.sandbox import sandboxes

PLAYBOOK = """
- ansible.builtin.import_playbook: crossfleet.arm.build
- hosts: localhost
  gather_facts: false
  tasks:
    - ansible.builtin.command: sh staging.sh
- ansible.builtin.import_playbook: crossfleet.arm.deploy
"""


@pytest.mark.parametrize("when", ["after_the_build", "between_waves"])
def test_production_does_not_get_the_build_for_staging(tmp_path, tmp_path_factory, when):
    def variables(name):
        write(tmp_path / name, {"mine": f"#!/bin/sh\necho {name}\n"})
        apps = {"mine": {"path": tmp_path / name, "build": "none"}}
        return {"crossfleet_apps": apps, "crossfleet_target": "armhf", "crossfleet_keep_builds": 1, **cache}

    cache = {"crossfleet_cache_dir": tmp_path_factory.getbasetemp() / "apps", "crossfleet_stacks": "mine"}
    staging = shlex.join(playbooks.command("build", ",", **variables("staging")))
    write(tmp_path, {"staging.sh": f"cd {tmp_path} && {staging} </dev/null >staging.log 2>&1", "both.yml": PLAYBOOK})
    with sandboxes(tmp_path / "fleet", 2) as fleet:
        inventory = fleet.inventory(**variables("production"))
        if when == "after_the_build":
            done = playbooks.run(tmp_path / "both.yml", inventory, cwd=tmp_path)
        else:
            done = between_waves(fleet, inventory, tmp_path)
        assert done.returncode == 0, done.stdout
        live = [(board.home / "crossfleet/mine/current/libexec/mine").read_text().split()[-1] for board in fleet]
    assert live == ["production", "production"]
    assert "staging" in subprocess.getoutput(f"tar -xzOf {tmp_path}/out/dist/mine-armhf.tar.gz mine-dist/libexec/mine")


def between_waves(fleet, inventory, folder):
    """The first board's hook waits until the other run has ended."""
    hook = 'touch "$HOME/waiting"; until [ -e "$HOME/go" ]; do sleep 0.1; done'
    homes = " ".join(f"{board.home}/go" for board in fleet)
    script = f"until [ -e {fleet[0].home}/waiting ]; do sleep 0.1; done; sh staging.sh; touch {homes}"
    with subprocess.Popen(["timeout", "600", "sh", "-c", script], cwd=folder, env=playbooks.environment()) as other:
        settings = {"crossfleet_wave_size": 1, "crossfleet_before_activate": hook, "crossfleet_hook_timeout": 600}
        done = playbooks.run("site", inventory, cwd=folder, **settings)
        other.terminate()
    return done
