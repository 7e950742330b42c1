import json

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.report import model, table, text, timing
from ansible_collections.crossfleet.arm.plugins.plugin_utils.report.files import write_reports
from junitparser import JUnitXml
from report_support import HOSTILE, NEW, OLD, SHOWN, TROUBLES, board, fleet, hostile_board, save_run, with_models

KILLED = ("build", "armnn did not build", "g++: fatal error: Killed signal terminated program cc1plus")


def console_text(report):
    return f"{table.table(report)}\n\n{table.failures(report, {})}"


@pytest.fixture
def report_of(tmp_path):
    def make(boards, **options):
        report = model.make_report([save_run(tmp_path, boards, **options)])
        write_reports(report, tmp_path)
        return json.loads((tmp_path / "report.json").read_bytes())

    return make


def junit(folder):
    """The kinds of result of each case."""
    xml = JUnitXml.fromfile(str(folder / "junit.xml"))
    cases = {(case.classname, case.name): [type(r).__name__ for r in case.result] for suite in xml for case in suite}
    assert xml.tests == len(cases)
    assert xml.failures + xml.errors == sum(kinds in (["Failure"], ["Error"]) for kinds in cases.values())
    return cases


def statuses(report):
    return {name: entry["status"] for name, entry in report["boards"].items()}


def test_the_fixed_names(report_of):
    report = report_of([board("pi3")])
    stack = report["boards"]["pi3"]["stacks"]["armnn"]
    assert (report["format"], statuses(report)) == (1, {"pi3": "passed"})
    assert (stack["release"], stack["bytes_sent"]) == (NEW, 16_200_000)
    assert stack["checks"]["unit_tests"]["verdict"] == "passed"
    assert stack["checks"]["unit_tests"]["counts"] == {"passed": 3133, "failed": 0, "skipped": 4, "not_run": 0}


@pytest.mark.parametrize(
    ("boards", "options", "passed"),
    [
        *(([board("a"), board("b", trouble)], {}, trouble in ("", "flaky")) for trouble in ("", *TROUBLES)),
        ([board("a")], {"unreached": ["b"]}, False),
        ([board("a")], {"problem": KILLED}, False),
    ],
)
def test_a_run_passes_in_both_files_only_if_all_went_well(report_of, tmp_path, boards, options, passed):
    assert report_of(boards, **options)["passed"] is passed
    assert all(kinds in ([], ["Skipped"]) for kinds in junit(tmp_path).values()) is passed


def test_pending_and_absent_boards_neither_pass_nor_fail(report_of, tmp_path):
    report = report_of([board("a"), board("b", "pending"), board("c", "pending"), board("d", "absent")])
    assert (report["passed"], report["causes"], report["boards"]["d"]["diagnosis"]) == (True, [], [])
    assert [report["totals"][status] for status in ("passed", "pending", "absent")] == [1, 2, 1]
    assert [junit(tmp_path)[name, "status"] for name in "abd"] == [[], ["Skipped"], ["Skipped"]]
    assert (tmp_path / "retry.txt").read_text() == "b\nc\nd\n"
    assert "1 of 4 boards passed, 2 pending, 1 absent" in (tmp_path / "report.html").read_text()
    assert "b, c: pending. It has yet to take v2\nd: absent. d is often off\n" in console_text(report)


def test_the_reasons_of_many_absent_boards_are_cut_and_say_so(report_of):
    text = console_text(report_of([*(board(f"b{n}", "absent") for n in range(200)), board("last", "test")]))
    assert len(text.splitlines()) < 80
    assert text.splitlines()[2].startswith("last ")
    assert "b14 and 185 more: pending or absent too" in text


def test_a_run_of_no_boards_is_no_pass(report_of):
    assert not report_of([])["passed"]


def test_junit_has_each_check_and_each_failed_test(report_of, tmp_path):
    report_of([board("a", "test"), board("b", "flaky"), board("c", "down")])
    assert {case: kinds for case, kinds in junit(tmp_path).items() if kinds} == {
        ("a", "status"): ["Failure"],
        ("a.armnn", "unit_tests"): ["Failure"],
        ("a.armnn.unit_tests", "Graph/Sort"): ["Failure"],
        ("b.armnn", "compile_sample"): ["Skipped"],
        ("c", "status"): ["Error"],
    }


def test_failures_are_grouped_by_cause_whatever_their_addresses_and_figures(report_of):
    groups = report_of(fleet(120), unreached=["late"])["causes"]
    assert [(group["kind"], group["where"], len(group["boards"])) for group in groups] == [
        ("", ["armnn/unit_tests"], 2),  # not missing_library, which a test that passed spoke of
        ("runtime_too_old", ["armnn/run_sample"], 2),
        ("host_unreachable", ["unreachable"], 2),
        ("", ["refused"], 2),
        ("", ["rolled back"], 2),
        ("", ["not reached"], 1),
    ]


