"""Running a fleet, by real playbook runs over SSH. molecule/fleet follows the guide on emulated boards."""

import json
import subprocess

from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import builds
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from fleet_support import live, make_distribution, play
from support import playbooks
from support.sandbox import sandboxes

WELL = Check("well", 'test ! -e "$HOME/sick"')


def build(tmp_path, version, check=WELL):
    release = make_distribution(tmp_path / "out", "hello", {"version": version}, [check]).release
    builds.keep(OutputFolder(tmp_path / "out").manifest("hello", "armhf"), release, builds.Provenance(version))
    return release


def passed(tmp_path):
    return json.loads((tmp_path / "out/report.json").read_text())["passed"]


def test_one_release_is_kept_yet_a_halt_rolls_back_and_a_failed_build_is_warned_of(tmp_path):
    with sandboxes(tmp_path / "fleet", 2) as fleet:
        policy = {"keep_releases": 1, "wave_size": 1, "max_failures": 0, "rollback_on_halt": True}
        inventory = fleet.inventory(**{f"crossfleet_{name}": value for name, value in policy.items()})
        old = build(tmp_path, "v1")
        assert play("deploy", inventory, cwd=tmp_path).returncode == 0
        new = build(tmp_path, "v2")
        (fleet[1].home / "sick").touch()
        assert play("deploy", inventory, cwd=tmp_path).statuses == ["rolled_back", "failed"]
        assert [live(board) for board in fleet] == [old, old]

        (fleet[1].home / "sick").unlink()
        done = play("deploy", inventory, cwd=tmp_path)
        assert (done.returncode, "hello v2 has failed before, on board1" in done.stdout) == (0, True)
        assert [path.name for path in (fleet[0].home / "crossfleet/hello/releases").iterdir()] == [new]
        assert [run["status"] for run in done.boards["board0"]["history"]] == ["passed", "rolled_back", "passed"]

        assert "no longer has the earlier release" in play("undo", inventory, cwd=tmp_path).boards["board0"]["reason"]
        done = play("rollback", inventory, "--limit", "board0", cwd=tmp_path, crossfleet_release="v1")
        assert (done.returncode, live(fleet[0])) == (0, old)
        assert "mixed versions of hello" in done.stdout


def test_a_run_that_is_refused_leaves_no_pass(tmp_path):
    own = tmp_path / "own.yml"
    own.write_text("- import_playbook: crossfleet.arm.deploy\n  tags: fleet\n")
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        inventory = fleet.inventory(crossfleet_stacks="hello")
        release = build(tmp_path, "v1")
        assert (playbooks.run(own, inventory, "--tags", "web", cwd=tmp_path).returncode, live(fleet[0])) == (0, None)
        report = (tmp_path / "out/report.json", tmp_path / "out/retry.txt")
        for arguments, message in [(["--tags", "deploy"], "no tags"), (["-e", "crossfleet_relaese=v1"], "relaese")]:
            assert playbooks.run(own, inventory, "--tags", "fleet", cwd=tmp_path).returncode == 0
            assert (live(fleet[0]), passed(tmp_path), report[1].read_text()) == (release, True, "")
            empty = play("deploy", inventory, "--limit", "@out/retry.txt", cwd=tmp_path)
            assert (empty.returncode, "nothing to retry" in empty.stdout, passed(tmp_path)) == (2, True, True)
            done = play("deploy", inventory, *arguments, cwd=tmp_path)
            assert (done.returncode, passed(tmp_path), message in report[0].read_text()) == (2, False, True)


def test_a_secret_that_a_board_prints_is_shown_and_saved_nowhere(tmp_path):
    (tmp_path / "password").write_text("password")
    vault = ["ansible-vault", "--vault-password-file", tmp_path / "password"]
    (tmp_path / "vault.yml").write_text("in_a_file: 'first-s3cret$'\n")
    subprocess.run([vault[0], "encrypt", *vault[1:], tmp_path / "vault.yml"], check=True)
    inline = subprocess.check_output([vault[0], "encrypt_string", *vault[1:], "--name", "inline", "second-s3cret"])
    (tmp_path / "vars.yml").write_bytes(inline)
    (tmp_path / "app.conf.j2").write_text("token={{ in_a_file }}\n")
    apps = {"say": {"path": str(tmp_path), "config": {"app.conf": "app.conf.j2"}}}
    options = ["-vvvv", *map(str, vault[1:]), "-e", "@vault.yml", "-e", "@vars.yml"]
    show = 'cat "$CROSSFLEET_CONFIG/app.conf"'

    with sandboxes(tmp_path / "fleet", 1) as fleet:
        hook = f"{show}; echo {{{{ inline }}}}; false"
        inventory = fleet.inventory(crossfleet_apps=apps, crossfleet_health_check=hook)
        for check, hidden in [(f"{show}; false", 1), (show, 2)]:
            make_distribution(tmp_path / "out", "say", {}, [Check("show", check)])
            done = play("deploy", inventory, *options, cwd=tmp_path, crossfleet_stacks="say")
            board = done.boards["board0"]
            assert (board["log"] or board["stacks"]["say"]["checks"]["show"]["log"]).count("[secret]") == hidden
            assert "s3cret" not in done.stdout
            assert subprocess.run(["grep", "-r", "s3cret", tmp_path / "out"]).returncode == 1
