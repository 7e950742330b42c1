"""The scenario's projects. Each one's check asserts what a build on a board would print."""

import pytest

testinfra_hosts = ["ansible://boards"]


def test_every_project_is_live_and_passed_its_checks(result):
    assert len(result["stacks"]) == 5
    assert {check["verdict"] for app in result["stacks"].values() for check in app["checks"].values()} == {"passed"}


@pytest.mark.parametrize(("app", "check", "passed"), [("tested", "ctest", 5), ("layered", "meson", 3)])
def test_a_projects_tests_are_counted_one_by_one_and_do_not_stay(result, host, app, check, passed):
    assert result["stacks"][app]["checks"][check]["counts"] == {
        "passed": passed,
        "failed": 0,
        "skipped": 1,
        "not_run": 0,
    }
    assert not host.check_output("find crossfleet -name reads -o -name sample.txt -o -name answer.c")


def test_a_program_is_stripped_and_starts_without_its_launcher(host):
    assert host.check_output("crossfleet/tested/current/libexec/tested") == "beside me, in /etc"
    assert host.run("grep -c debug_info crossfleet/tested/current/libexec/tested").stdout == "0\n"


@pytest.mark.parametrize("folder", ["by hand & 100%", "too long/" * 12])
def test_a_release_that_is_copied_by_hand_still_runs(host, folder):
    host.run_expect([0], "mkdir -p %s && cp -a crossfleet/installed_packages/current/. %s", folder, folder)
    assert host.check_output("%s/bin/installed_packages", f"./{folder}").startswith("abc, 11, image/gif")
