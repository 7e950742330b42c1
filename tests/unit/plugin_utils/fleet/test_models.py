import dataclasses
import json

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.checks import CheckOptions
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.distribution import read_distribution
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.model_choices import BackendChoice
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.pulling.proofs import proof_of
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import read_manifest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from fleet_support import model_release, prints, says

LACKS = prints({"unsupported": "CUMSUM"})
SLOWER = says(microseconds=[4000, 5000, 6000])


def deploy(bench, models, options=None, files=None, **more):
    """The release, and the result of its check."""
    own_files, checks = model_release(models, **more)
    release = bench.build(own_files | (files or {}), checks)
    return release, bench.deploy(options=options).stacks["demo"].checks["models"]


def medians(check):
    """The first model's median, and the live release with its median."""
    model = check.models[0]
    return model.median_ms, model.live and (model.live["release"], model.live["median_ms"])


def test_a_good_model_goes_live_with_its_figures(bench):
    release, check = deploy(bench, {"net": f"{says(wrong=1)}; {says()}"}, max_latency_ms=2, max_memory_mb=20)
    assert (check.verdict, bench.live) == ("passed", release)
    assert check.counts == {"passed": 1, "failed": 0, "skipped": 0, "not_run": 0}
    assert check.models[0].figures == {"largest_error": 1e-5, "median_ms": 2, "p95_ms": 3, "peak_mb": 20}
    assert (bench.home / "ran").read_text() == "neon models/net 3 float32:0.001:0 uint8:1:0\n"


@pytest.mark.parametrize(
    ("model", "verdict", "reason"),
    [
        (says(wrong=7, largest_error=0.25), "failed", "in 7 of its values, by errors up to 0.25"),
        (says(not_finite=2), "failed", "NaN or infinity in 2"),
        (says(largest_error=float("nan")), "failed", "malformed: largest_error"),
        (says(backend="neon+reference"), "failed", "ran on neon+reference, not on neon"),
        (says(backend="an unknown backend"), "failed", "ran on an unknown backend, not on neon"),
        (says(misranked=2), "failed", "too far apart for top_k in 2 of its rows"),
        (says(unlike=1, cosine_distance=0.25), "failed", "cosine similarity, 0.75, is under"),
        (says(undecided=1), "failed", "Give it top_k, or a dataset with min_accuracy"),
        (says(operators=9), "unsupported", "takes none of its operators"),
        (SLOWER, "failed", "5 ms, is over the 4 ms budget"),
        (says(peak_kb=40960), "failed", "40 MB, is over the 30 MB budget"),
        (prints({"error": "it does not load"}), "failed", "it does not load"),
        ("true", "failed", "no result"),
        (f"{says()}; exit 3", "failed", "exit code 3"),
        (f"{says()}; kill -s SEGV $$", "crashed", "signal 11"),
        (LACKS, "unsupported", "lacks CUMSUM"),
    ],
)
def test_a_bad_model_keeps_the_old_release_live(bench, model, verdict, reason):
    old = bench.release("1")
    _, check = deploy(bench, {"net": model, "other": says()}, max_latency_ms=4, max_memory_mb=30)
    assert (bench.live, check.verdict, [m.verdict for m in check.models]) == (old, verdict, [verdict, "passed"])
    assert check.counts == {"passed": 1, "failed": 1, "skipped": 0, "not_run": 0}
    assert check.failures == [{"name": "net on neon", "message": check.models[0].reason}]
    assert reason in check.reason


def test_an_emulated_timing_is_marked_in_the_reason(bench):
    _, check = deploy(bench, {"net": SLOWER}, CheckOptions(emulated=True), max_latency_ms=4)
    assert "5 ms (emulated)" in check.reason


def test_the_check_stops_after_two_hangs(bench):
    _, check = deploy(bench, dict.fromkeys("abc", f"{says()}; sleep 600"), CheckOptions(timeout=1))
    assert (check.verdict, bench.live) == ("incomplete", None)
    assert [model.verdict for model in check.models] == ["incomplete", "incomplete", "not_run"]
    assert check.counts == {"passed": 0, "failed": 2, "skipped": 0, "not_run": 1}


def test_the_pack_may_be_unsupported_in_part_but_not_wholly_and_may_not_fail(bench):
    release, check = deploy(bench, {"sum": LACKS, "add": says()}, optional=["sum", "add"])
    assert (check.verdict, check.counts["skipped"], bench.live) == ("passed", 1, release)
    assert check.reason == "The backend lacks CUMSUM, so sum on neon did not run"
    assert bench.deploy().stacks["demo"].checks["models"].models[0] == check.models[0]

    assert deploy(bench, {"sum": LACKS}, optional=["sum"])[1].verdict == "empty"
    _, check = deploy(bench, {"net": LACKS, "add": f"echo clue; {says(wrong=1)}"}, optional=["add"])
    assert (check.verdict, check.log[:4], bench.live) == ("failed", "clue", release)


def test_figures_are_compared_with_the_release_that_was_live(bench):
    first, check = deploy(bench, {"net": says()})
    assert medians(check) == (2, None)
    _, check = deploy(bench, {"net": says(wrong=1, microseconds=[9000] * 3)})
    assert medians(check) == (9, (first, 2))
    second, check = deploy(bench, {"net": SLOWER, "new": says()})
    assert (medians(check), check.models[1].live) == ((5, (first, 2)), None)
    _, check = deploy(bench, {"net": says()})
    assert (check.cached, medians(check)) == (True, (2, (second, 5)))
    bench.rollback()
    assert medians(deploy(bench, {"net": says(wrong=1)})[1]) == (2, (second, 5))


