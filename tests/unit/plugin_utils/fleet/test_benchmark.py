import json
import shutil
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from ansible_collections.crossfleet.arm.plugins.module_utils.verdicts import Verdict
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.benchmark import (
    Benchmark,
    thermal_state,
    thread_counts,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.board import Reply
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.accuracy import Scorer
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.suite import Execution
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.results import ModelResult
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.trials import BoardTrials, Trial
from ansible_collections.crossfleet.arm.plugins.plugin_utils.report import ranking, winners
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import BoardVariables
from fleet_support import model_release, prints, says


@pytest.mark.parametrize(
    ("cores", "counts"), [("1", [1]), ("4", [1, 2, 4]), ("6", [1, 2, 4, 6]), ("0", [1]), ("", [1])]
)
def test_thread_counts(cores, counts):
    assert thread_counts(cores) == counts


@pytest.mark.parametrize(
    ("before", "after", "throttled"),
    [
        (b"throttled=0x0", b"throttled=0x0", False),
        (b"throttled=0x50000", b"throttled=0x50000", False),  # some time before the run
        (b"throttled=0x0", b"throttled=0x40000", True),
        (b"e0008", b"e0000", True),  # as the kernel prints it
        (b"", b"VCHI initialization failed", None),
    ],
)
def test_throttling(before, after, throttled):
    assert thermal_state(Reply(throttled=before), Reply(throttled=after, temperature=b"61835\n")) == (61.8, throttled)


def trial(backend, median_ms, reason="", **more):
    verdict = Verdict.FAILED if reason else Verdict.PASSED
    return Trial("tflite", ModelResult("net", backend, False, verdict, reason, median_ms=median_ms), **more)


def test_a_wrong_answer_is_not_ranked_however_quick(tmp_path):
    boards = [
        BoardTrials(
            "a", "Pi 4", trials=[trial("slow", 30), trial("wrong", 1, "<b>off"), trial("fast", 10, celsius=50)]
        ),
        BoardTrials("b", "Pi 4", trials=[trial("slow", 50), trial("wrong", 1), trial("fast", 10, throttled=True)]),
        BoardTrials("c", "Pi 5", trials=[trial("wrong", 1, "off")]),
    ]
    first, _ = ranking.rankings(boards)
    assert [(row["RANK"], row["BACKEND"], row["VS BEST"]) for row in first.cells()] == [
        *(("1", "fast", "1.00x"), ("2", "slow", "4.00x"), ("-", "wrong", "-"))
    ]
    assert (first.places[0].celsius, first.places[0].throttled) == (50, True)
    assert ranking.faults(boards) == ["c: net passed on no backend. The table says why."]
    assert "failed: &lt;b&gt;off" in ranking.write(boards, tmp_path).read_text()


def test_an_answer_that_the_judge_cannot_decide_is_ranked_with_a_remark(tmp_path):
    def execute(arguments):
        (tmp_path / "log").write_bytes(subprocess.check_output(says(undecided=1), shell=True))
        return Execution(tmp_path / "log", 0, False)

    found = BoardTrials("a", "Pi 4")
    _, [check] = model_release({"net": ""})
    board = SimpleNamespace(run=lambda _: Reply())
    Benchmark(board, None, found, tmp_path / "log", 0, print)._try(
        "tflite", Scorer(check, execute, ""), check.models[0]
    )
    [row] = ranking.rankings([found])[0].cells()
    assert (row["RANK"], found.trials[0].result.verdict, ranking.faults([found])) == ("1", "skipped", [])
    assert "cannot rule out a fault" in row["REMARK"]
    assert not ranking.rankings([found])[0].winner


def test_a_trial_runs_in_the_scratch_folder_and_leaves_no_release(bench, tmp_path):
    bench.build(*model_release({"net": says()}))
    found = BoardTrials("pi", "Pi 3")

    def measure(visit):
        benchmark = Benchmark(visit.board, visit.profile.probe(), found, tmp_path / "log", 0, print)
        benchmark.run(visit.profile.distributions(bench.out), ["neon"], 0)

    assert bench.visit(measure).status == "passed"
    assert [(trial.result.verdict, trial.result.median_ms) for trial in found.trials] == [("passed", 2)]
    assert {path.parent.name for path in bench.stack.parent.rglob("*") if path.is_file()} == {"crossfleet", ".bin"}


def test_a_run_under_min_accuracy_is_shown_with_its_accuracy_and_does_not_win(bench, tmp_path):
    scores = f'[ -f "$CROSSFLEET_RELEASE/${{4#*=}}/labels" ] && {prints({"right": 1, "samples": 4})}'
    model = f"if [ $3 = 0 ]; then {scores}; else {says()}; fi"
    bench.build(*model_release({"net": model}, dataset="data", min_accuracy=0.5))
    (tmp_path / "labels").touch()
    shutil.make_archive(bench.out / "dist/datasets/data", "gztar", tmp_path, "labels")
    found = BoardTrials("pi", "Pi 3")

    def measure(visit):
        benchmark = Benchmark(visit.board, visit.profile.probe(), found, tmp_path / "log", 0, print, bench.out)
        benchmark.run(visit.profile.distributions(bench.out), ["neon"], 0)

    bench.visit(measure)
    [ranked] = ranking.rankings([found])
    assert ([(row["RANK"], row["ACCURACY"], row["ERROR"]) for row in ranked.cells()], ranked.winner) == (
        [("-", "25.0%", "1e-05")],
        None,
    )
    assert not list(bench.stack.parent.rglob("labels"))


def test_the_winners_are_lines_of_inventory_for_each_kind_of_board(tmp_path):
    def ran(model, stack, backend, median_ms, reason=""):
        verdict = Verdict.FAILED if reason else Verdict.PASSED
        return Trial(stack, ModelResult(model, backend, False, verdict, reason, median_ms=median_ms, threads=4))

    usual = [ran("net", "onnxruntime", "cpu", 30), ran("net", "ncnn", "cpu", 20), ran("rare", "onnxruntime", "cpu", 9)]
    boards = [
        BoardTrials("a", "Pi 5, arm64", trials=[*usual, ran("net", "ncnn", "cpu_fp16", 10)], other_stacks=["camera"]),
        BoardTrials("no", "{{ TK1 }}:\n", trials=[*usual, ran("net", "ncnn", "cpu_fp16", 1, "off")]),
        BoardTrials("down", faults=["It is off."]),
    ]
    models = {"net": SimpleNamespace(stacks=["camera"], backends=[]), "rare": SimpleNamespace(stacks=[], backends=[])}
    lines = winners.inventory(boards, ranking.rankings(boards), models)
    groups = yaml.safe_load(lines)
    assert {name: list(group["hosts"]) for name, group in groups.items()} == {
        "fastest_pi_5_arm64": ["a"],
        "fastest_tk1": ["no"],
    }
    own = "boards: {children: {shed: {hosts: {a: {}, 'no': {}}, vars: {crossfleet_stacks: [tflite]}}}}\n"
    (tmp_path / "hosts.yml").write_text(own + lines)
    listed = subprocess.check_output(["ansible-inventory", "--list", "-i", tmp_path / "hosts.yml"], input=b"")
    hosts = json.loads(listed)["_meta"]["hostvars"]
    pi5, tk1 = (BoardVariables.read(hosts[name]) for name in ("a", "no"))
    assert (pi5.stacks, tk1.stacks) == (["camera", "ncnn", "onnxruntime"], ["ncnn", "onnxruntime"])
    assert [each.model_choices["net"].backend for each in (pi5, tk1)] == ["cpu_fp16", "cpu"]
    assert lines.splitlines()[:2] == [
        "# In crossfleet_models.net, set stacks: [camera, ncnn]",
        "# In crossfleet_models.rare, set stacks: [onnxruntime]",
    ]


def test_a_winner_has_passed_on_every_board_and_also_in_floats():
    first = [trial("cpu_fp16", 1), trial("cpu", 2, "off"), trial("rare", 3), trial("slow", 9)]
    boards = [BoardTrials("a", "Pi", trials=first), BoardTrials("b", "Pi", trials=[*first[:2], first[3]])]
    assert ranking.rankings(boards)[0].winner.backend == "slow"
