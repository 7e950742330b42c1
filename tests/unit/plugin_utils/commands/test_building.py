"""The build half's commands, through their actions, in this process. Only the smallest libraries are built."""

from unittest import mock

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import imitation
from ansible_collections.crossfleet.arm.plugins.plugin_utils.adapter.connection import AnsibleConnection
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in
from ansible_collections.crossfleet.arm.plugins.plugin_utils.commands.boards import BOARD, KnownBoard
from ansible_collections.crossfleet.arm.plugins.plugin_utils.commands.build_steps import locking
from ansible_collections.crossfleet.arm.plugins.plugin_utils.commands.task import Finished
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import Profile
from support.actions import Tasks, run_module
from support.apps import commit, write


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Tasks(tmp_path, hosts={"localhost": {"crossfleet_cache_dir": str(tmp_path / "cache")}})


def step(tasks, name, folder, **job):
    usual = {"goal": "distributions", "boards": [], "output_dir": folder / "out"}
    return tasks.run("_build", {"step": name, "job": usual | job})


def probed(tasks, **boards):
    """Each board is its target and its stacks."""
    for name, (target, *stacks) in boards.items():
        tasks.record.put(BOARD, name, KnownBoard(Profile(name, stacks, target), is_target_probed=True))
    return list(boards)


def names(result):
    return [f"{each['name']}-{each['target']}" for each in result["distributions"]]


def test_each_distribution_is_wanted_once(tasks, tmp_path):
    tasks.check_mode = True
    boards = probed(
        tasks,
        a=["armhf", "armnn_classic"],
        b=["armhf", "hello", "armnn_classic"],
        c=["arm64", "hello"],
        down=["", "tflite"],
    )
    assert step(tasks, "examine", tmp_path, boards=boards)["targets"] == ["arm64", "armhf"]
    assert names(tasks.run("distribution", {"boards": boards})) == ["armnn_classic-armhf", "hello-armhf", "hello-arm64"]
    assert "down: Its target is not known" in step(tasks, "require_every_board", tmp_path, boards=boards)["msg"]


def test_with_no_board_the_apps_are_the_default_and_those_in_git_are_cloned(tasks, tmp_path):
    tasks.check_mode = True
    write(tmp_path / "mine", {"meson.build": ""})
    commit(tmp_path / "mine")
    apps = {"Mine": {"git": str(tmp_path / "mine")}}
    tasks.hosts["localhost"] |= {"crossfleet_target": "ARMHF ", "crossfleet_apps": apps}
    assert "meson" in step(tasks, "examine", tmp_path)["packages"]
    assert names(tasks.run("distribution", {"boards": []})) == ["mine-armhf"]


def test_a_zero_that_wants_neon_is_refused_alone_and_once(tasks, tmp_path):
    boards = probed(tasks, zero=["armv6", "armnn"], pi=["armhf", "armnn"])
    assert [step(tasks, "examine", tmp_path, boards=boards)["targets"] for _ in range(2)] == [["armhf"]] * 2
    assert "needs a CPU with NEON" in tasks.record.get(BOARD, "zero").refusal
    assert tasks.shown.count("needs a CPU with NEON") == 1


def test_nothing_is_wanted_after_a_failure(tasks, tmp_path):
    tasks.run("_report", {"step": "start", "output_dir": tmp_path / "out", "playbook": "site", "boards": ["pi"]})
    failed = {"results": [{"msg": "well"}, {"failed": True, "msg": "no lab\nits log"}]}
    tasks.run("_report", {"step": "note_failure", "output_dir": tmp_path / "out", "of": "lab", "result": failed})
    boards = probed(tasks, pi=["armhf", "hello"])
    assert step(tasks, "examine", tmp_path, boards=boards)["targets"] == []
    assert tasks.run("distribution", {"boards": boards}) == {"changed": False, "distributions": []}


