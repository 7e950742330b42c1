import subprocess
import sys

from support.playbooks import ROOT

MAKEFILE = "good: ; @echo good >>../ran\nbad: ; @echo bad >>../ran; test -e ../mended\n"


def test_a_second_run_takes_up_what_has_not_passed_on_these_files(tmp_path):
    def run():
        (tmp_path / "ran").write_text("")
        command = [sys.executable, ROOT / "scripts/test_long.py", "--folder=../logs", "bad", "good"]
        done = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
        outcomes = [line.split()[1] for line in done.stdout.splitlines()[-2:]]
        return done.returncode, outcomes, (tmp_path / "ran").read_text().split()

    checkout = tmp_path / "checkout"
    subprocess.run(["git", "init", "-q", checkout], check=True)
    (checkout / "Makefile").write_text(MAKEFILE)
    assert run() == (1, ["FAILED", "passed"], ["bad", "good"])
    (tmp_path / "mended").touch()
    assert run() == (0, ["passed", "passed"], ["bad"])
    (checkout / "edited").touch()
    assert run() == (0, ["passed", "passed"], ["bad", "good"])
    assert "good: " in (tmp_path / "logs/resources.log").read_text()
