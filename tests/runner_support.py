"""The sample suites in fixtures/runners, built with the real runners."""

import os
import subprocess
from pathlib import Path

SOURCES = Path(__file__).with_name("fixtures") / "runners"
LIBRARIES = {"boost": ["-lboost_unit_test_framework"], "doctest": [], "gtest": ["-lgtest", "-pthread"]}


def build(folder):
    """Leave a program named for each runner in the folder."""
    compilers = [
        subprocess.Popen(["g++", "-std=c++17", f"{runner}.cpp", "-o", folder / runner, *libraries], cwd=SOURCES)
        for runner, libraries in LIBRARIES.items()
    ]
    assert [compiler.wait() for compiler in compilers] == [0] * len(compilers)
    return folder


def run(program, arguments, log, settings, limit=20, signal="TERM"):
    """Run a suite as a board does, into a file. Returns the exit code as a shell gives it."""
    with log.open("wb") as output:
        rc = subprocess.run(
            ["timeout", f"--signal={signal}", str(limit), program, *arguments],
            env={"PATH": os.environ["PATH"], **settings},
            cwd=log.parent,
            stdout=output,
            stderr=subprocess.STDOUT,
        ).returncode
    return rc if rc >= 0 else 128 - rc
