import os
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import DeclaredApp
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.settings import make_settings
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check

NOTE = 'echo "$0 $(cat "$CROSSFLEET_RELEASE/version") $(cat crossfleet/$CROSSFLEET_STACK/current/version)" >>hooks'
IS_1 = 'grep 1 "$CROSSFLEET_RELEASE/version"'


def test_hooks_run_around_the_switch_and_around_going_back(bench):
    old = bench.release("1")
    bench.build({"version": "2"})
    result = bench.deploy(before_activate=NOTE, after_activate=NOTE, health_check=f"{NOTE}; echo sick; false")
    assert (result.status, result.stacks["demo"].live, bench.live) == ("rolled_back", old, old)
    assert "sick" in result.log
    assert (bench.home / "hooks").read_text().splitlines() == [
        "before_activate 2 1",
        "after_activate 2 2",
        "health_check 2 2",
        "before_activate 1 2",
        "after_activate 1 1",
    ]


@pytest.mark.parametrize(
    ("hooks", "status", "reason"),
    [
        ({"before_activate": "exit 7"}, "failed", "crossfleet_before_activate failed with exit code 7"),
        ({"after_activate": IS_1}, "rolled_back", "is live again."),
        ({"after_activate": "false"}, "rolled_back", "failed for that one too"),
        ({"health_check": "sleep 600", "timeout": 1}, "rolled_back", "crossfleet_health_check timed out"),
    ],
)
def test_a_failed_hook_leaves_the_old_release(bench, hooks, status, reason):
    old = bench.release("1")
    bench.build({"version": "2"})
    result = bench.deploy(**hooks)
    assert (result.status, bench.live, bench.status().status) == (status, old, "passed")
    assert reason in result.reason


def test_an_unhealthy_first_release_leaves_none_live(bench):
    bench.build()
    assert (bench.deploy(health_check="false").status, bench.live) == ("failed", None)


def test_an_activation_that_was_killed_is_judged_by_the_next_run(bench):
    old = bench.release("1")
    new = bench.build({"version": "2"})
    kill_the_job = 'kill -s KILL -- "-$(cut -d " " -f 6 /proc/$$/stat)"'
    assert (bench.deploy(health_check=kill_the_job).status, bench.live) == ("failed", new)
    assert "has not finished its hooks" in bench.status().reason
    assert (bench.deploy(keep=1, health_check=IS_1).status, bench.live) == ("rolled_back", old)


def test_stacks_move_together_or_not_at_all(bench):
    bench.stacks = ["demo", "more"]
    bench.build(stack="more")
    old = bench.release("1")
    bench.build({"version": "2"})
    bench.build({}, [Check("c", "false")], stack="more")
    assert (bench.deploy().status, bench.live) == ("failed", old)
    bench.build({"version": "2"}, stack="more")
    assert (bench.deploy(health_check='[ "$CROSSFLEET_STACK" = demo ]').status, bench.live) == ("rolled_back", old)


def test_rollback_walks_back_through_what_pruning_kept(bench):
    _, second, third, fourth = (bench.release(version) for version in "1234")
    assert bench.releases == {second, third, fourth}
    assert (bench.rollback().stacks["demo"].previous, bench.live) == (second, third)
    assert (bench.rollback().status, bench.live) == ("passed", second)
    assert "no earlier release" in bench.rollback().reason
    result = bench.deploy(keep=1)
    assert (result.stacks["demo"].bytes_sent, bench.releases) == (0, {fourth})


def test_failed_releases_neither_pile_up_nor_push_out_good_ones(bench):
    good = {bench.release("1"), bench.release("2")}
    for version in "345":
        bad = bench.build({"version": version}, [Check("c", "false")])
        bench.deploy(keep=2)
    assert bench.releases == {*good, bad}


def test_rollback_refuses_a_release_that_has_drifted(bench):
    old, new = bench.release("1"), bench.release("2")
    (bench.stack / "releases" / old / "bin/greet").unlink()
    assert "has drifted (bin/greet)" in bench.rollback().reason
    assert bench.live == new


def test_an_apps_data_outlives_releases_and_is_never_listed(bench):
    bench.release("1")
    (bench.stack / "data").mkdir()
    (bench.stack / "data/frame").write_text("kept")
    bench.release("2", keep=1)
    assert (bench.stack / "data/frame").read_text() == "kept"
    assert b"frame" not in b"".join(bench.board().run("describe_stacks", "demo").values())


def test_a_release_that_comes_again_stands_once_in_the_history(bench):
    releases = [bench.release(version, keep=5) for version in "1232"]
    for expected in (releases[2], releases[0]):
        assert (bench.rollback().status, bench.live) == ("passed", expected)
    assert "no earlier release" in bench.rollback().reason


