"""The scenario's two apps: one uses Debian's OpenCV, and the other the stack hello."""

import subprocess

testinfra_hosts = ["ansible://pi3"]


def test_each_board_has_its_apps_and_they_passed_their_checks(scenario):
    verdicts = {
        name: {app: {c["verdict"] for c in each["checks"].values()} for app, each in board["stacks"].items()}
        for name, board in scenario.report().items()
    }
    assert verdicts == {"pi3": {"blur": {"passed"}, "shout": {"passed"}}, "pi5": {"shout": {"passed"}}}


def test_a_release_has_the_libraries_that_are_needed_and_no_others(host):
    libraries = host.check_output("ls crossfleet/blur/current/lib").split()
    assert {"libopencv_core.so.406", "libopencv_imgproc.so.406", "libz.so.1"} <= set(libraries)
    assert not [name for name in libraries if name.startswith(("libc.", "libtbbmalloc"))]
    unversioned = [name for name in libraries if name.endswith((".a", ".so"))]
    assert unversioned == ["libcrossfleet-crash.so", "libcrossfleet-paths.so"]


def test_the_builder_has_no_foreign_packages():
    assert "armhf" not in subprocess.check_output(["dpkg", "--print-foreign-architectures"], text=True)


def test_a_link_to_the_launcher_works_from_anywhere(host):
    host.run_expect([0], "ln -sf ~/crossfleet/shout/current/bin/shout 'my link'")
    assert host.check_output("./'my link' 'two words'") == "HELLO, TWO WORDS!"


def test_one_command_runs_an_app_on_chosen_boards(scenario):
    done = scenario.play("run", "--limit=pi5")
    assert (done.returncode, "pi5: HELLO, YOU!" in done.stdout, "pi3" in done.stdout) == (0, True, False)
    done = scenario.play("run", "--limit=pi3", crossfleet_command=r"printf '\033[2J'; shout x; exit 3")
    assert (done.returncode != 0, "\033" in done.stdout) == (True, False)
    assert "pi3:  [2JHELLO, X!" in done.stdout
    assert "exit code 3" in done.stdout
