"""The time and the peak memory of the module test_results on huge logs: python benchmarks/test_results.py [MB]"""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MEMORY_LIMIT_MB = 100
MODULE = "ansible_collections.crossfleet.arm.plugins.modules.test_results"
RULER = "=" * 79


class Log(NamedTuple):
    """`body` is repeated with a rising number, until the log is large enough."""

    start: str
    body: str
    end: str
    rc: int
    verdict: str


LOGS = {
    "a test that prints lines": Log(
        "[==========] Running 1 test from 1 test suite.\n[ RUN      ] Neon.Conv\n",
        "Info: layer {n} of the network has been assigned to the backend CpuAcc, and took 12 ms\n",
        "[       OK ] Neon.Conv (9 ms)\n[==========] 1 test from 1 test suite ran.\n[  PASSED  ] 1 test.\n",
        0,
        "passed",
    ),
    "one endless line": Log("Running 1 test case...\n", "{n} " + "x" * 1000, "\n*** No errors detected\n", 0, "passed"),
    "Boost.Test, all failing": Log(
        "Running 99999999 test cases...\n",
        'Tests.cpp(7): \x1b[1;31;49merror: in "Graph/Sort{n}": check n == 9 has failed [12 != 9]\x1b[0;39;49m\n',
        '\n*** 99999999 failures are detected in the test module "UnitTests"\n',
        201,
        "failed",
    ),
    "long names and messages, not ASCII": Log(
        "Running 99999999 test cases...\n",
        'a(7): error: in "{n}' + "\ufffd" * 900 + '": ' + "\ufffd" * 3000 + "\n",
        "",
        0,
        "incomplete",
    ),
    "doctest, all failing": Log(
        '[doctest] doctest version is "2.4.9"\n',
        RULER + "\nTests.cpp:6:\nTEST CASE:  Sort{n}\n\nTests.cpp:6: ERROR: CHECK( n == 9 ) is NOT correct!\n\n",
        "",
        137,
        "crashed",
    ),
    "GoogleTest, all failing": Log(
        "[==========] Running 99999999 tests from 1 test suite.\n",
        "[ RUN      ] Graph.Sort{n}\nTests.cpp:5: Failure\nExpected: (n) < (10)\n[  FAILED  ] Graph.Sort{n} (0 ms)\n",
        "",
        124,
        "incomplete",
    ),
}


def write(log: Log, path: Path, size: int) -> None:
    with path.open("wb") as stream:
        written = stream.write(log.start.encode())
        for number in itertools.count():
            written += stream.write(log.body.format(n=number).encode())
            if written >= size:
                break
        stream.write(log.end.encode())


def measure(log: Log, path: Path) -> tuple[int, float, float]:
    """Run the module as Ansible does, in a process of its own. Returns the failed tests, CPU seconds and MB."""
    arguments = path.with_name("arguments.json")
    arguments.write_text(json.dumps({"ANSIBLE_MODULE_ARGS": {"path": str(path), "rc": log.rc}}))
    collections = Path(__file__).resolve().parents[1] / ".collections"
    with subprocess.Popen([sys.executable, "-m", MODULE, arguments], cwd=collections, stdout=subprocess.PIPE) as module:
        assert module.stdout
        result = json.load(module.stdout)
        usage = os.wait4(module.pid, 0)[2]
    if result["verdict"] != log.verdict:
        sys.exit(f"The verdict is {result['verdict']}, and should be {log.verdict}.")
    return result["counts"]["failed"], usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main(megabytes: str = "500") -> None:
    print(f"| {megabytes} MB log | failed tests | CPU seconds | peak memory, MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, log in LOGS.items():
            write(log, Path(scratch, "log"), int(megabytes) * 1_000_000)
            failed, seconds, memory = measure(log, Path(scratch, "log"))
            print(f"| {name} | {failed:,} | {seconds:.1f} | {memory:.0f} |", flush=True)
            if memory > MEMORY_LIMIT_MB:
                sys.exit(f"That is more than {MEMORY_LIMIT_MB} MB.")


if __name__ == "__main__":
    main(*sys.argv[1:])
