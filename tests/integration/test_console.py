"""The callback `progress`, and the playbooks `doctor` and `init`."""

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import make_distribution
from support import playbooks, terminal
from support.sandbox import sandboxes

PROGRESS = {"ANSIBLE_STDOUT_CALLBACK": "crossfleet.arm.progress"}
HELLO = {"crossfleet_stacks": "hello"}
OLD_LIBC = 'echo "./x: /lib/libc.so.6: version \\`GLIBC_2.34\' not found"; exit 1'


@pytest.fixture
def fleet(tmp_path):
    make_distribution(tmp_path / "out", "hello")
    with sandboxes(tmp_path / "fleet", 3) as boards:
        yield boards


def play(playbook, fleet, *arguments, **variables):
    inventory = fleet.inventory(**HELLO | variables)
    return playbooks.run(playbook, inventory, *arguments, cwd=fleet.folder.parent, env=PROGRESS)


def test_a_pipe_gets_a_line_for_each_step_and_v_gives_the_usual_output(fleet):
    done = play("deploy", fleet)
    steps = done.stdout.partition("Stack hello")[0].strip().splitlines()
    assert sorted(line.partition(" (")[0] for line in steps) == [f"board{n}: hello greet: passed" for n in range(3)]
    assert (done.returncode, "\x1b" in done.stdout, "PLAY" in done.stdout) == (0, False, False)
    assert all(word in play("deploy", fleet, "-v").stdout for word in ("PLAY [Probe]", "TASK [", "PLAY RECAP"))


def test_each_failure_is_shown_once_and_last(fleet, tmp_path):
    make_distribution(tmp_path / "out", "hello", {"a": "b"}, [Check("starts", OLD_LIBC)])
    fleet[2].stop()
    done = play("deploy", fleet)
    before, _, ending = done.stdout.partition("Reports in")
    assert done.returncode != 0
    assert (ending.count("Cause:"), ending.count("Remedy:"), "Connection refused" in before) == (2, 2, False)
    log = tmp_path / "out/logs/board0.failed.log"
    assert (f"Log: {log}" in ending, "GLIBC_2.34" in log.read_text()) == (True, True)
    assert not any(noise in done.stdout for noise in ("fatal:", "FAILED!", "Traceback", '{"', "Origin:", "Failed on"))


def test_a_failure_with_no_report_is_shown_too(fleet):
    done = play("deploy", fleet, crossfleet_keep_release=2)
    assert done.returncode != 0
    assert done.stdout.count("The nearest known one is 'crossfleet_keep_releases'") == 1
    assert len(done.stdout.strip().splitlines()) == 2


def test_a_users_own_tasks_are_shown_as_ever(fleet, tmp_path):
    (tmp_path / "own.yml").write_text(
        "- {name: Mine, hosts: board0, gather_facts: false, roles: [crossfleet.arm.device],"
        " tasks: [{name: Say, debug: {msg: my words}}]}"
    )
    done = play(tmp_path / "own.yml", fleet)
    assert all(word in done.stdout for word in ("PLAY [Mine]", "TASK [Say]", "my words", "PLAY RECAP")), done.stdout


def test_a_terminal_has_a_live_line_for_each_board(fleet, tmp_path):
    command = playbooks.command("deploy", fleet.inventory(**HELLO))
    code, screens = terminal.screens(command, tmp_path, playbooks.environment(**PROGRESS))
    assert any("━" in line and line.endswith(" upload") for screen in screens for line in screen)
    final = screens[-1]
    assert sorted(" ".join(line.replace("━", "").split()) for line in final[:3]) == [
        f"board{n} passed" for n in range(3)
    ]
    assert (code, final[3]) == (0, "Stack hello")


def test_the_doctor_lists_all_at_once_and_changes_nothing(fleet, tmp_path):
    cache = {"crossfleet_cache_dir": tmp_path / "cache"}
    assert play("doctor", fleet, **cache).stdout.strip().endswith("Found no problem.")
    fleet[1].stop()
    fleet.add("pi0", files={"proc/cpuinfo": "model name: ARMv6\nFeatures: half thumb vfp\nCPU architecture: 7\n"})
    fleet.add("typo")
    own = {"typo": {"crossfleet_hook_timeout": "soon"}, "pi0": {"crossfleet_stacks": "armnn"}}
    inventory = fleet.inventory(own, **HELLO, **cache, crossfleet_job=2)
    done = playbooks.run("doctor", inventory, cwd=tmp_path, env=PROGRESS)
    said = " ".join(done.stdout.split())
    for part in ("board board0: ok", "Connection refused", "needs a CPU with NEON", "'crossfleet_job'", "'soon'"):
        assert said.count(part) == 1, done.stdout
    assert (done.returncode != 0, said.endswith("Found 4 problems.")) == (True, True), done.stdout
    assert [path for board in fleet for path in board.home.iterdir()] == []
    assert ([path.name for path in (tmp_path / "out").iterdir()], (tmp_path / "cache").exists()) == (["dist"], False)


def test_init_writes_only_into_an_empty_folder(tmp_path):
    def init(*arguments):
        return playbooks.run("init", ",", *arguments, cwd=tmp_path, env=PROGRESS)

    assert (init("--check").returncode, list(tmp_path.iterdir())) == (0, [])
    assert init().returncode == 0
    assert "Nothing has changed" in init().stdout
    (tmp_path / "hosts.yml").write_text("mine")
    assert ("is not empty" in init().stdout, (tmp_path / "hosts.yml").read_text()) == (True, "mine")


def test_the_doctor_finds_no_problem_in_a_new_project_whose_lab_has_never_run(tmp_path):
    assert playbooks.run("init", ",", cwd=tmp_path).returncode == 0
    done = playbooks.run("doctor", "hosts.yml", cwd=tmp_path, env=PROGRESS, crossfleet_cache_dir=tmp_path / "cache")
    assert (done.returncode, "It is not running" in done.stdout) == (0, True), done.stdout
