import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.checks import CheckOptions
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check


def noting(name, run="true", **more):
    return Check(name, f'echo {name} >>"$HOME/ran"; {run}', **more)


def ran(bench):
    path = bench.home / "ran"
    names = path.read_text().split() if path.exists() else []
    path.unlink(missing_ok=True)
    return names


@pytest.mark.parametrize(
    ("check", "verdict", "reason"),
    [
        (Check("c", "exit 3"), "failed", "exit code 3"),
        (Check("c", "exit 124"), "failed", "exit code 124"),
        (Check("c", "exit 255"), "failed", "exit code 255"),
        (Check("c", "kill -s SEGV $$"), "crashed", "signal 11"),
        (Check("c", "cat", "output", "344", "345"), "failed", "lacks '345'"),
        (Check("c", "echo 345; false", "output", expect="345"), "failed", "exit code 1"),
        (Check("c", "true", "tests"), "empty", ""),
    ],
)
def test_a_bad_check_keeps_the_old_release_live(bench, check, verdict, reason):
    old = bench.release("1")
    bench.build({"version": "2"}, [check])
    result = bench.deploy()
    assert (result.status, bench.live, result.stacks["demo"].checks["c"].verdict) == ("failed", old, verdict)
    assert reason in result.reason


def test_a_check_ends_though_it_leaves_a_process_behind(bench):
    bench.build({}, [Check("c", "sleep 600 & echo started", "output", expect="started")])
    assert bench.deploy().status == "passed"


def test_only_checks_whose_files_changed_run_again(bench):
    checks = [noting("lib", uses=["lib"]), noting("library", uses=["library"]), noting("all")]
    bench.build({"lib/a": "1", "library": "1"}, checks)
    bench.deploy()
    assert ran(bench) == ["lib", "library", "all"]
    bench.build({"lib/a": "1", "library": "2"}, checks)
    assert bench.deploy().stacks["demo"].checks["lib"].cached
    assert ran(bench) == ["library", "all"]
    assert bench.verify().status == "passed"
    assert ran(bench) == ["lib", "library", "all"]


def test_failed_and_skipped_checks_run_again_with_those_whose_files_they_need(bench):
    checks = [
        noting("make", "touch made"),
        noting("use", '[ -e made ] && [ -e "$HOME/fixed" ]', after=["make"]),
        noting("later", after=["use"]),
        noting("optional", requires='[ -e "$HOME/fixed" ] || { echo No compiler; exit 1; }'),
        noting("fallback", after=["optional"]),
        noting("other"),
    ]
    bench.build({}, checks)
    results = bench.deploy().stacks["demo"].checks
    assert ran(bench) == ["make", "use", "fallback", "other"]
    assert (results["optional"].verdict, results["optional"].reason) == ("skipped", "No compiler")
    (bench.home / "fixed").touch()
    result = bench.deploy()
    assert (result.status, result.stacks["demo"].bytes_sent) == ("passed", 0)
    assert ran(bench) == ["make", "use", "later", "optional", "fallback"]


def test_checks_that_are_turned_off_are_skipped_and_run_later(bench):
    release = bench.build({}, [noting("c", "false")])
    skipped = bench.deploy(options=CheckOptions(run_checks=False)).stacks["demo"].checks["c"]
    assert (skipped.verdict, bench.live, ran(bench)) == ("skipped", release, [])
    assert "crossfleet_run_checks" in skipped.reason
    assert bench.deploy().status == "failed"


def test_verify_needs_no_distribution_and_forgets_a_pass(bench):
    bench.build({}, [Check("c", '[ ! -e "$HOME/broken" ]')])
    bench.deploy()
    (bench.home / "broken").touch()
    bench.out.rename(bench.home / "away")
    assert bench.verify().stacks["demo"].checks["c"].verdict == "failed"
    (bench.home / "away").rename(bench.out)
    assert bench.deploy().status == "failed"
