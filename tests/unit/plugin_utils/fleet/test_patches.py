import random
import subprocess
import time

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.board.program import whole_program
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import board, parcels, patches
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import builds
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import BoardVariables

BIG = random.Random(1).randbytes(1_000_000)
INSERTED = BIG[:400_000] + b"a few bytes" + BIG[400_000:]
ODD = "odd/-a b\\c\n$(d) é*.bin"


def edited(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([0, 1, 3, 400])):
        at, size = rng.randrange(len(data) + 1), rng.choice([1, 2, 30, 9000])
        source = rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.randbytes(size), bytes(size), data[source : source + size]])
        data[at : at + rng.choice([0, len(new), size])] = new
    return bytes(data)


@pytest.mark.parametrize("seed", range(40))
def test_coreutils_make_the_new_file_from_any_patch(tmp_path, seed):
    rng = random.Random(seed)
    size = rng.choice([0, 1, 25, 1000, 200_001])
    old = rng.choice([rng.randbytes(size), bytes(size), bytes(rng.choices(b"ab", k=size))])
    new = edited(old, rng)
    patch = patches.make_patch(old, new)
    for name, content in (vars(patch) | {"old": old, "sum": b""}).items():
        (tmp_path / name).write_bytes(content)
    subprocess.run(["sh", "-c", whole_program(), "sh", "apply_patch", "."], cwd=tmp_path, capture_output=True)
    assert (tmp_path / "result").read_bytes() == new
    assert patch.steps.count(b"\n") <= 2 * patches.MOST_STRETCHES + 5


def deploy(bench, files):
    """Return the bytes sent."""
    builds.keep(OutputFolder(bench.out).manifest("demo", "armhf"), bench.build(files))
    result = bench.deploy()
    assert result.status == "passed", result
    assert {name: (bench.stack / "current" / name).read_bytes() for name in files} == files
    assert bench.status().status == "passed"
    return result.stacks["demo"].bytes_sent


def moved_code():
    """An insertion, and a changed address in every 500 bytes."""
    data = bytearray(INSERTED)
    data[::500] = bytes(len(data[::500]))
    return bytes(data)


@pytest.mark.parametrize(
    ("files", "most"),
    [
        ({ODD: INSERTED}, 2000),
        ({"renamed.bin": INSERTED}, 2000),
        ({ODD: b"#!" + BIG}, 2000),
        ({ODD: moved_code()}, 15_000),
        ({ODD: BIG[:900_000] + BIG[::-1][:100_000]}, 103_000),
        ({ODD: BIG[::-1]}, 1_003_000),
    ],
)
def test_only_the_differences_within_a_file_are_sent(bench, files, most):
    deploy(bench, {ODD: BIG})
    assert deploy(bench, files) < most


def test_files_that_moved_and_changed_are_each_patched_from_their_namesake(bench):
    files = {f"{number}.bin": random.Random(number).randbytes(100_000) for number in range(5)}
    deploy(bench, {f"old/{name}": data for name, data in files.items()})
    assert deploy(bench, {f"new/{name}": b"changed" + data for name, data in files.items()}) < 5000


def test_a_large_manifest_is_patched_too(bench):
    files = {f"include/{number}.h": str(number).encode() for number in range(1000)}
    deploy(bench, files)
    assert deploy(bench, files | {"include/7.h": b"new"}) < 2500


def test_a_patch_that_gives_a_wrong_file_falls_back_to_the_whole(bench):
    deploy(bench, {"model": BIG})
    bench.add_tool("dd", "echo wrong")
    assert len(BIG) < deploy(bench, {"model": INSERTED}) < len(BIG) + 5000


@pytest.mark.parametrize("damaged", ["the board's file", "the kept archive"])
def test_a_file_with_no_sound_source_is_sent_whole_at_once(bench, damaged):
    deploy(bench, {"model": BIG})
    kept = next(bench.out.glob("builds/*/*/*.tar.gz"))
    (kept if damaged == "the kept archive" else bench.stack / "current/model").write_bytes(kept.read_bytes()[:200_000])
    uploads = []
    bench.tamper = lambda data: uploads.append(data) or data
    assert deploy(bench, {"model": INSERTED}) > len(BIG)
    assert len(uploads) == 1


def test_an_upload_limit_holds_for_releases_and_for_all_other_data(bench, monkeypatch):
    pauses, sizes = [], []
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    monkeypatch.setattr(board.time, "sleep", pauses.append)
    bench.board = lambda: board.Board(bench.send, "here", 300_000)
    bench.tamper = lambda data: sizes.append(len(data)) or data
    sent = deploy(bench, {"model": BIG})
    assert sum(pauses) > sent / 300_000

    def send_a_dataset(visit):
        chunks = parcels.chunks_of(bench.out / "dist/demo-armhf.tar.gz")
        with visit.locked() as lease:
            parcels.deliver(lease, parcels.Parcel("demo", "dataset", ["x"], chunks))

    assert bench.visit(send_a_dataset).status == "passed"
    assert (bench.stack / "datasets/x/demo-dist/model").read_bytes() == BIG
    assert 300_000 <= max(sizes) < 300_100


@pytest.mark.parametrize(
    ("typed", "rate"), [("500kB", 500_000), (" 4 Mbit/s", 500_000), ("1.5M", 1_500_000), (0, None), ("", None)]
)
def test_a_rate_is_read_as_it_is_typed(typed, rate):
    assert BoardVariables.read({"crossfleet_upload_limit": typed}).upload_limit == rate


@pytest.mark.parametrize("typed", ["4Mb", 500, "fast", -1])
def test_an_unclear_rate_is_refused(typed):
    with pytest.raises(CrossfleetError, match="500kB"):
        BoardVariables.read({"crossfleet_upload_limit": typed})
