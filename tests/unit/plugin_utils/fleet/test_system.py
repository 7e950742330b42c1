"""An app's `system`, on a bench whose root has folders of its own in a namespace. molecule/product has a real board."""

import dataclasses
import shlex

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.adapter.board_apps import render_apps
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.diff import differences
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.system import Wish
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check

RULE = "/opt/udev/rules.d/9.rules"
CONFIG = "dtparam=audio=on\r\n[pi5]\r\narm_boost=1\r\n"


@pytest.fixture
def board(bench):
    """Its login is root, by a user namespace, and `top` has what that sees as /boot, /opt, /run and /var/lib."""
    bench.top = bench.home.parent / "top"
    mounts = []
    for folder in ("boot", "opt", "run", "var/lib"):
        (bench.top / folder).mkdir(parents=True)
        mounts.append(shlex.join(["mount", "--no-mtab", "--bind", str(bench.top / folder), f"/{folder}"]))
    bench.wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-ec", "\n".join([*mounts, 'exec "$@"']), "sh"]
    (bench.top / "boot/config.txt").write_bytes(CONFIG.encode())
    bench.build()
    return bench


def files(board):
    return {f"/{path.relative_to(board.top)}": path.read_bytes() for path in board.top.rglob("*") if path.is_file()}


def ship(board, status="passed", **system):
    board.declare(demo={"system": system})
    result = board.deploy()
    assert result.status == status, result
    return result


def lose_root(board):
    board.add_tool("id", '[ "$1" = -un ] && echo pi || exec /usr/bin/id "$@"')
    (board.top / "var/lib/crossfleet").mkdir(exist_ok=True)
    (board.top / "var/lib/crossfleet/pi").symlink_to("root")


def declared(**app):
    return render_apps({"demo": {"path": ".", **app}}, ["demo"], None, {}, lambda: ["s3cret"])["demo"]


def test_remove_restores_what_a_file_replaced_and_the_boot_config(board):
    (board.top / "opt/old").mkdir()
    (board.top / "opt/old/a.conf").write_text("the administrator's")
    before = files(board)
    own = {"/opt/old/a.conf": {"content": "a=1"}, RULE: {"content": "A\r\nB"}}
    result = ship(board, files=own, boot_config=["dtparam=spi=on"])
    assert (files(board)[RULE], files(board)["/boot/config.txt.before-crossfleet"]) == (b"A\nB\n", CONFIG.encode())
    assert b"[all]\ndtparam=spi=on\n" in files(board)["/boot/config.txt"]
    assert (result.needs_boot, board.status().needs_boot) == (True, True)
    result = board.remove()
    assert (result.status, result.needs_boot, files(board)) == ("passed", False, before)
    assert not (board.top / "opt/udev").exists()


def test_root_is_needed_only_for_a_change(board):
    ship(board, files={RULE: {"content": "A"}})
    lose_root(board)
    live = board.release("2")
    board.build({"version": "3"})
    assert f"write {RULE}" in ship(board, "refused", files={RULE: {"content": "B"}}).reason
    assert (board.remove().status, board.live, files(board)[RULE]) == ("refused", live, b"A\n")


def test_what_an_administrator_has_done_by_hand_needs_no_root_and_stays(board):
    lose_root(board)
    (board.top / "opt/a").write_text("A\n")
    (board.top / "opt/a").chmod(0o644)
    ship(board, files={"/opt/a": {"content": "A"}})
    assert (board.remove().status, files(board)["/opt/a"]) == ("passed", b"A\n")


def test_drift_fails_status_and_a_deploy_keeps_the_edit(board):
    ship(board, files={RULE: {"content": "A"}})
    (board.top / RULE[1:]).write_text("an edit")
    assert RULE in board.status().reason
    assert "had been edited" in board.deploy().notes[0]
    assert (files(board)[RULE], b"an edit" in files(board).values()) == (b"A\n", True)