def test_a_dry_run_says_what_it_would_do_and_leaves_no_cache(tasks, tmp_path):
    tasks.check_mode = True
    boards = probed(tasks, pi=["armhf", "hello"])
    assert not step(tasks, "examine", tmp_path, boards=boards)["is_ready"]
    ahead = step(tasks, "look_ahead", tmp_path, boards=boards)
    assert (ahead["must_build"], ahead["presets"], tasks.shown) == (True, ["armhf"], "")
    result = tasks.run("distribution", {"boards": boards})
    assert tasks.display.lines == [
        f"Would lock the carried runtime in {tmp_path}/crossfleet.lock",
        "Would build: runtime, doctest, hello",
        "Would pack: hello-armhf",
    ]
    [returned] = result["distributions"]
    assert (result["changed"], returned["is_new"], returned["release"]) == (True, True, "")
    assert step(tasks, "gather_sources", tmp_path, boards=boards)["files"] == []
    assert not (tmp_path / "cache").exists()
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "keywords", "message"),
    [
        ({"name": "hello"}, {}, "The target is not known"),
        ({"name": "helo", "target": "armhf"}, {}, "The nearest known one is 'hello'"),
        ({"name": "hello", "target": "amr64"}, {}, "The nearest known one is 'arm64'"),
        ({"name": [], "target": "armhf"}, {}, "name: it is empty"),
        ({"nmae": "hello"}, {}, "The nearest known one is 'name'"),
        ({"boards": ["pi"], "target": "armhf"}, {}, "Give `boards`, or else"),
        ({"boards": ["other"]}, {}, "Run crossfleet.arm.board_facts on it first"),
        ({}, {"host": "pi"}, "Add delegate_to: localhost"),
    ],
)
def test_distribution_refuses_what_it_cannot_do(tasks, options, keywords, message):
    probed(tasks, pi=["armhf", "hello"])
    assert message in tasks.run("distribution", options, **keywords)["msg"]


def test_distribution_takes_the_target_that_was_found_and_the_apps_of_the_play(tasks, tmp_path):
    tasks.check_mode = True
    probed(tasks, pi=["arm64", "hello"])
    write(tmp_path / "mine", {"Makefile": ""})
    tasks.hosts["localhost"]["crossfleet_apps"] = {"other": {"path": "mine"}}
    of_the_play = {"crossfleet_apps": {"mine": {"path": "mine"}}}
    result = tasks.run("distribution", {}, host="pi", variables=of_the_play, delegate_to="localhost")
    assert names(result) == ["mine-arm64"]


def test_a_builder_that_lacks_packages_gets_them_only_as_root(tasks, monkeypatch):
    monkeypatch.setattr(built_in, "toolchain_packages", lambda: ["no-such-package"])
    install = mock.Mock(side_effect=OSError("It would have installed them."))
    monkeypatch.setattr(AnsibleConnection, "install", install)
    options = {"name": "hello", "target": "armhf"}

    monkeypatch.setattr(AnsibleConnection, "run", lambda *_: Finished(0, "1000\n", ""))
    assert "sudo apt-get install --no-install-recommends no-such-package" in tasks.run("distribution", options)["msg"]
    install.assert_not_called()

    monkeypatch.setattr(AnsibleConnection, "run", lambda *_: Finished(0, "0\n", ""))
    tasks.run("distribution", options)
    install.assert_called_once_with(["no-such-package"])


def test_the_role_is_told_of_an_exemption_that_a_build_needs_and_the_module_is_refused(tasks, tmp_path, monkeypatch):
    obstacle = imitation.Obstacle("AppArmor forbids it", "Use sudo.", user_to_exempt=1000)
    monkeypatch.setattr(imitation, "obstacle", lambda *_: obstacle)
    write(tmp_path / "mine", {"Makefile": ""})
    boards = probed(tasks, pi=["armhf", "hello"])
    assert not step(tasks, "examine", tmp_path, boards=boards)["needs_exemption"]

    tasks.hosts["localhost"]["crossfleet_apps"] = {"mine": {"path": "mine"}}
    boards = probed(tasks, pi=["armhf", "mine"])
    assert step(tasks, "examine", tmp_path, boards=boards)["needs_exemption"]
    tasks.check_mode = True
    assert step(tasks, "look_ahead", tmp_path, boards=boards)["user_to_exempt"] == 1000

    tasks.check_mode = False
    monkeypatch.setattr(locking, "lock", lambda *_, update: {})
    assert tasks.run("distribution", {"boards": boards})["msg"] == obstacle.message