def test_the_table_names_tests_causes_and_emulated_boards(report_of):
    drifted = board("tk1")
    drifted.stacks["armnn"].drift = ["lib/libarmnn.so"]
    text = console_text(report_of([board("pi3", emulated=True), board("pi4", "test"), drifted], problem=KILLED))
    rows = [" ".join(line.split()) for line in text.splitlines()]
    assert rows[1:3] == ["BOARD STATUS LIVE DRIFT SENT TIME", f"pi3 (emulated) passed {NEW} - 16.2 MB 98.5 s"]
    assert rows[6:8] == ["BOARD compile_sample run_sample", "pi3 (emulated) passed passed"]
    assert rows[11:13] == ["BOARD unit_tests", "pi3 (emulated) 3,133 passed, 4 skipped"]
    for part in (
        "Graph/Sort: GraphTests.cpp(7)",
        "tk1: armnn has drifted: lib/libarmnn.so",
        KILLED[2],
        "ran out of memory",
    ):
        assert part in text


def test_the_table_of_a_large_fleet_is_short_and_keeps_the_failures(report_of):
    text = console_text(report_of([*(board(f"b{n}") for n in range(200)), board("last", "test")]))
    assert len(text.splitlines()) < 70
    assert text.splitlines()[2].startswith("last ")
    assert "151 more boards" in text


def test_hostile_text_stays_text(report_of, tmp_path):
    report = report_of([hostile_board()], problem=(HOSTILE,) * 3)
    assert report["boards"][SHOWN]["stacks"][SHOWN]["checks"][SHOWN]["failures"] == [{"name": SHOWN, "message": SHOWN}]
    assert junit(tmp_path)[f"{SHOWN}.{SHOWN}.{SHOWN}", SHOWN] == ["Failure"]
    text = console_text(report)
    assert SHOWN in text
    assert text.replace("\n", "").isprintable()


def test_a_flood_of_failures_is_cut_and_says_so(report_of, monkeypatch):
    monkeypatch.setattr(model, "FAILURES_IN_ALL", 30)
    flooded = board("a", "test")
    flooded.stacks["armnn"].checks["unit_tests"].failures *= 100
    check = report_of([flooded, board("b")])["boards"]["a"]["stacks"]["armnn"]["checks"]["unit_tests"]
    assert (len(check["failures"]), check["failures_left_out"]) == (15, 85)


def test_emulated_boards_are_plotted_apart(report_of):
    boards = [board("a"), board("b", pace=2), board("c", pace=4), board("lab", pace=100, emulated=True)]
    plots = {plot.title: {bar.label: bar for bar in plot.bars} for plot in timing.plots(report_of(boards))}
    assert plots["Steps on each board"]["upload"] == timing.Bar("upload", 24, 12, 48, "c")
    assert plots["Steps on each emulated board"]["upload"].median == 1200
    assert plots["Once for the run"]["armnn"].median == 263


def test_a_result_that_has_an_advisory_run_still_opens(tmp_path):
    save_run(tmp_path, [with_models(board("pi3"))])
    expected = model.make_report(model.runs_to_merge(tmp_path, []))["boards"]
    [path] = tmp_path.glob("results/*/boards/*.json")
    stored = json.loads(path.read_text())
    stored["stacks"]["armnn"]["checks"]["models"]["models"][-1]["advisory"] = True
    path.write_text(json.dumps(stored))
    assert model.make_report(model.runs_to_merge(tmp_path, []))["boards"] == expected


def test_a_result_from_before_vitals_still_opens_and_has_none(tmp_path):
    save_run(tmp_path, [board("pi3")])
    [path] = tmp_path.glob("results/*/boards/*.json")
    stored = json.loads(path.read_text())
    del stored["vitals"], stored["last_seen"], stored["stacks"]["armnn"]["restarts"]
    path.write_text(json.dumps(stored))
    report = model.make_report(model.runs_to_merge(tmp_path, []))
    write_reports(report, tmp_path)
    found = report["boards"]["pi3"]
    assert (found["status"], found["last_seen"], set(found["vitals"].values())) == ("passed", None, {None})
    assert "since boot" not in (tmp_path / "report.html").read_text()