def test_a_failed_deploy_and_a_rollback_put_it_back(board):
    ship(board, files={RULE: {"content": "A"}})
    board.build({}, [Check("c", "false")])
    second = {"files": {RULE: {"content": "B"}, "/opt/b": {"content": "B"}}, "boot_config": "a=1"}
    assert not ship(board, "failed", **second).needs_boot
    assert (files(board)[RULE], "/opt/b" in files(board), board.status().status) == (b"A\n", False, "passed")
    board.build()
    ship(board, **second)
    assert (board.rollback().status, files(board)[RULE], "/opt/b" in files(board)) == ("passed", b"A\n", False)


def test_a_rollback_with_no_root_takes_the_release_back_and_says_what_is_left(board):
    ship(board, files={RULE: {"content": "A"}})
    first = board.live
    board.build({"version": "2"})
    ship(board, files={RULE: {"content": "B"}})
    lose_root(board)
    assert (f"write {RULE}" in board.rollback().reason, board.live, board.status().status) == (True, first, "failed")


def test_root_sets_nothing_that_only_the_logins_files_ask_for(board):
    ship(board, files={RULE: {"content": "A"}})
    [wish] = board.apps["demo"].wishes
    forged = [Wish("file:/opt/other", wish.state)]
    board.apps["demo"] = dataclasses.replace(board.apps["demo"], wishes=forged)
    assert (board.deploy().status, "/opt/other" in files(board)) == ("failed", False)


def test_a_file_where_others_can_write_is_refused_with_nothing_changed(board):
    (board.top / "opt/open").mkdir()
    (board.top / "opt/open").chmod(0o777)
    result = ship(board, "failed", files={RULE: {"content": "A"}, "/opt/open/a": {"content": "A"}})
    assert ("can write in /opt/open" in result.reason, list(files(board))) == (True, ["/boot/config.txt"])


def test_a_board_with_no_boot_config_is_refused(board):
    (board.top / "boot/config.txt").unlink()
    assert "has no config.txt" in ship(board, "refused", boot_config="a=1").reason


def test_the_change_stays_if_a_device_waits_for_the_boot(board):
    board.declare(demo={"system": {"boot_config": "dtoverlay=imx219"}})
    board.apps["demo"].access.append("/dev/no-camera")
    for _ in range(2):
        assert "Run the playbook reboot" in board.deploy().reason
        assert (b"imx219" in files(board)["/boot/config.txt"], board.live) == (True, None)


def test_a_removal_does_not_stay_while_a_device_waits_for_the_boot(board):
    ship(board, files={RULE: {"content": "A"}})
    board.declare(demo={"system": {"boot_config": "dtoverlay=imx219"}})
    board.apps["demo"].access.append("/dev/no-camera")
    assert "Run the playbook reboot" in board.deploy().reason
    assert (b"imx219" in files(board)["/boot/config.txt"], files(board).get(RULE)) == (True, b"A\n")


@pytest.mark.parametrize("text", ["A", "B"])
def test_a_file_can_move_to_another_app(board, text):
    board.build(stack="more")
    board.declare(demo={"system": {"files": {RULE: {"content": "A"}}}}, more={})
    board.deploy()
    board.declare(demo={}, more={"system": {"files": {RULE: {"content": text}}}})
    assert (board.deploy().status, files(board).get(RULE)) == ("passed", f"{text}\n".encode())
    assert (board.rollback().status, files(board).get(RULE)) == ("passed", b"A\n")
    assert (board.remove().status, list(files(board))) == ("passed", ["/boot/config.txt"])


def test_a_service_starts_again_once_the_settings_are_put_back(board):
    board.with_systemd()
    apps = {"demo": {"service": {"watch": 0}, "system": {"files": {RULE: {"content": "A"}}}}}
    board.declare(**apps)
    board.release("1")
    board.build({"version": "2"}, stack="more")
    (board.home / "failing").write_text("crossfleet-more.service 2\n")
    apps["demo"]["system"]["files"][RULE]["content"] = "B"
    board.declare(**apps, more={"service": {"watch": 0}})
    assert board.deploy().status == "failed"
    assert board.events()[-2:] == ["start demo.service 1"] * 2


