"""Run pytest, and print a line for the start and the end of each test, which the controller reads.

The arguments are the project's modules that are to come from the release.
"""

from __future__ import annotations

import importlib.machinery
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


class ReleaseFirst:
    """pytest puts the project's folder first on the path, where the tests would pass on files that are not shipped."""

    def __init__(self, names: list[str]) -> None:
        self._names, self._path = names, list(sys.path)

    def find_spec(self, name: str, *_: object) -> Any:
        return importlib.machinery.PathFinder.find_spec(name, self._path) if name in self._names else None


if __name__ == "__main__":
    sys.meta_path.insert(0, ReleaseFirst(sys.argv[1:]))  # type: ignore[arg-type, unused-ignore]
    sys.exit(pytest.main(["--quiet", "--tb=short", "-p", "no:cacheprovider"], plugins=[Reporter()]))
