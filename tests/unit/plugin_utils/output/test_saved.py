import re

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.diagnosis.excerpt import excerpt
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import saved
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.results import BoardResult, Problem
from report_support import HOSTILE, as_process, board, hostile_board, save_run


def statuses(output_dir, names="a"):
    return {name: saved.load_board(output_dir, name).status for name in names}


@pytest.mark.parametrize("name", ["pi3", "../../up", "a" * 400, HOSTILE])
def test_a_result_comes_back_as_it_was_saved(tmp_path, name):
    result = hostile_board()
    result.name = name
    saved.start_run(tmp_path / "out", [name, "other"], "deploy")
    saved.save_board(tmp_path / "out", result)
    assert saved.load_board(tmp_path / "out", name) == result
    assert saved.load_board(tmp_path / "out", "other") == BoardResult("other", "not_reached")
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_a_new_run_inherits_nothing(tmp_path):
    save_run(tmp_path, [board("a")], problem=("build", "broke"))
    for process in "12":
        with as_process(process):
            saved.start_run(tmp_path, ["a"], "deploy")
            assert (statuses(tmp_path), saved.problems(tmp_path)) == ({"a": "not_reached"}, [])


def test_runs_that_share_a_folder_keep_apart(tmp_path):
    save_run(tmp_path, [board("a", "test")], process="1", problem=("build", "broke"))
    save_run(tmp_path, [board("a"), board("b")], process="2")
    with as_process("1"):
        assert statuses(tmp_path) == {"a": "failed"}
        assert saved.problems(tmp_path) == [Problem("build", "broke")]
    with as_process("2"):
        assert statuses(tmp_path, "ab") == {"a": "passed", "b": "passed"}
    with as_process("one that has saved nothing"):
        assert (statuses(tmp_path), saved.has_started(tmp_path)) == ({"a": "not_reached"}, False)


def test_only_superseded_runs_are_pruned(tmp_path):
    save_run(tmp_path, [board("a"), board("b")], process="both")
    for number in range(10):
        save_run(tmp_path, [board("a")], process=str(number))
    kept = [run.boards for run in saved.saved_runs(tmp_path)]
    assert kept == [["a", "b"]] + [["a"]] * (1 + saved.SUPERSEDED_RUNS_KEPT)


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"format": 2}', "Upgrade crossfleet")])
def test_an_unreadable_run_is_named_and_does_not_stop_a_new_one(tmp_path, content, message):
    (save_run(tmp_path, [board("a")]).folder / "run.json").write_text(content)
    with pytest.raises(CrossfleetError, match=message):
        saved.saved_runs(tmp_path)
    assert save_run(tmp_path, [board("a")], process="2").board("a").status == "passed"


def test_an_excerpt_keeps_both_ends_of_a_log(tmp_path):
    (tmp_path / "log").write_bytes(b"first\xff" + b"x" * 100_000 + b"\x1b[1;31mlast\x1b[0m")
    text = excerpt(tmp_path / "log")
    assert text.startswith("first\ufffd")
    assert text.endswith("xlast")
    assert "bytes left out" in text
    assert len(text) < 9000


@pytest.mark.parametrize("place", [0, 1999, 3000, 50_000, 97_000, 99_995])
def test_an_excerpt_keeps_the_first_error_and_accounts_for_every_byte(tmp_path, place):
    (tmp_path / "log").write_text("x" * place + "ERROR" + "x" * (99_995 - place))
    pieces = re.split(r"\n\[([\d,]+) bytes left out\]\n", excerpt(tmp_path / "log", around="ERROR"))
    assert any("ERROR" in piece for piece in pieces)
    assert sum(map(len, pieces[::2])) + sum(int(gap.replace(",", "")) for gap in pieces[1::2]) == 100_000