def test_the_copy_of_the_boot_config_is_the_one_that_has_booted_and_no_line_is_lost(board):
    for line in ("a=1", "a=2"):
        ship(board, boot_config=line)
    assert files(board)["/boot/config.txt.before-crossfleet"] == CONFIG.encode()
    config = board.top / "boot/config.txt"
    config.write_text(config.read_text().replace("# crossfleet demo ends", "mine=1"))
    assert ("demo ends" in board.remove().reason, "mine=1" in config.read_text()) == (True, True)


def test_a_diff_never_shows_what_a_private_file_had(board):
    ship(board, files={RULE: {"content": "key=old-secret", "mode": "600"}})
    board.declare(demo={})
    diffs = []
    board.visit(lambda visit: diffs.extend(differences(visit, visit.profile.distributions(board.out))))
    assert (RULE in str(diffs), "old-secret" in str(diffs)) == (True, False)


def test_a_secret_is_for_root_alone_and_not_among_the_logins_files():
    app = declared(system={"files": {"/etc/a": {"content": "key=s3cret"}}})
    assert (app.wishes[0].state[:3], "s3cret" in str(app.settings)) == ("600", False)


def test_only_capabilities_and_settings_are_in_roots_unit():
    first, second = (
        declared(service={"capabilities": "net_raw", "arguments": word, "environment": {"A": word}}) for word in "ab"
    )
    assert (first.wishes == second.wishes, first.settings == second.settings) == (True, False)
    assert "AmbientCapabilities=CAP_NET_RAW" in first.wishes[0].text


@pytest.mark.parametrize(
    ("app", "words"),
    [
        ({"system": {"files": {RULE: {"content": 'A, RUN+="/home/pi/crossfleet/a/current/bin/a"'}}}}, "root run"),
        ({"system": {"files": {"/etc/systemd/system/a.service": {"content": "ExecStart=/home/pi/a"}}}}, "root run"),
        ({"system": {"files": {"/etc/cron.d/a": {"content": "@daily root /home/pi/a"}}}}, "root run"),
        ({"system": {"files": {"/etc/rc.local": {"content": "#!/bin/sh\n/home/pi/a &"}}}}, "root run"),
        ({"system": {"files": {"/etc/crontab": {"content": "@daily root ~pi/a"}}}}, "root run"),
        ({"system": {"files": {"/etc/sudoers.d/a.conf": {"content": ""}}}}, "dot"),
        ({"system": {"files": {"/etc/udev/rules.d/a": {"content": ""}}}}, ".rules"),
        ({"system": {"files": {"/etc/../etc/shadow": {"content": ""}}}}, "full path"),
        ({"system": {"files": {"/boot/firmware/config.txt": {"content": ""}}}}, "boot_config"),
        ({"system": {"files": {"/etc/a": {"content": "", "mode": 644}}}}, "in quotes"),
        ({"system": {"boot_config": ["dtoverlay=gpio-fan", "a b" * 40]}}, "98"),
        ({"service": {"capabilities": "NET_RAW", "settings": {"ExecStartPre": "+/bin/a"}}}, "as root"),
        ({"service": {"capabilities": "raw"}}, "no capability raw"),
        ({"service": {"schedule": 180}}, "in quotes"),
        ({"service": {"schedule": "0 3 * * *"}}, "cron"),
        ({"service": {"random_delay": "1h"}}, "no schedule"),
        ({"service": True, "services": {"a": {}}}, "both"),
        ({"services": {"a": {"after": "b"}, "b": {"after": "a"}}}, "circle"),
        ({"uses": "demo"}, "circle"),
        ({"uses": "modle"}, "modle"),
    ],
)
def test_bad_input_is_refused_with_its_cause(app, words):
    with pytest.raises(CrossfleetError, match=words):
        declared(**app)