def test_a_cached_pass_has_its_figures_and_hands_them_to_the_next_release(bench):
    deploy(bench, {"net": says()})
    before = bench.commands
    check = bench.deploy().stacks["demo"].checks["models"]
    assert (check.cached, medians(check), bench.commands - before) == (True, (2, None), 1)
    second, check = deploy(bench, {"net": says()}, files={"README": "unused"})
    assert (check.cached, medians(check)) == (True, (2, None))
    _, check = deploy(bench, {"net": says()}, files={"bin/library": "changed"})
    assert (check.cached, medians(check)) == (False, (2, (second, 2)))


def test_verify_compares_with_the_last_measurement(bench):
    release, _ = deploy(bench, {"net": f'if [ -e "$HOME/hot" ]; then {SLOWER}; else {says()}; fi'})
    (bench.home / "hot").touch()
    assert medians(bench.verify().stacks["demo"].checks["models"]) == (5, (release, 2))
    assert medians(bench.verify().stacks["demo"].checks["models"]) == (5, (release, 5))


def test_a_manifest_opens_with_its_models_or_without_the_key(bench):
    files, (check,) = model_release({"net": says()})
    bench.build(files, [check])
    path = OutputFolder(bench.out).manifest("demo", "armhf")
    assert read_manifest(path).checks == [check]
    older = json.loads(path.read_text())
    del older["checks"][0]["models"]
    path.write_text(json.dumps(older))
    assert read_manifest(path).checks == [dataclasses.replace(check, models=[])]


def as_advisory(bench):
    """Rewrite the manifest as 1.1.0 wrote one for a model on xnnpack."""
    path = OutputFolder(bench.out).manifest("demo", "armhf")
    stored = json.loads(path.read_text())
    stored["checks"][0]["models"][-1].pop("fallback", None)
    stored["checks"][0]["models"][-1]["advisory"] = True
    path.write_text(json.dumps(stored))


@pytest.mark.parametrize("bad", [says(wrong=1), "kill -s SEGV $$", LACKS])
def test_a_run_that_a_stored_manifest_calls_advisory_blocks(bench, bad):
    bench.build(*model_release({"net": says(), "fast": bad}, threads=2))
    as_advisory(bench)
    check = bench.deploy().stacks["demo"].checks["models"]
    assert (check.acceptable, bench.live) == (False, None)
    assert check.reason.startswith("fast on neon with 2 threads: ")
    assert (bench.home / "ran").read_text().endswith(" --threads=2\n")


def test_a_model_that_the_delegate_leaves_alone_is_judged_on_the_fallback(bench):
    release, check = deploy(bench, {"net": says(backend="cpu", operators=9)}, fallback="cpu")
    assert (check.verdict, bench.live) == ("passed", release)
    assert check.reason == "neon takes no operator of net, which ran on cpu"
    as_advisory(bench)
    again = bench.deploy().stacks["demo"].checks["models"]
    assert (again.cached, again.models, again.reason) == (True, check.models, check.reason)

    _, check = deploy(bench, {"net": says(backend="cpu", operators=9, wrong=1)}, fallback="cpu")
    assert (check.verdict, bench.live) == ("failed", release)


def test_a_boards_choice_takes_the_place_of_the_releases_runs_and_of_their_remembered_pass(bench):
    def choosing(stack, model="net"):
        return CheckOptions(model_choices={model: BackendChoice(stack, "half", 2)})

    assert deploy(bench, {"net": says()}, choosing("other"))[1].verdict == "passed"
    _, check = deploy(bench, {"net": says()}, choosing("demo"))
    assert (check.verdict, check.reason) == ("failed", "net on half with 2 threads: It ran on neon, not on half")
    assert (bench.home / "ran").read_text().splitlines()[-1].endswith("--threads=2")
    assert (
        "names the model lost, which this build of demo lacks" in bench.deploy(options=choosing("demo", "lost")).reason
    )


def test_a_choice_of_half_precision_keeps_a_run_in_floats_and_needs_a_proof_of_its_own(bench):
    options = CheckOptions(model_choices={"net": BackendChoice("demo", "neon_fp16")})
    model = f'if [ "$1" = neon ]; then {says(wrong=1)}; else {says(backend="neon_fp16")}; fi'
    _, check = deploy(bench, {"net": model}, options)
    assert [(run.backend, run.verdict) for run in check.models] == [("neon_fp16", "passed"), ("neon", "failed")]
    distribution = read_distribution(OutputFolder(bench.out).manifest("demo", "armhf"))
    assert proof_of(distribution, options) != proof_of(distribution, CheckOptions())


@pytest.mark.parametrize(
    ("found", "remedy"), [("undecided", "Give it real inputs"), ("wrong", "turn half precision off")]
)
def test_a_failure_in_half_precision_has_its_own_remedy(bench, found, remedy):
    options = CheckOptions(model_choices={"net": BackendChoice("demo", "neon_fp16")})
    assert remedy in deploy(bench, {"net": says(backend="neon_fp16", **{found: 1})}, options)[1].models[0].reason
