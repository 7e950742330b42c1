from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.packaging.retention import surplus
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.builds import Build, BuildRecord
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.history import (
    Change,
    History,
    HistoryEntry,
    Live,
    Move,
)


def test_builds_that_are_new_named_or_live_stay_and_so_does_the_last_that_passed(tmp_path):
    builds = [Build(tmp_path, name, BuildRecord(name, "", f"v{name}")) for name in "7654321"]
    verdicts = {"1": "passed", "4": "passed", "5": "failed"}
    entries = [
        HistoryEntry("", "deploy", 0, stacks={"a": Change(Move("", ""), *each)})
        for each in [(r, "", v) for r, v in verdicts.items()]
    ]
    history = History("pi", live={"a": Live("3")}, entries=entries)
    assert [build.release for build in surplus(builds, 2, ["v2"], [history])] == ["5", "1"]
