"""What is written in a release on the board is never deleted, and never stands in the way."""

import itertools
import os
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import DeclaredApp
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.settings import make_settings

ODD = "-a b\\c\n$(d) é*"
WRITTEN = {"version": "edited", "bin/notes": "a note", "frames/1/a.jpg": "a picture", ODD: "odd"}


def write(folder, files=WRITTEN):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def rescued(bench, result):
    """The files in the one folder that the run has named."""
    assert result.status == "passed", result
    [folder] = [path for path in bench.stack.glob("rescued/*") if f"demo/rescued/{path.name}" in str(result.notes)]
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def configure(bench, **files):
    bench.apps["demo"] = DeclaredApp(make_settings("demo", None, files))


def test_a_repair_moves_what_was_written_and_a_second_one_overwrites_none_of_it(bench):
    bench.release("1")
    for text in ("first", "second"):
        write(bench.stack / "current", WRITTEN | {"version": text})
        assert rescued(bench, bench.deploy()) == WRITTEN | {"version": text}
        assert (bench.status().status, (bench.stack / "current/version").read_text()) == ("passed", "1")
    assert sorted(path.read_text() for path in bench.stack.glob("rescued/*/version")) == ["first", "second"]


def test_pruning_keeps_just_what_was_written(bench):
    bench.release("1")
    write(bench.stack / "current")
    new = bench.build({"version": "2"})
    assert rescued(bench, bench.deploy(keep=1)) == WRITTEN
    assert bench.releases == {new}


def test_a_release_that_was_only_touched_leaves_nothing(bench):
    bench.release("1")
    (bench.stack / "current/version").touch()
    bench.build({"version": "2"})
    assert (bench.deploy(keep=1).notes, (bench.stack / "rescued").exists()) == ([], False)


def test_a_release_with_no_manifest_is_kept_whole(bench):
    old = bench.release("1")
    write(bench.stack / "current")
    (bench.stack / f"records/{old}.json").write_text("damaged")
    bench.build({"version": "2"})
    assert rescued(bench, bench.deploy(keep=1)).keys() == {*WRITTEN, "bin/greet"}


def test_what_was_written_among_the_config_is_kept_by_a_repair_and_by_pruning(bench):
    configure(bench, a="1", b="1")
    bench.release("1")
    write(bench.stack / "config", {"a": "edited", "state/db": "rows"})
    assert rescued(bench, bench.deploy()) == {"config/a": "edited", "config/state/db": "rows"}

    write(bench.stack / "config", {"more": "rows"})
    configure(bench, a="2")
    assert rescued(bench, bench.deploy(keep=1))["config/more"] == "rows"
    configure(bench, a="3")
    assert bench.deploy(keep=1).notes == []


def test_status_gives_the_size_and_only_remove_with_data_deletes_it(bench):
    bench.release("1")
    write(bench.stack / "current", {"video": "x" * 300_000})
    bench.deploy()
    for version in "234":
        bench.release(version, keep=1)
    assert 300_000 < bench.status().stacks["demo"].rescued_bytes < 330_000

    write(bench.stack / "current")
    assert rescued(bench, bench.remove()) == WRITTEN
    assert [path.name for path in bench.stack.iterdir()] == ["rescued"]
    assert len(list(bench.stack.glob("rescued/*/video"))) == 1
    assert (bench.remove(with_data=True).status, bench.stack.exists()) == ("passed", False)


STRAYS = [
    "echo kept >stray; chmod 0 stray",
    "mkdir stray; echo kept >stray/file; chmod 0 stray",
    "echo kept >bin/stray; chmod 0 bin",
    "echo kept >stray; chmod -R a-w .",
    "echo kept >stray; mkfifo pipe; ln -s nowhere link",
    pytest.param(
        "mkdir -m 700 stray; echo kept >stray/file; chown -R 4321 stray",
        marks=pytest.mark.skipif(os.getuid() != 0, reason="only root can give a folder to another user"),
    ),
]


@pytest.mark.parametrize("version", ["1", "2"], ids=["repair", "update"])
@pytest.mark.parametrize("stray", STRAYS)
def test_a_stray_file_blocks_no_deploy(bench, stray, version):
    bench.release("1")
    subprocess.run(stray, shell=True, cwd=bench.stack / "current", check=True)
    bench.release(version, keep=1)
    assert bench.status().status == "passed"
    subprocess.run(["chmod", "-R", "u+rwX", bench.stack], check=True)
    assert "kept\n" in [path.read_text() for path in bench.stack.glob("rescued/**/*") if path.is_file()]


def test_a_stray_file_blocks_no_rollback(bench):
    configure(bench, a="1")
    old = bench.release("1")
    write(bench.stack / "current", {"log": "lines"})
    write(bench.stack / "config", {"state": "rows"})
    subprocess.run(["cp", "-a", "a", "a.bak"], cwd=bench.stack / "config", check=True)
    configure(bench, a="2")
    bench.release("2")
    result = bench.rollback()
    assert (result.status, bench.live, (bench.stack / "current/log").read_text()) == ("passed", old, "lines")
    assert result.notes == [f"demo {old} has files that were added on the board: log."]


@pytest.mark.parametrize("stray", [each for each in STRAYS if "bin/" not in str(each)])
def test_a_stray_file_among_the_config_blocks_no_deploy(bench, stray):
    configure(bench, a="1")
    bench.release("1")
    subprocess.run(stray, shell=True, cwd=bench.stack / "config", check=True)
    bench.release("2")
    assert bench.status().status == "passed"
    subprocess.run(["chmod", "-R", "u+rwX", bench.stack], check=True)
    assert "kept\n" in [path.read_text() for path in bench.stack.glob("rescued/**/*") if path.is_file()]


def test_remove_keeps_what_a_person_put_beside_the_releases(bench):
    bench.release("1")
    write(bench.stack / "releases", {"backup/notes": "mine", "readings.csv": "1,2"})
    assert bench.remove().status == "passed"
    assert sorted(path.read_text() for path in bench.stack.glob("rescued/**/*") if path.is_file()) == ["1,2", "mine"]


def after_each_listing(bench, action):
    """As an app would act that runs during the deploy."""
    send = bench.send

    def send_and_act(command, data, seconds):
        answer = send(command, data, seconds)
        if b"\nlist_files " in data:
            action()
        return answer

    bench.send = send_and_act


@pytest.mark.parametrize("first", ["touch version", "echo 0 >0.csv"], ids=["seal", "repair"])
def test_what_is_written_during_a_deploy_is_not_taken_for_the_release(bench, first):
    folder = bench.stack / "releases" / bench.release("1")
    subprocess.run(first, shell=True, cwd=folder, check=True)
    after_each_listing(bench, lambda: (folder / "late.csv").write_text("kept"))
    bench.deploy()
    del bench.send
    bench.release("2", keep=1)
    assert {path.read_text() for path in bench.stack.glob("rescued/*/late.csv")} == {"kept"}


def test_what_the_live_app_writes_during_a_deploy_does_not_enter_the_new_release(bench):
    folder = bench.stack / "releases" / bench.release("1")
    numbers = itertools.count()
    after_each_listing(bench, lambda: write(folder, {f"frames/{next(numbers)}.jpg": "", "bin/greet": "edited"}))
    bench.release("2")
    del bench.send
    assert bench.status().status == "passed"
