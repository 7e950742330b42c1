import os
import random
import shutil
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import parcels
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.errors import Unreachable
from fleet_support import Folder, Link, split_input

BIG = random.Random(1).randbytes(400_000)
ODD = "odd/-a b\\c\n$(d) é*"
FILES = {
    "lib/big.so.1": BIG,
    "lib/big.so": Link("big.so.1"),
    "lib/dangling": Link("nowhere"),
    "empty": Folder(),
    ODD: "odd",
    "version": "1",
}


def assert_exact(bench):
    """Judged by tar and diff, not by our own survey."""
    expected = bench.out / "expected"
    shutil.rmtree(expected, ignore_errors=True)
    expected.mkdir()
    subprocess.run(["tar", "-xf", bench.out / "dist/demo-armhf.tar.gz", "-C", expected], check=True)
    subprocess.run(["diff", "-r", "--no-dereference", expected / "demo-dist", f"{bench.stack}/current/"], check=True)
    assert bench.status().status == "passed"


def sent(result):
    assert result.status == "passed", result
    return result.stacks["demo"].bytes_sent


def test_first_upload_then_nothing(bench):
    bench.build(FILES)
    assert sent(bench.deploy()) > len(BIG)
    assert_exact(bench)
    bench.commands = 0
    assert (sent(bench.deploy()), bench.commands) == (0, 1)


def test_an_update_sends_only_what_changed_whatever_its_type(bench):
    old = bench.build(FILES | {"gone/x": "x", "was_file": "f", "was_dir/x": "x", "was_link": Link("lib")})
    bench.deploy()
    changes = {"was_file/x": "x", "was_dir": Link("lib"), "was_link/big.so.1": "small", ODD: "#!/bin/sh"}
    bench.build(FILES | changes)
    assert sent(bench.deploy()) < 3000
    assert_exact(bench)
    (bench.stack / "current/lib/big.so.1").write_text("changed")
    assert (bench.stack / "releases" / old / "lib/big.so.1").read_bytes() == BIG


def test_files_that_have_moved_are_not_sent_again(bench):
    contents = [random.Random(number).randbytes(20_000) for number in range(30)]
    bench.build(
        {f"old/{number}": data for number, data in enumerate(contents)} | {"a": BIG, "b": BIG[::-1], ODD: BIG[1:]}
    )
    bench.deploy()
    moved = {f"new/{'long' * 30}/{number}": data for number, data in enumerate(contents)}
    bench.build(moved | {"b": BIG, "a": BIG[::-1], "old": Link("new"), f"{ODD}2": BIG[1:]})
    assert sent(bench.deploy()) < 5000
    assert_exact(bench)


def test_a_moved_file_is_linked_to_no_other(bench):
    bench.build({"one": BIG})
    bench.deploy()
    bench.build({"two": BIG, "three": BIG})
    bench.deploy()
    assert_exact(bench)
    assert [(bench.stack / "current" / name).stat().st_nlink for name in ("two", "three")] == [1, 1]


def test_drift_does_not_spread_to_the_next_release(bench):
    bench.build(FILES)
    bench.deploy()
    (bench.stack / "current/lib/big.so.1").write_bytes(BIG[::-1])
    (bench.stack / "current/extra").write_text("")
    bench.build(FILES | {"version": "2"})
    bench.deploy()
    assert_exact(bench)


