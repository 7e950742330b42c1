"""The hashes of releases and checks are stored on boards, so the same files and checks must always give the same."""

import dataclasses

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.files import value_sha256
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check, Entry, Judge, ModelRun, release_hash

FILES = {
    "bin": Entry("dir"),
    "bin/tool": Entry("file", sha256="ab" * 32, size=12, executable=True),
    "bin/alias": Entry("link", target="tool"),
    "key": Entry("file", sha256="cd" * 32, size=3, private=True),
}
PLAIN_RUN = ModelRun(name="net", backend="cpu", folder="models/net", runs=10, tolerances=["float32:0.1:0.2"])
FULL_RUN = dataclasses.replace(
    PLAIN_RUN,
    max_latency_ms=5.5,
    max_memory_mb=64,
    optional=True,
    fallback="cpu",
    threads=2,
    note="a note",
    dataset="0123456789abcdef",
    min_accuracy=0.5,
    max_accuracy_drop=0,
)
PLAIN_CHECK = Check(name="plain", run="true")
FULL_CHECK = Check(
    name="full",
    run="tool",
    judge=Judge.MODELS,
    stdin="in",
    expect="out",
    runner="boost",
    requires="test -e /dev/null",
    after=["plain"],
    uses=["bin"],
    timeout=5,
    expected_failures={"slow": "It is slow"},
    models=[PLAIN_RUN, FULL_RUN],
)


def test_a_releases_hash_stays():
    assert release_hash(FILES, [PLAIN_CHECK, FULL_CHECK]) == "4f4e3a082ffcb7a8"


def test_the_hashes_of_checks_and_of_the_files_that_they_use_stay():
    assert value_sha256(PLAIN_CHECK.hashed)[:16] == "9e6b506d865dd045"
    assert value_sha256(FULL_CHECK.hashed)[:16] == "75fcde8639738d76"
    assert value_sha256({path: entry.hashed for path, entry in FILES.items()})[:16] == "41cbb539d3d3ac2d"


def test_the_command_of_a_projects_tests_stays():
    assert Check.of_project_tests("ctest", 600).run.splitlines() == [
        'export PATH="$CROSSFLEET_RELEASE/bin:$PATH" CROSSFLEET_DATA="$PWD/data"',
        'exec sh "${PWD%.scratch}.tests/run" "$@"',
    ]


@pytest.mark.parametrize("value", [FILES["key"], FULL_RUN, FULL_CHECK], ids=lambda value: type(value).__name__)
def test_every_field_that_is_set_counts_in_the_hash(value):
    assert set(value.hashed) == {field.name for field in dataclasses.fields(value)}
