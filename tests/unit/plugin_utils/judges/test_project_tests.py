import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import app_format
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.builds import SUPPORT
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import backtraces
from ansible_collections.crossfleet.arm.plugins.plugin_utils.judges.project_tests import judge, script
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.record import Record
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("terms", "status", "output", "verdict"),
    [
        ({}, 0, "", "passed"),
        ({}, 1, "", "failed"),
        ({}, 139, "", "crashed"),
        ({}, None, "", "incomplete"),
        ({"seconds": 5}, 124, "", "incomplete"),
        ({"skip_code": 77}, 77, "", "skipped"),
        ({"skips_with": ["no camera"]}, 1, "no camera", "skipped"),
        ({"should_fail": True}, 1, "", "passed"),
        ({"should_fail": True}, 0, "", "failed"),
        ({"should_fail": True}, 127, "", "failed"),
        ({"should_fail": True}, 134, "", "crashed"),
        ({"should_fail": True, "may_crash": True}, 134, "", "passed"),
        ({"passes_with": ["all.well"]}, 1, "all\nwell", "passed"),
        ({"passes_with": ["all well"]}, 0, "", "failed"),
        ({"fails_with": ["[ERROR"]}, 0, "[ERROR]", "failed"),
    ],
)
def test_a_test_is_judged_by_its_own_terms(terms, status, output, verdict):
    assert judge(app_format.Test("t", ["t"], "/", **terms), status, output).verdict == verdict


def test_a_failed_assertion_is_named_first():
    output = "t: t.c:3: main: Assertion `words == 3' failed.\nAborted\n"
    assert judge(app_format.Test("t", ["t"], "/"), 134, output).message.startswith("Assertion `words == 3' failed\n")


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(word=st.text(st.sampled_from("a '\"$`\\\n;#*")))
def test_a_tests_words_stay_text(tmp_path_factory, word):
    folder = tmp_path_factory.mktemp("tests")
    test = app_format.Test("t", ["printf", "<%s>", f"{word}/HERE{word}"], "/HERE")
    (folder / "run").write_text(script(app_format.Suite("/HERE", [test]), emulated=False))
    said = subprocess.check_output(["sh", folder / "run", "mark", "0"], text=True)
    assert said == f"\nmark began 0\n<{word}{folder}/tests{word}>\nmark ended 0\n"


def test_a_launcher_names_its_program():
    launcher = (SUPPORT / "launch.sh").read_text().replace("@PROGRAM@", "libexec/a b")
    assert (app_format.launched_program(launcher), app_format.launched_program("#!/bin/sh")) == ("libexec/a b", "")


def test_a_frame_with_no_symbols_keeps_its_address(tmp_path):
    printed = "crossfleet-crash 6\ncrossfleet-frame ab12 0x1f libc.so.6\ncrossfleet-frame ../x 0x1 y"
    expected = "Backtrace after SIGABRT:\n  in libc.so.6+0x1f\ncrossfleet-frame ../x 0x1 y"
    assert backtraces.with_lines(printed, tmp_path, Record(tmp_path)) == expected
