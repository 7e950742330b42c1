"""The reports, the exit status and the public plugins, in real Ansible runs."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import ansible_runner
import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import make_distribution
from junitparser import JUnitXml
from report_support import board, save_run
from support import playbooks
from support.sandbox import sandboxes

HOSTILE = "<b>{{ 7 * 7 }}$(id)"
FAILS_IF_MARKED = Check("probe", r"if [ -e ~/broken ]; then printf '{{ 6 * 7 }} \377\033]0;x\007'; exit 1; fi")


def report(folder):
    return json.loads((folder / "report.json").read_bytes())


def statuses(folder):
    return {name: entry["status"] for name, entry in report(folder)["boards"].items()}


def failed_in_recap(output):
    return set(re.findall(r"^(.+?) +: ok=.* failed=1", output, re.MULTILINE))


@pytest.fixture
def fleet(tmp_path):
    with sandboxes(tmp_path / "fleet", 2) as boards:
        yield boards


def test_only_boards_that_did_not_pass_fail_in_the_recap(tmp_path, fleet):
    (fleet.add(HOSTILE).home / "broken").touch()
    fleet[0].stop()
    make_distribution(tmp_path / "out", "hello", checks=[FAILS_IF_MARKED])
    done = playbooks.run("deploy", fleet.inventory(crossfleet_stacks=["hello"]), cwd=tmp_path)

    assert done.returncode != 0
    assert statuses(tmp_path / "out") == {"board0": "unreachable", "board1": "passed", HOSTILE: "failed"}, done.stdout
    assert failed_in_recap(done.stdout) == {"board0", HOSTILE}
    assert "nothing listens on that port" in done.stdout
    assert "{{ 6 * 7 }}" in done.stdout
    assert "\x1b" not in done.stdout
    assert {suite.name for suite in JUnitXml.fromfile(str(tmp_path / "out/junit.xml")) if suite.failures} == {HOSTILE}


def test_slices_of_ansible_runner_merge_into_one_report(tmp_path, fleet):
    fleet.add("board2")
    inventory = fleet.inventory(crossfleet_stacks=["hello"])
    folders = {"board0": tmp_path / "out", "board1": tmp_path / "out", "board2": tmp_path / "elsewhere"}
    for folder in set(folders.values()):
        make_distribution(folder, "hello", checks=[FAILS_IF_MARKED])

    def start(playbook, limit=None, **variables):
        private = tmp_path / f"runner-{limit}"
        private.mkdir(exist_ok=True)
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        return ansible_runner.run_async(
            private_data_dir=str(private),
            playbook=f"crossfleet.arm.{playbook}",
            inventory=str(inventory),
            limit=limit,
            cmdline=f"-e '{json.dumps(variables, default=str)}'",
            envvars=playbooks.environment(PATH=path),
            quiet=True,
        )

    def finish(thread, runner):
        thread.join()
        return runner.status

    slices = [start("deploy", name, crossfleet_output_dir=folder) for name, folder in folders.items()]
    assert [finish(*each) for each in slices] == ["successful"] * 3

    assert finish(*start("report", crossfleet_output_dir=tmp_path / "out")) == "failed"
    assert statuses(tmp_path / "out") == {"board0": "passed", "board1": "passed", "board2": "not_reached"}
    merge = start("report", crossfleet_output_dir=tmp_path / "out", crossfleet_merge_from=[tmp_path / "else*"])
    assert finish(*merge) == "successful"
    assert statuses(tmp_path / "out") == dict.fromkeys(folders, "passed")


def test_a_killed_run_leaves_no_stale_pass_and_its_report_can_be_remade(tmp_path, fleet):
    out = tmp_path / "out"
    save_run(out, [board("board0"), board("board1")])
    assert playbooks.run("report", ",", cwd=tmp_path).returncode == 0
    (fleet[1].home / "slow").touch()
    make_distribution(out, "hello", checks=[Check("wait", "if [ -e ~/slow ]; then touch ~/waiting; sleep 100; fi")])
    inventory = fleet.inventory(crossfleet_stacks=["hello"])

    with subprocess.Popen(
        playbooks.command("deploy", inventory, "--forks=1"),
        cwd=tmp_path,
        env=playbooks.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as run:
        while not (fleet[1].home / "waiting").exists() and run.poll() is None:
            time.sleep(0.1)
        playbooks.kill(run)

    assert (report(out)["passed"], report(out)["runs"][0]["finished"]) == (False, False)
    done = playbooks.run("report", inventory, cwd=tmp_path)
    assert done.returncode != 0
    assert "1 run did not reach the end" in done.stdout
    assert statuses(out) == {"board0": "passed", "board1": "not_reached"}


def test_a_problem_fails_the_report_and_check_mode_writes_nothing(tmp_path):
    save_run(tmp_path / "out", [board("pi3")], problem=("build", "It broke"))
    done = playbooks.run("report", ",", "--check", cwd=tmp_path)
    assert done.returncode != 0
    assert "1 of 1 board passed; build failed" in done.stdout
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["results"]


def test_the_public_module_and_filter(tmp_path):
    logs = Path(__file__).parents[1] / "fixtures/test_output"
    done = playbooks.run(logs.parent / "public_plugins.yml", ",", "--check", cwd=tmp_path, logs=logs)
    assert done.returncode == 0, done.stdout
