"""The playbook `dev` on a sandbox, with scripts. test_dev_builds.py has compilers, and molecule/vm a real systemd."""

import contextlib
import os
import signal

import pytest
from fleet_support import live, play
from support import playbooks
from support.apps import write
from support.dev import Dev, eventually
from support.sandbox import sandboxes

# It knows only whether each unit runs.
SYSTEMCTL = """#!/bin/sh
shift
case $1 in
restart) touch "/tmp/$2.runs" ;;
stop) shift && for unit; do rm -f "/tmp/$unit.runs"; done ;;
show) [ -e "/tmp/$2.runs" ] && active=active || active=inactive
    printf '%s\\n' ActiveState=$active SubState=running Result=success NRestarts=0 Type=simple ExecMainPID=1 ;;
esac
"""
WITH_SYSTEMD = {
    "files": {"usr/local/bin/systemctl": SYSTEMCTL, "var/lib/systemd/linger/board": ""},
    "sshd": "SetEnv XDG_RUNTIME_DIR=/tmp",
}
SCRIPT = """#!/bin/sh
trap 'echo leaving; exit' TERM
echo run >>"$CROSSFLEET_DATA/runs"
texts=$(ls "${{0%/*}}/../bin" | grep -c txt)
echo "{} $1 $MODE $(cat "$CROSSFLEET_CONFIG/a") $(wc -l <"$CROSSFLEET_DATA/runs") $texts"
while :; do sleep 0.2; done
"""


@pytest.fixture
def fleet(tmp_path):
    write(tmp_path / "app", {"say": SCRIPT.format("first")})
    with sandboxes(tmp_path / "fleet", 1, **WITH_SYSTEMD) as started:
        yield started


def inventory_of(fleet, tmp_path):
    service = {"arguments": ["an argument"], "environment": {"MODE": "quiet"}, "watch": 0}
    app = {"path": tmp_path / "app", "build": "none", "service": service, "config": {"a": {"content": "conf"}}}
    return fleet.inventory(crossfleet_apps={"say": app}, crossfleet_lock_file=tmp_path / "crossfleet.lock")


def service_runs(board):
    return board.run("test -e /tmp/crossfleet-say.service.runs", check=False).returncode == 0


def is_left_running(board):
    return {"timeout", "sleep"} & set(board.processes().values())


def test_each_save_starts_the_program_again_and_nothing_is_released(fleet, tmp_path):
    with Dev(inventory_of(fleet, tmp_path), cwd=tmp_path) as dev:
        dev.until("first an argument quiet conf 1 0")
        commands = fleet[0].commands()

        # As an editor saves: by way of other files.
        write(tmp_path / "app", {".say.swp": "", "4913": "", "say~": "", "new": SCRIPT.format("second")})
        (tmp_path / "app/4913").unlink()
        (tmp_path / "app/new").replace(tmp_path / "app/say")
        said = dev.until("second an argument quiet conf 2 0")
        assert ("leaving" in said, "whole" in said, "has ended" in said) == (True, False, False), said

        write(tmp_path / "app", {"more.txt": "more"})
        assert "Building the whole app" in dev.until("conf 3 1")
        write(
            tmp_path / "app",
            {"more.txt": None, "say": "#!/bin/sh\nprintf 'no end \\033[2J'; ls ${0%/*}/../bin; exit 3"},
        )
        said = dev.until("The program has ended with exit code 3.")
        assert ("no end  [2J" in said, "more.txt" in said) == (True, False), said
        assert fleet[0].commands() == commands

    eventually(lambda: not (fleet[0].home / "crossfleet/.dev/say/session").exists())
    assert not (fleet[0].home / "crossfleet/say").exists()
    assert not [path for name in ("dist", "builds", "results", "report.json") for path in tmp_path.glob(f"out/{name}")]


def cut_off(dev, board):
    board.cut_connections()
    dev.until("The connection to the board has ended")


def fall_silent(dev, board):
    for pid, name in board.processes().items():
        if name.startswith("sshd"):
            with contextlib.suppress(ProcessLookupError):  # a session of an earlier run may just be ending
                os.kill(pid, signal.SIGSTOP)


ENDINGS = {
    "interrupted": lambda dev, _: dev.end(signal.SIGINT),
    "killed": lambda dev, _: dev.end(signal.SIGKILL),
    "cut off": cut_off,
    "silent": fall_silent,
}


@pytest.mark.parametrize("ending", [pytest.param(it, marks=[pytest.mark.long] * (it != "killed")) for it in ENDINGS])
def test_the_live_service_is_stopped_meanwhile_and_comes_back(fleet, tmp_path, ending):
    board, inventory = fleet[0], inventory_of(fleet, tmp_path)
    assert play("site", inventory, cwd=tmp_path, crossfleet_stacks="say").statuses == ["passed"]
    release = live(board, "say")
    board.run("mkdir -p crossfleet/zebra/releases/1 && ln -s releases/1 crossfleet/zebra/current")  # another app
    with Dev(inventory, cwd=tmp_path) as dev:
        assert "The live say is stopped until dev ends" in dev.until("first an argument")
        assert not service_runs(board)
        restart = {"crossfleet_stacks": "say", "crossfleet_service_state": "restarted", "crossfleet_lock_wait": 0}
        assert "lock" in play("service", inventory, cwd=tmp_path, **restart).boards["board0"]["reason"]
        assert "Another run of dev" in playbooks.run("dev", inventory, cwd=tmp_path).stdout
        assert not service_runs(board)
        ENDINGS[ending](dev, board)
        eventually(lambda: service_runs(board) and not is_left_running(board))
    assert (live(board, "say"), list(board.home.glob("crossfleet/say/data/*"))) == (release, [])
    assert play("verify", inventory, cwd=tmp_path, crossfleet_stacks="say", crossfleet_lock_wait=0).statuses == [
        "passed"
    ]


def test_it_asks_for_one_board(fleet, tmp_path):
    fleet.add()
    assert "Add: --limit board0" in playbooks.run("dev", inventory_of(fleet, tmp_path), cwd=tmp_path).stdout
