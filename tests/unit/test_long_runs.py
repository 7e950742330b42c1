import subprocess
import sys

import pytest
from support.playbooks import ROOT

MAKEFILE = "good: ; @echo good >>../ran; $(ARGS)\nbad: ; @echo bad >>../ran; test -e ../mended\n"


@pytest.fixture
def checkout(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "checkout"], check=True)
    (tmp_path / "checkout/Makefile").write_text(MAKEFILE)
    return tmp_path / "checkout"


def run(checkout, **variables):
    """Return the exit code, each part's outcome, and the parts that have run."""
    (checkout / "../ran").write_text("")
    command = [sys.executable, ROOT / "scripts/test_long.py", "--folder=../logs", "bad", "good"]
    done = subprocess.run(command, cwd=checkout, env={"PATH": "/usr/bin"} | variables, capture_output=True, text=True)
    outcomes = [line.split()[1] for line in done.stdout.splitlines() if line.startswith(("bad ", "good "))]
    return done.returncode, outcomes, (checkout / "../ran").read_text().split()


def test_a_second_run_takes_up_what_has_not_passed_on_these_files(checkout, tmp_path):
    assert run(checkout, MAKEFLAGS="i") == (1, ["FAILED", "passed"], ["bad", "good"])
    (tmp_path / "mended").touch()
    assert run(checkout) == (0, ["passed", "passed"], ["bad"])
    (checkout / "edited").touch()
    assert run(checkout) == (0, ["passed", "passed"], ["bad", "good"])
    (checkout / "edited").chmod(0o755)
    assert run(checkout) == (0, ["passed", "passed"], ["bad", "good"])
    assert "good: " in (tmp_path / "logs/resources.log").read_text()


@pytest.mark.parametrize("name", ["ARGS", "PYTEST_ADDOPTS"])
def test_a_pass_with_other_arguments_is_not_taken_up(checkout, name):
    run(checkout, **{name: "true"})
    assert run(checkout)[2] == ["bad", "good"]


def test_a_pass_on_files_that_changed_meanwhile_is_not_taken_up(checkout):
    (checkout / "../mended").touch()
    assert run(checkout, ARGS="touch edited")[:2] == (1, ["passed", "STALE"])
    (checkout / "edited").unlink()
    assert run(checkout, ARGS="touch edited")[2] == ["good"]


def test_a_folder_is_no_part(checkout):
    (checkout / "good").mkdir()
    assert run(checkout) == (2, [], [])


def test_the_table_counts_the_skipped_tests(checkout):
    command = [sys.executable, ROOT / "scripts/test_long.py", "--folder=../logs", "good"]
    env = {"PATH": "/usr/bin", "ARGS": "echo == 3 passed, 2 skipped in 1.0s =="}
    assert subprocess.check_output(command, cwd=checkout, env=env, text=True).split()[-1] == "2"
