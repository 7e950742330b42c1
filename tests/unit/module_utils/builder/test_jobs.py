import os
import signal
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import facts, farm, jobs, logs
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.toolchain.target import ToolchainFacts


def test_a_second_start_joins_the_first(tmp_path):
    os.mkfifo(tmp_path / "gate")
    job = jobs.BackgroundJob(tmp_path / "job")
    for _ in range(2):
        job.start(lambda: subprocess.run(["cat", tmp_path / "gate"], check=True))
    assert jobs.wait_for_any([job], 0)[0] is None
    (tmp_path / "gate").write_text("once")
    assert jobs.wait_for_any([job], 30)[0].error == ""
    assert job.log.read_text() == "once"


def test_a_killed_job_is_no_success_even_after_an_earlier_one(tmp_path):
    job = jobs.BackgroundJob(tmp_path)
    job.start(lambda: None)
    assert jobs.wait_for_any([job], 30)[0].error == ""
    job.start(lambda: os.kill(os.getpid(), signal.SIGKILL))
    assert jobs.wait_for_any([job], 30)[0] == jobs.JobResult("it was killed")


def test_a_job_that_nobody_watches_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "ORPHAN_SECONDS", 1)
    job = jobs.BackgroundJob(tmp_path)
    job.start(lambda: subprocess.run(["sleep", "600"]))
    assert jobs.wait_for_any([job], 30)[0] == jobs.JobResult("it was killed")


def test_progress_and_the_first_error_of_the_last_attempt(tmp_path):
    (tmp_path / "log").write_text(
        "== step 2 of 3: cmake\n[1/2] Building batch\nb.cpp:1:1: error: redefinition\n"
        "== compiling again, file by file: batch\n[1/9] Building error.cpp\n"
        "a.cpp:1:1: warning: unused\nFAILED: b.o\nb.cpp:7:3: error: real\n    7 | x\n"
        "[2/9] Building\nc.cpp:1:1: error: later\n"
    )
    assert logs.progress(tmp_path / "log") == "step 2 of 3: cmake, 2 of 9 files"
    assert logs.first_error(tmp_path / "log") == "b.cpp:7:3: error: real\n    7 | x"


@pytest.mark.parametrize(("cores", "megabytes", "count"), [(8, 64000, 8), (16, 8200, 4), (4, 900, 1)])
def test_jobs_follow_cores_and_memory(cores, megabytes, count):
    assert facts.jobs(cores, megabytes) == count


def test_a_worker_needs_the_same_compilers():
    wanted = {"armhf": ToolchainFacts(["g++ 12.2"], ["g++ 12.2"])}
    farm.check_compilers(wanted, wanted)
    with pytest.raises(CrossfleetError, match=r"its compiler is g\+\+ 13.1, and the first builder's is g\+\+ 12.2"):
        farm.check_compilers({"armhf": ToolchainFacts(["g++ 13.1"], ["g++ 12.2"])}, wanted)
