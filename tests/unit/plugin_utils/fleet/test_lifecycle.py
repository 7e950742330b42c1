"""Odd names, shells and full cards; the access that an app needs; and removing an app."""

import grp
import os
import shutil

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.access import access_refusals
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.probe import probe_board
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import DeclaredApp
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.settings import make_settings
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check

MB = 1 << 20


@pytest.mark.parametrize("name", ["data", "job", "releases", "current", "config", "staging", "live", "end"])
def test_an_app_may_have_a_name_that_we_use(bench, name):
    bench.stacks = [name]
    checks = [Check("write", "echo >file"), Check("read", "test -e file", after=["write"])]
    for version in "12":
        bench.build({"version": version}, checks, stack=name)
        assert (bench.deploy().status, bench.status().status) == ("passed", "passed")
    assert bench.rollback().status == "passed"


@pytest.mark.parametrize("shell", ["tcsh", "fish", "bash"])
def test_any_login_shell_is_served(bench, shell):
    bench.shell = bench.env["SHELL"] = shutil.which(shell)
    old = bench.release("1")
    bench.release("2", health_check="echo 'a\nb!'")
    assert (bench.status().status, bench.rollback().status, bench.live) == ("passed", "passed", old)


def test_a_daemon_of_a_check_does_not_hold_the_run(bench):
    daemon = 'setsid sh -c "until [ -e \\"\\$HOME/go\\" ]; do sleep 0.1; done" &'
    bench.build({}, [Check("daemon", daemon, timeout=3600)])
    try:
        assert bench.deploy().status == "passed"
    finally:
        (bench.home / "go").touch()


@pytest.mark.parametrize(
    ("keep", "free_mb", "status", "left", "advice"),
    [
        (3, 6, "passed", "234", False),
        (3, 4, "refused", "123", True),
        (2, 4, "passed", "34", False),
        (2, 1, "refused", "123", False),
    ],
)
def test_a_full_board_is_pruned_first_if_that_is_enough(bench, keep, free_mb, status, left, advice):
    releases = {}
    for version in "1234":
        releases[version] = bench.build({"big": os.urandom(2 * MB)})
        if version == "4":
            bench.hardware["free_kb"] = free_mb * 1024 + 512
        result = bench.deploy(keep=keep if version == "4" else 3)
    assert (result.status, bench.releases) == (status, {releases[version] for version in left})
    assert ("lower crossfleet_keep_releases" in result.reason) == advice


def test_each_lack_of_access_has_its_remedy(bench):
    own = grp.getgrgid(os.getgid()).gr_name
    other = next(group.gr_name for group in grp.getgrall() if group.gr_gid not in (os.getgid(), *os.getgroups()))

    def refusals(*names):
        probe = probe_board(bench.board(), [], names)
        return access_refusals(probe.user, probe.access, {"demo": names})

    assert refusals(own, "/dev/null") == []
    lacking, unknown, absent = refusals(other, "no-such-group", "/dev/no-such")
    assert f"sudo usermod -aG {other} " in lacking
    assert "sudo groupadd --system no-such-group" in unknown
    assert "no such device" in absent


def test_status_lists_what_the_inventory_does_not_name_and_remove_keeps_its_data(bench):
    bench.stacks = ["demo", "more"]
    bench.build(stack="more")
    bench.release("1")
    (bench.stack / "data").mkdir()
    (bench.stack / "data/photo").touch()
    bench.stacks = ["more"]
    assert (bench.status().status, bench.status().unlisted) == ("passed", ["demo"])

    bench.stacks = ["demo"]
    assert "is left" in bench.remove().notes[0]
    assert [path.name for path in bench.stack.rglob("*")] == ["data", "photo"]
    assert bench.deploy().status == "passed"
    assert (bench.remove(with_data=True).status, bench.stack.exists()) == ("passed", False)
    assert bench.remove().notes == ["demo was not on the board."]
    bench.stacks = ["more"]
    assert (bench.status().status, bench.status().unlisted) == ("passed", [])


def test_removing_an_app_removes_its_unfinished_upload(bench):
    bench.release("1")
    bench.apps["demo"] = DeclaredApp(make_settings("demo", None, {"a": "password=s3cret"}))
    bench.build({"version": "2"})
    bench.deploy_until_cut(["start_order", "await_order"])
    assert bench.remove(with_data=True).status == "passed"
    assert list(bench.home.rglob("demo@*")) == []
