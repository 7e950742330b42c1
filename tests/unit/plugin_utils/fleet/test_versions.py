"""Builds by name: which one a board gets, and what it then says that it has."""

import shutil
import time

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import DeclaredApp
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.rollback import named_revisions
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.settings import make_settings
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.releases import pins_of
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import BoardVariables


def live(result):
    return result.status, result.stacks["demo"].live_version


@pytest.mark.parametrize(
    ("typed", "pins"),
    [
        ("", {}),
        (" Latest", {}),
        (" v1 ", {"camera": "v1"}),
        ({" Hello": "2.0", "camera": "latest", "other": "v3"}, {"hello": "2.0"}),
        ("camera=v1, hello=2.0", {"camera": "v1", "hello": "2.0"}),
    ],
)
def test_the_forms_of_crossfleet_release(typed, pins):
    release = BoardVariables.read({"crossfleet_release": typed}).release
    assert pins_of(release, ["hello", "camera"], ["camera"]) == pins


def test_a_named_build_is_shipped_and_the_board_says_how_it_stands(bench):
    first = bench.build_version("v1")
    bench.build_version("v2")
    for name in ("v1", first, first[:7].upper()):
        bench.pins = {"demo": name}
        assert (live(bench.deploy()), bench.live, bench.status().behind) == (("passed", "v1"), first, False)

    bench.pins = {}
    behind = bench.status()
    assert (behind.status, behind.behind, behind.stacks["demo"].wanted_version) == ("passed", True, "v2")
    shutil.rmtree(bench.out)
    elsewhere = bench.status()
    assert (live(elsewhere), elsewhere.behind) == (("passed", "v1"), None)


def test_a_name_of_two_builds_or_of_none_is_refused(bench):
    releases = [bench.build_version("v1", content) for content in "ab"]
    bench.pins = {"demo": "v1"}
    result = bench.deploy()
    assert (result.status, bench.live) == ("refused", None)
    assert all(word in result.reason for word in ("ambiguous", *releases))
    bench.pins = {"demo": "v9"}
    assert "no such build of demo-armhf. It has v1." in bench.deploy().reason


def test_the_same_release_under_a_new_version_answers_to_both(bench):
    bench.build_version("v1", "same")
    bench.deploy()
    bench.build_version("v2", "same")
    relabelled = bench.deploy()
    assert (live(relabelled), relabelled.stacks["demo"].bytes_sent) == (("passed", "v2"), 0)
    bench.pins = {"demo": "v1"}
    assert live(bench.deploy()) == ("passed", "v1")


def test_a_declared_version_must_be_that_of_the_build_unless_it_has_no_record(bench):
    bench.build_version("v1")
    bench.deploy()
    bench.apps["demo"] = DeclaredApp(version="v2")
    result = bench.deploy()
    assert (result.status, "declares version v2 of demo, and the latest build is v1" in result.reason) == (
        "refused",
        True,
    )
    bench.build({"version": "of 1.0.0"})  # which leaves the other build's record behind
    assert live(bench.deploy()) == ("passed", "")


def test_a_rollback_finds_a_version_with_no_output_folder(bench):
    releases = {}
    for version in ("v1", "v2", "v3"):
        releases[version] = bench.build_version(version)
        bench.deploy()
    shutil.rmtree(bench.out)
    for name, revision in [("v1", releases["v1"]), ("v0", "")]:
        bench.pins = {"demo": name}
        found = {}
        bench.visit(lambda visit, found=found: found.update(named_revisions(visit.profile, bench.out)))
        assert found == {"demo": revision}


def commit(number, parents=(), when=None):
    """The provenance of a commit whose time follows from its number."""
    ancestors = [str(parent) * 8 for parent in parents]
    committed = when or number
    return {
        "commit": str(number) * 40,
        "committed": committed,
        "ancestors": ancestors,
        "ancestors_since": min([committed, *parents]),
    }


@pytest.mark.parametrize(
    ("live_build", "own_build", "built_first", "is_ahead"),
    [
        ({}, {}, "own", True),
        ({}, {}, "live", False),
        (commit(2, [1]), commit(1), "live", True),
        (commit(1), commit(2, [1]), "own", False),
        (commit(2, [1]), commit(3, [1]), "own", True),
        (commit(3, [1]), commit(2, [1]), "live", False),
        (commit(5), commit(2, [1]), "live", True),
    ],
    ids=["earlier", "later", "ancestor", "descendant", "earlier branch", "later branch", "shallow clone"],
)
def test_a_build_that_the_output_folder_lacks_is_not_replaced_by_an_older_one(
    bench, tmp_path, live_build, own_build, built_first, is_ahead
):
    releases = {}
    for name, provenance in sorted({"live": live_build, "own": own_build}.items(), key=lambda it: it[0] != built_first):
        bench.out = tmp_path / name
        releases[name] = bench.build_version(name, **provenance)
        time.sleep(0.02)  # for the files' times to differ
    bench.out = tmp_path / "live"
    bench.deploy()

    bench.out = tmp_path / "own"
    assert (bench.status().ahead, bench.status().behind) == (is_ahead, not is_ahead)
    assert live(bench.deploy()) == (("refused", "live") if is_ahead else ("passed", "own"))
    bench.pins = {"demo": "own"}
    assert (bench.deploy().status, bench.live) == ("passed", releases["own"])


def test_a_newer_commit_that_changed_only_the_settings_is_not_taken_back(bench, tmp_path):
    def check_out(folder, version, **provenance):
        bench.out = tmp_path / folder
        bench.apps["demo"] = DeclaredApp(make_settings("demo", None, {"server": version}))
        bench.build_version(version, "the same program", **provenance)

    check_out("office", "v2", **commit(2, [1]))
    bench.deploy()
    check_out("laptop", "v1", **commit(1))
    assert (bench.status().ahead, bench.deploy().status) == (True, "refused")
    assert (bench.stack / "config/server").read_text() == "v2"

    check_out("office", "v1", **commit(1))  # which has had both
    assert bench.deploy().status == "passed"
    bench.apps["demo"] = DeclaredApp(make_settings("demo", None, {"server": "edited"}))
    assert bench.deploy().status == "passed"


def test_a_controller_that_has_both_builds_may_go_back(bench):
    bench.build_version("v2", **commit(2, [1]))
    bench.deploy()
    bench.build_version("v1", **commit(1))
    assert live(bench.deploy()) == ("passed", "v1")


def test_a_release_with_no_lineage_counts_as_built_when_it_arrived(bench, tmp_path):
    bench.build_version("v1")
    time.sleep(0.02)
    laptop, bench.out = bench.out, tmp_path / "office"
    bench.build_version("v2")
    bench.deploy()
    for path in bench.stack.glob("records/*.lineage"):
        path.unlink()
    bench.out = laptop
    assert live(bench.deploy()) == ("refused", "v2")
    bench.build_version("v3")
    assert live(bench.deploy()) == ("passed", "v3")
