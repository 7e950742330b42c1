import json

from ansible_collections.crossfleet.arm.plugins.module_utils.unity import memo
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import bundles, schedule
from support import plans

DEBIAN_12 = {
    "cross": ["arm-linux-gnueabihf-g++ (Debian 12.2.0-14) 12.2.0", "GNU assembler (GNU Binutils for Debian) 2.40"],
    "host": ["g++ (Debian 12.2.0-14+deb12u1) 12.2.0", "GNU assembler (GNU Binutils for Debian) 2.40", "x86_64"],
    "runtime": {"libc6": "2.36-8cross1", "libstdc++6": "12.2.0-14cross1", "libgcc-s1": "12.2.0-14cross1"},
}


def rounds(libraries, jobs):
    """What runs together, if the build that began first always ends first."""
    waiting, running = list(libraries), []
    while waiting or running:
        due = schedule.ready(waiting, running, jobs)
        waiting = [each for each in waiting if each not in due]
        running += due
        assert running
        unbuilt = {each.entry for each in (*waiting, *running)}
        assert all(unbuilt.isdisjoint(each.library.needs.values()) for each in running)
        yield [each.name for each in running]
        running.pop(0)


def test_independent_libraries_run_together_and_the_longest_chain_starts_first():
    libraries = plans.planned("armnn_classic").libraries
    together = list(rounds(libraries, 2))
    assert (together[0][0], len(together[0]), len(together)) == ("protobuf_host", 2, len(libraries))
    assert [max(map(len, rounds(libraries, jobs))) for jobs in (1, 2, 64)] == [1, 2, schedule.MOST_AT_ONCE]


def test_an_app_is_built_alone(tmp_path):
    (tmp_path / "Makefile").touch()
    libraries = plans.planned("mine", apps={"mine": {"path": tmp_path}}).libraries
    assert list(rounds(libraries, 8)) == [["runtime"], ["mine_app"]]


def test_the_recorded_batches_are_those_of_todays_recipes():
    """If this fails, build armnn_classic on Debian 12 and run scripts/record_batches.py, or delete the record."""
    entries = {each.entry for each in plans.planned("armnn_classic", toolchain=DEBIAN_12).libraries}
    for path in bundles.RECORDED_BATCHES.glob("*.json"):
        assert (path.stem in entries, json.loads(path.read_text())["format"]) == (True, memo.VERSION), path
