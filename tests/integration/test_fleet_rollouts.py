"""Rollouts, by real playbook runs over SSH."""

import subprocess

import runner_support
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import live, make_distribution, model_release, play, says
from support.sandbox import sandboxes

WELL = Check("well", 'echo ran >>"$HOME/ran"; [ ! -e "$HOME/sick" ]')


def build(tmp_path, version):
    return make_distribution(tmp_path / "out", "hello", {"version": version}, [WELL]).release


def test_waves_halt_and_are_undone_and_a_rerun_does_what_is_left(tmp_path):
    with sandboxes(tmp_path / "fleet", 5) as fleet:
        old = build(tmp_path, "1")
        inventory = fleet.inventory()
        done = play("deploy", inventory, "--check", cwd=tmp_path)
        assert (done.returncode, done.boards) == (0, {})
        assert f"board4: Would deploy hello {old}: upload the release; check well" in done.stdout
        assert not any((board.home / "crossfleet").exists() for board in fleet)
        assert play("deploy", inventory, "--limit", "!board1", cwd=tmp_path).returncode == 0

        # Set on the boards, these are not among the variables of localhost, which plans the rollout.
        policy = {"canaries": ["board3"], "wave_size": 1, "max_failures": 0, "rollback_on_halt": True}
        inventory = fleet.inventory({b.name: {f"crossfleet_{k}": v for k, v in policy.items()} for b in fleet})
        new = build(tmp_path, "2")
        (fleet[2].home / "sick").touch()
        done = play("deploy", inventory, cwd=tmp_path)
        assert done.returncode != 0
        assert done.statuses == ["rolled_back", "rolled_back", "failed", "rolled_back", "not_reached"]
        assert [live(board) for board in fleet] == [old, None, old, old, old]

        inventory = fleet.inventory()
        fleet[0].stop()
        done = play("deploy", inventory, "--limit", "boards", cwd=tmp_path)  # the driver is the board that is down
        assert done.statuses == ["unreachable", "passed", "failed", "passed", "passed"]
        assert [done.boards[name]["stacks"]["hello"]["bytes_sent"] for name in ("board1", "board2")] == [0, 0]

        fleet[0].start()
        (fleet[2].home / "sick").unlink()
        before = [board.commands() for board in fleet]
        assert play("deploy", inventory, cwd=tmp_path).returncode == 0
        assert [live(board) for board in fleet] == [new] * 5
        assert [board.commands() - count for board, count in zip(fleet, before, strict=True)] == [3, 1, 3, 1, 1]
        assert [(board.home / "ran").read_text().count("ran") for board in fleet] == [2, 1, 4, 2, 2]


def test_a_model_that_fails_stops_at_the_canary(tmp_path):
    with sandboxes(tmp_path / "fleet", 2) as fleet:
        inventory = fleet.inventory()
        old = make_distribution(tmp_path / "out", "hello", *model_release({"net": says()})).release
        assert play("deploy", inventory, cwd=tmp_path).returncode == 0
        make_distribution(tmp_path / "out", "hello", *model_release({"net": says(wrong=7, largest_error=0.9)}))
        done = play("deploy", inventory, cwd=tmp_path, crossfleet_canaries=1)
        assert done.statuses == ["failed", "not_reached"]
        assert [live(board) for board in fleet] == [old, old]
        (net,) = done.boards["board0"]["stacks"]["hello"]["checks"]["models"]["models"]
        assert (net["largest_error"], net["live"]["largest_error"], net["live"]["release"]) == (0.9, 1e-5, old)


def test_the_role_in_a_users_play_then_verify_status_and_rollback(tmp_path):
    playbook = tmp_path / "own.yml"
    playbook.write_text("- hosts: boards\n  gather_facts: false\n  roles: [crossfleet.arm.device]\n")
    with sandboxes(tmp_path / "fleet", 2) as fleet:
        inventory = fleet.inventory()
        old = build(tmp_path, "1")
        assert play(playbook, inventory, cwd=tmp_path).returncode == 0
        new = build(tmp_path, "2")
        (fleet[1].home / "sick").touch()
        assert play(playbook, inventory, cwd=tmp_path).returncode != 0
        assert [live(board) for board in fleet] == [new, old]

        (tmp_path / "out/dist").rename(tmp_path / "gone")
        assert play("verify", inventory, cwd=tmp_path).statuses == ["passed", "failed"]
        (fleet[0].home / "crossfleet/hello/current/version").write_text("3")
        done = play("status", inventory, cwd=tmp_path)
        assert done.statuses == ["failed", "passed"]
        assert done.boards["board0"]["stacks"]["hello"]["drift"] == ["version"]
        assert play("rollback", inventory, cwd=tmp_path).statuses == ["passed", "failed"]
        assert [live(board) for board in fleet] == [old, old]

        fleet[1].stop()
        (tmp_path / "gone").rename(tmp_path / "out/dist")
        done = play("deploy", inventory, "--check", cwd=tmp_path)
        assert done.returncode != 0
        assert "board1: Would not pass (unreachable)" in done.stdout


def test_a_split_suite_runs_each_test_once_and_decides_for_all(tmp_path):
    subprocess.run(["g++", runner_support.SOURCES / "gtest.cpp", "-lgtest", "-o", tmp_path / "suite"], check=True)
    program = (tmp_path / "suite").read_bytes()
    run = 'install "$CROSSFLEET_RELEASE/suite" .; sleep 1; ./suite "$@" >log; rc=$?; tee -a ~/log <log; exit $rc'

    def deploy(trouble):
        check = Check("suite", f"export {trouble}; {run}", "tests", runner="gtest")
        release = make_distribution(tmp_path / "out", "hello", {"suite": program}, [check]).release
        return release, play("deploy", fleet.inventory(), cwd=tmp_path, crossfleet_split_tests=True)

    with sandboxes(tmp_path / "fleet", 3) as fleet:
        good, done = deploy("TROUBLE_Pool=none")
        assert [board["stacks"]["hello"]["checks"]["suite"]["counts"]["passed"] for board in done.boards.values()] == [
            5
        ] * 3
        logs = [path.read_text() for board in fleet for path in board.home.glob("log")]
        started = [[line for line in log.splitlines() if line.startswith("[ RUN")] for log in logs]
        tests = [line for lines in started for line in lines]
        assert len(tests) == len(set(tests)) == 5
        assert max(map(len, started)) < 5

        _, done = deploy("TROUBLE_Pool=require")
        assert done.statuses == ["failed"] * 3
        assert all("Neon.Pool" in board["reason"] for board in done.boards.values())
        assert [live(board) for board in fleet] == [good] * 3
