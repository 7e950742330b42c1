"""Run pytest, and print a line for the start and the end of each test, which the controller reads."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

import pytest

MOST_LETTERS = 4000


class Reporter:
    def __init__(self) -> None:
        self._stream = os.fdopen(os.dup(1), "w")  # before pytest captures it

    def _say(self, **facts: object) -> None:
        print(f"\ncrossfleet-test {json.dumps(facts)}", file=self._stream, flush=True)

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._say(name=report.nodeid, outcome=report.outcome, message=report.longreprtext[-MOST_LETTERS:])

    def pytest_collection_finish(self, session: Any) -> None:
        self._say(total=len(session.items))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._say(name=nodeid, outcome="started")

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "call" or not report.passed:
            self._say(name=report.nodeid, outcome=report.outcome, message=report.longreprtext[-MOST_LETTERS:])


if __name__ == "__main__":
    sys.exit(pytest.main(["--quiet", "--tb=short", "-p", "no:cacheprovider"], plugins=[Reporter()]))
