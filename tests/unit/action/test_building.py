"""The build half's actions, with the module `_builder`, in this process. Only the smallest libraries are built."""

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.progress import PLAN, WANTS, Want
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import saved
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.topics import (
    BOARD_WANTS,
    CANNOT_BUILD,
    WHOLE_RUN,
    WOULD_BUILD,
    BoardWants,
)
from support.actions import Tasks, run_module
from support.apps import commit, write


@pytest.fixture
def tasks(tmp_path):
    return Tasks(tmp_path, hosts={"localhost": {"crossfleet_cache_dir": str(tmp_path / "cache")}})


def job(folder, **changes):
    usual = {"goal": "distributions", "builder": "localhost", "workers": [], "boards": [], "variables": {}}
    return {"job": usual | {"output_dir": folder / "out"} | changes}


def want(tasks, folder, boards, **changes):
    for name, wants in boards.items():
        tasks.record.put(BOARD_WANTS, name, wants)
    return tasks.run("_wanted", job(folder, boards=list(boards), **changes))


def test_each_distribution_is_wanted_once(tasks, tmp_path):
    boards = {
        "a": BoardWants("armhf", ["armnn_classic"]),
        "b": BoardWants("armhf", ["hello", "armnn_classic"]),
        "c": BoardWants("arm64", ["hello"]),
        "down": BoardWants("", ["tflite"]),
    }
    assert want(tasks, tmp_path, boards)["targets"] == ["arm64", "armhf"]
    wants = [Want("armnn_classic", "armhf"), Want("hello", "armhf"), Want("hello", "arm64")]
    assert tasks.record.get(WANTS, "localhost") == wants


def test_with_no_board_the_apps_are_the_default_and_those_in_git_are_cloned(tasks, tmp_path):
    write(tmp_path / "mine", {"meson.build": ""})
    commit(tmp_path / "mine")
    apps = {"Mine": {"git": str(tmp_path / "mine")}}
    tasks.hosts["localhost"] |= {"crossfleet_target": "ARMHF ", "crossfleet_apps": apps}
    assert "meson" in want(tasks, tmp_path, {})["packages"]
    assert tasks.record.get(WANTS, "localhost") == [Want("mine", "armhf")]


def test_a_zero_that_wants_neon_is_refused_alone(tasks, tmp_path):
    boards = {"zero": BoardWants("armv6", ["armnn"], is_probed=True), "pi": BoardWants("armhf", ["armnn"], True)}
    assert want(tasks, tmp_path, boards)["targets"] == ["armhf"]
    assert "needs a CPU with NEON" in tasks.record.get(CANNOT_BUILD, "zero")


def test_nothing_is_wanted_after_a_failure(tasks, tmp_path):
    with tasks.as_this_run():
        saved.start_run(tmp_path / "out", ["pi"], "site")
    failed = {"results": [{"msg": "well"}, {"failed": True, "msg": "no lab\nits log"}]}
    tasks.run("_save_failure", {"output_dir": tmp_path / "out", "step": "lab", "result": failed})
    assert want(tasks, tmp_path, {"pi": BoardWants("armhf", ["hello"])})["targets"] == []


def test_a_dry_run_says_what_it_would_do_and_leaves_no_cache(tasks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tasks.check_mode = True
    want(tasks, tmp_path, {"pi": BoardWants("armhf", ["hello"])})
    assert tasks.run("_toolchain", {"target": "armhf", "targets": {}, "cache_dir": tmp_path / "cache"})["changed"]
    assert tasks.run("_plan", job(tmp_path))["has_work"]
    assert not tasks.run("_fetch", {})["must_build"]
    assert tasks.run("_gather", {})["files"] == []
    assert tasks.display.lines == [
        f"Would lock the carried runtime in {tmp_path}/crossfleet.lock",
        "Would build: runtime, doctest, hello",
        "Would pack: hello-armhf",
    ]
    assert tasks.record.get(WOULD_BUILD, WHOLE_RUN) == ["hello-armhf"]
    assert not (tmp_path / "cache").exists()


def build_note(tasks, folder, commands):
    tasks.hosts["localhost"]["crossfleet_libraries"] = {"note": {"steps": [{"run": commands}]}}
    arguments = job(folder, goal="library", library={"name": "note", "target": "armhf"})
    tasks.run("_wanted", arguments)
    prefix = tasks.run("_plan", arguments)["prefix"]
    assert tasks.run("_fetch", {})["must_build"]
    return prefix, tasks.run("_build", {})


def test_a_users_library_is_built_kept_and_not_shared(tasks, tmp_path):
    (tmp_path / "shared").mkdir()
    tasks.hosts["localhost"]["crossfleet_shared_store"] = str(tmp_path / "shared")
    prefix, result = build_note(tasks, tmp_path, 'echo "$AR $CFLAGS" >"$PREFIX/note"')
    assert result == {"changed": True}
    assert (tmp_path / prefix / "note").read_text().startswith("arm-linux-gnueabihf-ar -O2 -fPIC -march=armv7-a")
    assert not tasks.run("_fetch", {})["must_build"]

    [library] = tasks.record.get(PLAN, "localhost").libraries
    assert tasks.run("_share", {}) == {"changed": False}
    assert f"may hold your own code or models: {library.entry}" in tasks.shown

    tasks.hosts["localhost"]["crossfleet_store_max_size"] = 0
    assert tasks.run("_store", {"builder": "localhost"})["changed"]
    assert not (tmp_path / prefix).exists()


def test_a_failed_build_tells_its_error_and_its_log(tasks, tmp_path):
    _, result = build_note(tasks, tmp_path, "echo 'a.c:1: error: no' | cat; false | cat")
    assert result["msg"].startswith("The build of note for armhf stopped: its commands failed\na.c:1: error: no\n")


def test_the_toolchain_files_are_written_once(tasks, tmp_path):
    arguments = {"target": " ARM64", "targets": {}, "cache_dir": tmp_path / "cache"}
    assert [tasks.run("_toolchain", arguments)["changed"] for _ in range(2)] == [True, False]
    assert "aarch64-linux-gnu-g++" in (tmp_path / "cache/toolchains/arm64/toolchain.cmake").read_text()


def test_only_what_is_not_installed_is_missing(tasks):
    result = tasks.run("_missing_packages", {"packages": ["dpkg", "no-such-package"], "target": "armhf"})
    assert result["missing"] == ["no-such-package"]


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
    assert message in tasks.run("_validate", {"boards": boards, "needs": "boards"})["msg"]


def test_the_module_turns_a_fault_into_a_failed_task(tmp_path):
    layout = {"folder": "top", "copies": [{"entry": "gone-1", "pattern": "*"}], "texts": {}}
    request = {"_class": "Pack", "layouts": {str(tmp_path / "a"): layout}, "cache": str(tmp_path)}
    result = run_module("_builder", {"request": request})
    assert (result["failed"], result["msg"]) == (
        True,
        "gone-1 has left the store during this run. Run again to build it.",
    )
