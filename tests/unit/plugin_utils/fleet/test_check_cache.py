import json

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.check_cache import (
    MOST_BYTES,
    CheckCache,
    parse_check_cache,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.results import CheckResult, ModelResult


def measured(runs, name="depthwise_uint8"):
    model = ModelResult(name, "reference", True, "passed", "", 1.19209e-07, 12.345, 23.456, 20.125)
    return CheckResult("passed", models=[model] * runs)


def test_a_file_without_figures_opens():
    passes = parse_check_cache('{"format": 1, "passed": {"k": {"reason": "", "counts": null}}}')
    assert passes == CheckCache({"k": CheckResult("passed", cached=True)})


@pytest.mark.parametrize("verdict", ["failed", "crashed", "unsupported"])
def test_a_pass_that_held_a_bad_advisory_run_is_no_pass(verdict):
    good = ["net", "xnnpack", False, "", 0, 1, 2, 3, {"advisory": True}]
    bad = ["net", "xnnpack", False, "It is wrong", 9, 1, 2, 3, {"advisory": True, "verdict": verdict}]
    entries = {key: {"reason": "", "counts": None, "models": [row]} for key, row in (("good", good), ("bad", bad))}
    passes = parse_check_cache(json.dumps({"format": 1, "passed": entries}))
    assert list(passes.results) == ["good"]
    assert passes.results["good"].models == [ModelResult("net", "xnnpack", False, "passed", "", 0, 1, 2, 3)]


@pytest.mark.parametrize("damage", ["NaN", "-1", '"1"', "null", "1,2", "[" * 5000], ids=range(6))
def test_damaged_figures_count_as_no_pass(damage):
    passes = CheckCache().adding("k", measured(1), "r", "c")
    assert parse_check_cache(passes.text()) == passes
    assert parse_check_cache(passes.text().replace("12.345", damage)) == CheckCache()


@pytest.mark.parametrize("result", [measured(300), measured(100, "'é" * 10), measured(1)], ids=range(3))
def test_the_file_stays_small_and_keeps_the_live_releases_figures(result):
    releases = [str(number) for number in range(50)]
    passes = CheckCache()
    for release in releases:
        passes = passes.adding(f"key{release}", result, release, "c").trimmed(releases, [release, "0"])
    assert len(passes.text()) <= MOST_BYTES
    assert len(passes.results) <= 40
    assert passes.models("0", "c") == passes.models("49", "c") == result.models


def test_figures_go_with_their_release_and_a_huge_check_pushes_nothing_out():
    passes = CheckCache().adding("plain", CheckResult("passed"), "old", "p").adding("gone", measured(1), "old", "c")
    passes = passes.adding("fits", measured(800), "live", "c").adding("huge", measured(2000), "new", "c")
    assert list(passes.trimmed(["live", "new"], ["new", "live"]).results) == ["plain", "fits"]