def test_merged_reports_have_each_models_figures_and_the_live_releases(tmp_path):
    save_run(tmp_path / "out", [with_models(board("pi3"))])
    save_run(tmp_path / "slice", [with_models(board("lab", emulated=True), 2, "It is wrong")])
    report = model.make_report(model.runs_to_merge(tmp_path / "out", [str(tmp_path / "slice")]))
    write_reports(report, tmp_path)
    assert report["boards"]["lab"]["stacks"]["armnn"]["checks"]["models"]["models"][-1] == {
        **{"name": "mobilenet", "backend": "neon", "optional": False, "verdict": "failed", "reason": "It is wrong"},
        **{"largest_error": 1e-5, "median_ms": 400, "p95_ms": 600, "peak_mb": 20, "emulated": True},
        **{"threads": 0, "delegated": 0, "operators": 0, "accuracy": None, "live_accuracy": None},
        "live": {"release": OLD, "largest_error": 2e-6, "median_ms": 320, "p95_ms": 400, "peak_mb": 18},
    }
    assert junit(tmp_path)["lab.armnn.models", "mobilenet on neon"] == ["Failure"]
    assert "median 400 ms (emulated), 95th percentile 600 ms (emulated)" in (tmp_path / "junit.xml").read_text()

    rows = [" ".join(line.split()) for line in console_text(report).splitlines()]
    start = rows.index("BOARD MODEL BACKEND VERDICT ERROR MEDIAN P95 MEMORY")
    assert rows[start - 1 : start] == ["Models of armnn/models (of the known-answer pack, the slowest)"]
    assert rows[start + 1 : start + 4] == [
        "lab (emulated) mobilenet neon failed 1e-05 400 ms 600 ms 20.0 MB",
        "pi3 mobilenet neon passed 1e-05 200 ms 300 ms 20.0 MB",
        "pi3 op19 reference passed 1e-05 60 ms 90 ms 20.0 MB",
    ]
    assert rows[start + 8 : start + 12] == [
        "BOARD MODEL BACKEND VS LIVE",
        "lab (emulated) mobilenet neon +25%",
        "pi3 mobilenet neon +25%",
        "pi3 op19 reference +25%",
    ]
    assert rows[start + 16] == "76 more runs in the reports."


def test_the_tables_fit_80_columns(report_of):
    boards = [with_models(board(f"a-board-in-the-field-{n}", emulated=True)) for n in range(8)]
    lines = console_text(report_of([*boards, board("pi4", "test")], problem=KILLED)).splitlines()
    assert [line for line in lines if len(line) > 80 and "  " in line.strip()] == []
    assert any(line.startswith("the rest  ") for line in lines)


def test_only_one_row_stands_for_boards_that_it_does_not_name(report_of):
    boards = [board(f"a-board-in-the-field-{n}", "flaky" if n < 6 else "") for n in range(13)]
    checks = table.table(report_of(boards)).split("\n\n")[1].splitlines()[1:]
    assert [line.split("  ")[0] for line in checks] == [*(each.name for each in boards[:6]), "the rest"]


def test_a_check_cannot_take_the_place_of_a_column(report_of):
    failed = board("pi", "test")
    checks = failed.stacks["armnn"].checks
    checks["STATUS"] = checks.pop("run_sample")
    assert table.table(report_of([failed])).splitlines()[2].split()[:2] == ["pi", "failed"]


def test_a_board_does_not_want_the_version_that_it_has(report_of):
    behind = board("pi")
    stack = behind.stacks["armnn"]
    stack.live, stack.wanted, stack.live_version, stack.wanted_version = OLD, NEW, "v1-dirty", "v1-dirty"
    assert f"wants {NEW}" in table.table(report_of([behind]))


def test_columns_allow_for_wide_characters():
    assert text.aligned([["温室", "a"], ["pi", "b"]]) == ["温室  a", "pi    b"]


def test_the_models_of_a_large_fleet_are_cut_and_keep_the_failures(report_of, tmp_path):
    boards = [with_models(board(f"b{n}")) for n in range(200)]
    boards += [with_models(board(f"slow{n}"), 0.5, f"Its latency, {n} ms, is over") for n in range(2)]
    report = report_of(boards)
    assert [group["boards"] for group in report["causes"]] == [["slow0", "slow1"]]
    assert len(console_text(report).splitlines()) < 100
    page = (tmp_path / "report.html").read_text()
    assert len(page) < 1_000_000
    assert "<tr><td>slow1</td>" in page
    assert "154 more boards in report.json" in page


def test_merging_takes_each_boards_latest_result_and_the_problems_of_those_runs(tmp_path):
    save_run(tmp_path / "slice 2", [], process="1", unreached=["c"], problem=KILLED)
    save_run(tmp_path / "out", [board("a"), board("b", "down")], process="2")
    save_run(tmp_path / "slice 1", [board("b")], process="2")
    save_run(tmp_path / "slice 2", [board("c")], process="3")
    runs = model.runs_to_merge(tmp_path / "out", [str(tmp_path / "slice *"), f" {tmp_path}/out"])
    report = model.make_report(runs)
    assert statuses(report) == dict.fromkeys("cab", "passed")
    assert (report["passed"], len(report["runs"])) == (True, 3)

    report = model.make_report(runs, ["a", "in a slice that never ran"])
    assert (report["passed"], list(statuses(report).values())) == (False, ["passed", "not_reached"])


def test_merging_refuses_a_folder_without_results(tmp_path):
    with pytest.raises(CrossfleetError, match="no saved results in"):
        model.runs_to_merge(tmp_path, [])
    save_run(tmp_path, [board("a")])
    with pytest.raises(CrossfleetError, match="names 'typo'"):
        model.runs_to_merge(tmp_path, ["typo"])


def test_the_body_of_a_junit_failure_has_its_reason_since_gitlab_shows_no_more(report_of, tmp_path):
    report_of([board("a", "test"), board("c", "down")])
    results = [
        result for suite in JUnitXml.fromfile(str(tmp_path / "junit.xml")) for case in suite for result in case.result
    ]
    assert [result.message for result in results if result.message not in (result.text or "")] == []