@pytest.mark.parametrize("hook", ["yes", "trap '' TERM; sleep 600"])
def test_a_hook_that_never_ends_is_stopped_and_fills_no_disk(bench, hook):
    old = bench.release("1")
    bench.build({"version": "2"})
    result = bench.deploy(health_check=hook, timeout=1)
    assert (result.status, bench.live) == ("rolled_back", old)
    assert "timed out" in result.reason
    assert sum(path.lstat().st_size for path in bench.home.rglob("*")) < 1_000_000


def test_a_hook_may_leave_a_daemon_that_goes_on_printing(bench):
    daemon = "setsid sh -c 'until [ -e go ]; do sleep 0.1; done; echo late && echo alive >pipe' &"
    os.mkfifo(bench.home / "pipe")
    bench.release("1", after_activate=daemon)
    (bench.home / "go").touch()
    assert subprocess.check_output(["cat", bench.home / "pipe"], timeout=120) == b"alive\n"


def test_hooks_get_neither_our_locale_nor_the_controllers(bench):
    bench.env["LC_TIME"] = "xx_XX"
    bench.release("1", health_check='test "${LC_ALL-}" != C && test "${LC_TIME-}" != xx_XX')


def test_a_health_check_that_is_new_to_the_live_release_is_run_once(bench):
    release = bench.release("1", health_check="true")
    assert (bench.deploy(health_check="false").status, bench.live) == ("failed", release)
    for _ in range(2):
        assert bench.deploy(before_activate=NOTE, health_check=NOTE).status == "passed"
    assert (bench.home / "hooks").read_text().splitlines() == ["health_check 1 1"]


def test_the_note_of_a_recovery_is_told_once_and_blocks_no_deploy(bench):
    release = bench.release("1")
    (bench.stack / "recovered").symlink_to(f"releases/{release}-{'0' * 16}")
    first, second = bench.deploy(), bench.deploy()
    assert (first.status, "rolled back by itself" in first.notes[0], second.notes) == ("passed", True, [])


@pytest.mark.parametrize("link", ["current", "applied"])
def test_a_failed_deploy_spares_what_a_link_with_a_trailing_slash_leads_to(bench, link):
    bench.apps["demo"] = DeclaredApp(make_settings("demo", None, {"a": "1"}))
    good = bench.release("1")
    target = (bench.stack / link).readlink()
    subprocess.run(["ln", "-sfn", f"{target}/", link], cwd=bench.stack, check=True)  # as the Tab key completes it
    assert bench.status().status == "passed"

    bench.apps["demo"] = DeclaredApp(make_settings("demo", None, {"a": "2"}))
    bench.build({"version": "2"}, [Check("c", "false")])
    assert bench.deploy().status == "failed"
    assert (bench.live, (bench.stack / "config/a").exists()) == (good, True)


def test_rollback_does_not_go_in_a_circle_once_the_oldest_release_has_come_again(bench):
    _, second, _ = (bench.release(version) for version in "121")
    assert (bench.rollback().status, bench.live) == ("passed", second)
    assert (bench.rollback().status, bench.live) == ("failed", second)


def test_a_hook_may_be_long(bench):
    bench.build()
    result = bench.deploy(after_activate="cat >firmware <<END\n" + "0123456789abcde\n" * 9000 + "END")
    assert result.status == "passed", result.reason


def test_an_app_that_requires_another_can_be_updated_together_with_it(bench):
    bench.with_systemd(demo={"after": "more", "settings": {"Requires": "crossfleet-more.service"}}, more={})
    for version in "12":
        for stack in bench.stacks:
            bench.build({"version": version}, stack=stack)
        result = bench.deploy()
        assert result.status == "passed", result.reason


@pytest.mark.parametrize("mishap", ["a cut", "a failed check"])
def test_a_service_whose_files_were_put_back_is_restarted_before_a_deploy_passes(bench, mishap):
    bench.with_systemd(demo={})
    bench.build({"version": "1"}, [Check("c", '[ ! -e "$HOME/fail" ]')])
    assert bench.deploy().status == "passed"
    (bench.stack / "current/version").write_text("edited")
    subprocess.run([bench.tools / "systemctl", "--user", "restart", "crossfleet-demo.service"], env=bench.env)

    if mishap == "a cut":
        bench.deploy_until_cut(["await_order"])
        bench.wait_until_idle()
        assert (bench.stack / "current/version").read_text() == "1"
    else:
        (bench.home / "fail").touch()
        assert (bench.verify().status, bench.deploy().status) == ("failed", "failed")
        (bench.home / "fail").unlink()
    assert (bench.deploy().status, (bench.home / "running/demo.version").read_text()) == ("passed", "1")