def test_drift_is_shown_and_mended(bench):
    bench.build(FILES)
    bench.deploy()
    current = bench.stack / "current"
    before = (current / "version").stat()
    (current / "version").write_text("9")
    os.utime(current / "version", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert bench.deploy().stacks["demo"].drift == ["version"]

    (current / "bin/greet").chmod(0o644)
    (current / "empty").rmdir()
    (current / ODD).unlink()
    (current / os.fsdecode(b"\xff")).write_text("")
    status = bench.status()
    assert (status.status, status.stacks["demo"].drift) == ("failed", ["bin/greet", "empty", ODD, "\ufffd"])
    assert sent(bench.deploy()) < 3000
    assert_exact(bench)
    bench.commands = 0
    assert (sent(bench.deploy()), bench.commands) == (0, 1)


def damage_unseen(bench, path):
    """As a card does it: the file's size and times are those that the board has noted."""
    path.write_text("9")
    fingerprint = bench.board().run("list_files", "demo", "current/").text("fingerprint")
    (bench.stack / f"records/{bench.live}.seal").write_text(f"{fingerprint}\n")


@pytest.mark.parametrize("finder", ["status", "verify"])
@pytest.mark.parametrize("damaged", ["current/version", "records/*.json"])
def test_a_deploy_mends_the_damage_that_was_last_found(bench, finder, damaged):
    bench.release("1")
    damage_unseen(bench, next(bench.stack.glob(damaged)))
    assert getattr(bench, finder)().status == "failed"
    assert bench.deploy().status == "passed"
    assert_exact(bench)


def test_a_read_only_board_does_not_pass_on_its_seal(bench):
    bench.release("1")
    damage_unseen(bench, bench.stack / "current/version")
    for folder in (bench.stack.parent, bench.stack / "records"):
        folder.chmod(0o555)
    assert "have drifted" in bench.status().reason
    assert "read-only" in bench.deploy().reason


def test_a_lost_record_is_restored(bench):
    bench.release("1")
    shutil.rmtree(bench.stack / "records")
    assert "no readable manifest" in bench.status().reason
    bench.deploy()
    assert_exact(bench)


def test_a_cut_upload_resumes_within_its_chunk(bench, monkeypatch):
    monkeypatch.setattr(parcels, "CHUNK_BYTES", 150_000)
    bench.build(FILES)
    send, chunks = bench.send, []

    def cut(command, data, seconds):
        script, uploaded = split_input(command, data)
        chunks.extend([uploaded] if uploaded else [])
        if len(chunks) == 2:
            send(command, script + uploaded[:100_000], seconds)
            raise Unreachable("cut")
        return send(command, data, seconds)

    bench.send = cut
    assert (bench.deploy().status, bench.live) == ("unreachable", None)
    bench.send = send
    assert 150_000 < sent(bench.deploy()) < 155_000
    assert_exact(bench)


def corrupted(data):
    return data[:20] + bytes([data[20] ^ 1]) + data[21:]


def test_only_a_corrupt_chunk_is_sent_again(bench, monkeypatch):
    monkeypatch.setattr(parcels, "CHUNK_BYTES", 150_000)
    bench.build(FILES)
    faults = [corrupted]
    bench.tamper = lambda data: faults.pop()(data) if faults else data
    assert 550_000 < sent(bench.deploy()) < 555_000
    assert_exact(bench)


def test_a_board_that_corrupts_everything_keeps_its_release(bench):
    old = bench.release("1")
    bench.build(FILES)
    bench.tamper = corrupted
    assert "corrupt 3 times" in bench.deploy().reason
    assert (bench.live, bench.releases) == (old, {old})


def test_an_archive_that_does_not_match_its_manifest_is_not_sent(bench):
    bench.build(FILES)
    (bench.out / "dist/demo-armhf.tar.gz").write_text("<html>")
    result = bench.deploy()
    assert "does not match its manifest" in result.reason
    assert result.stacks["demo"].bytes_sent == 0


@pytest.mark.parametrize("old_sync", [False, True])
def test_data_is_synced_before_a_release_appears_and_before_the_switch(bench, old_sync):
    refusal = "[ $# = 0 ] || exit 1" if old_sync else ""
    note = 'cd "$HOME/crossfleet/demo" || exit 0; echo $(ls -d current releases/* staging/* 2>&-) >>"$HOME/syncs"'
    bench.add_tool("sync", f"{refusal}\n{note}")
    release = bench.release("1")
    seen = (bench.home / "syncs").read_text().splitlines()
    assert list(dict.fromkeys(seen)) == [
        "staging/demo-dist",
        f"releases/{release}",
        f"current releases/{release}",
    ]