def build_note(tasks, folder, commands):
    tasks.hosts["localhost"]["crossfleet_libraries"] = {"note": {"steps": [{"run": commands}]}}
    job = {"goal": "library", "library": {"name": "note", "target": "armhf"}}
    step(tasks, "examine", folder, **job)
    return step(tasks, "library", folder, **job)


def test_a_users_library_is_built_kept_and_not_shared(tasks, tmp_path):
    (tmp_path / "shared").mkdir()
    tasks.hosts["localhost"] |= {"crossfleet_shared_store": str(tmp_path / "shared")}
    tasks.hosts["localhost"] |= {"crossfleet_shared_store_writable": True}
    commands = 'echo "$AR $CFLAGS" >"$PREFIX/note"'
    result = build_note(tasks, tmp_path, commands)
    prefix = tmp_path / result["prefix"]
    assert result["changed"]
    assert (prefix / "note").read_text().startswith("arm-linux-gnueabihf-ar -O2 -fPIC -march=armv7-a")
    assert not build_note(tasks, tmp_path, commands)["changed"]

    assert f"may hold your own code or models: {prefix.parent.name}" in tasks.shown
    assert list((tmp_path / "shared").iterdir()) == []

    tasks.hosts["localhost"]["crossfleet_store_max_size"] = 0
    assert tasks.run("_build", {"step": "prune_store"})["changed"]
    assert not prefix.exists()


def test_a_failed_build_tells_its_error_and_its_log(tasks, tmp_path):
    result = build_note(tasks, tmp_path, "echo 'a.c:1: error: no' | cat; false | cat")
    assert result["msg"].startswith("The build of note for armhf stopped: its commands failed\na.c:1: error: no\n")


def test_the_toolchain_files_are_written_once(tasks, tmp_path):
    arguments = {"step": "set_up", "target": " ARM64", "targets": {}, "cache_dir": tmp_path / "cache"}
    assert [tasks.run("_toolchain", arguments)["changed"] for _ in range(2)] == [True, False]
    assert "aarch64-linux-gnu-g++" in (tmp_path / "cache/toolchains/arm64/toolchain.cmake").read_text()


def test_only_what_is_not_installed_is_missing(tasks):
    arguments = {"step": "find_missing", "packages": ["dpkg", "no-such-package"], "target": "armhf"}
    assert tasks.run("_toolchain", arguments)["missing"] == ["no-such-package"]


@pytest.mark.parametrize(
    ("variables", "boards", "message"),
    [
        ({"crossfleet_wave_size": 0}, ["pi"], "pi: crossfleet_wave_size: it must be at least 1"),
        ({"crossfleet_canaries": "pj"}, ["pi"], "Unknown board 'pj'"),
        ({}, [], "The inventory has no boards"),
    ],
)
def test_a_bad_inventory_is_refused(tmp_path, variables, boards, message):
    tasks = Tasks(tmp_path, hosts={"pi": variables}, groups={"boards": ["pi"]})
    assert message in tasks.run("_start", {"step": "check_inventory", "boards": boards})["msg"]


def test_the_module_turns_a_fault_into_a_failed_task(tmp_path):
    layout = {"folder": "top", "copies": [{"entry": "gone-1", "pattern": "*"}], "texts": {}}
    request = {"_class": "Pack", "layouts": {str(tmp_path / "a"): layout}, "cache": str(tmp_path)}
    result = run_module("_builder", {"request": request})
    assert (result["failed"], result["msg"]) == (
        True,
        "gone-1 has left the store during this run. Run again to build it.",
    )
