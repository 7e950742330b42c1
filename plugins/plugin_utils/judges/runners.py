"""How each test runner is told to list its tests, and to run some of them."""

from __future__ import annotations

import abc
import itertools
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from ...module_utils.test_output.doctest import full_name

# Linux allows 128 KB in one argument, and a runner's filter is one. The rest is a margin.
MOST_BYTES = 32_000


@dataclass(frozen=True, order=True)
class Case:
    position: int  # among the enabled tests; names need not be unique
    name: str


@dataclass(frozen=True)
class Listing:
    cases: list[Case]
    disabled: list[str]

    @classmethod
    def of(cls, tests: Iterable[tuple[str, bool]]) -> Listing:
        found = list(tests)
        enabled = (name for name, is_enabled in found if is_enabled)
        return cls([*itertools.starmap(Case, enumerate(enabled))], [name for name, on in found if not on])


class Runner(abc.ABC):
    flags: tuple[str, ...]  # make the log show how each test ended
    list_flags: tuple[str, ...]
    with_disabled: tuple[str, ...] = ()  # if its listing leaves out disabled tests, the flags that add them
    counts_all_tests = False  # its summary counts even the tests that were not selected
    announces_tests = True  # it writes out each test's name before it runs it

    @abc.abstractmethod
    def parse(self, lines: Iterable[str]) -> Listing:
        """Read a listing, among whatever else the program printed."""

    @abc.abstractmethod
    def select(self, cases: list[Case]) -> tuple[list[Case], list[str]]:
        """As many of the first cases as one run can be given, and the arguments that do so."""

    def share(self, cases: list[Case], index: int, total: int) -> list[Case]:
        """One shard. Tests are dealt in turn, since slow ones stand together, and those of one name stay together."""
        turn = {name: number for number, name in enumerate(Counter(case.name for case in cases))}
        return [case for case in cases if turn[case.name] % total == index]


class Boost(Runner):
    flags = ("--log_level=test_suite", "--report_level=short", "--color_output=no")
    list_flags = ("--list_content",)  # in which an empty suite looks like a disabled test
    counts_all_tests = True
    _UNIT = re.compile(r"((?:    )*)([^\s:*][^:*]*)([* ])(?:: .*)?")

    def parse(self, lines: Iterable[str]) -> Listing:
        units = [(len(m[1]) // 4, m[2], m[3] == "*") for m in map(self._UNIT.fullmatch, lines) if m]
        return Listing.of(self._leaves(units))

    def select(self, cases: list[Case]) -> tuple[list[Case], list[str]]:
        # Tests are named one by one, because naming a suite would turn on the disabled tests in it.
        chosen = _fitting(cases)
        suites = itertools.groupby(
            (case.name.rpartition("/") for case in chosen), key=lambda parts: parts[0] + parts[1]
        )
        return chosen, ["--run_test=" + ":".join(suite + ",".join(p[2] for p in parts) for suite, parts in suites)]

    @staticmethod
    def _leaves(units: list[tuple[int, str, bool]]) -> Iterator[tuple[str, bool]]:
        path: list[str] = []
        for (depth, name, enabled), following in itertools.pairwise([*units, (0, "", False)]):
            path[depth:] = [name]
            if following[0] <= depth:
                yield "/".join(path), enabled


class Doctest(Runner):
    """Tests are chosen by position: names may repeat, and a filter cannot hold every name."""

    flags = ("--duration=true", "--no-colors=true")
    list_flags = ("--list-test-cases", "--reporters=xml")
    with_disabled = ("--no-skip=true",)  # 2.4.6 lists them like any other
    announces_tests = False

    def parse(self, lines: Iterable[str]) -> Listing:
        return Listing.of((name, True) for name in self._names(lines))

    def select(self, cases: list[Case]) -> tuple[list[Case], list[str]]:
        first = cases[0].position
        chosen = [case for offset, case in enumerate(cases) if case.position == first + offset]
        return chosen, [f"--first={first + 1}", f"--last={first + len(chosen)}"]

    def share(self, cases: list[Case], index: int, total: int) -> list[Case]:
        return cases[len(cases) * index // total : len(cases) * (index + 1) // total]

    @staticmethod
    def _names(lines: Iterable[str]) -> Iterator[str]:
        text = "\n".join(lines)
        try:
            root = ElementTree.fromstring(text[text.index("<doctest ") : text.rindex("</doctest>")] + "</doctest>")
        except (ValueError, ElementTree.ParseError):
            return
        for test in root.iter("TestCase"):
            yield full_name(test.get("testsuite", ""), test.get("name", ""))


class GoogleTest(Runner):
    flags = ("--gtest_color=no",)
    list_flags = ("--gtest_list_tests",)
    _COMMENT = re.compile(r"  # (?:TypeParam|GetParam\(\)) = ")
    _DISABLED = re.compile(r"(?:^|[./])DISABLED_")

    def parse(self, lines: Iterable[str]) -> Listing:
        return Listing.of((name, not self._DISABLED.search(name)) for name in self._names(lines))

    def select(self, cases: list[Case]) -> tuple[list[Case], list[str]]:
        # A filter has no escapes, so "?" stands in for the characters that mean something in it.
        chosen = _fitting(cases)
        return chosen, ["--gtest_filter=" + ":".join(re.sub(r"[-:*]", "?", case.name) for case in chosen)]

    def _names(self, lines: Iterable[str]) -> Iterator[str]:
        suite = ""
        for line in lines:
            name = self._COMMENT.split(line, maxsplit=1)[0]
            if not name.startswith("  "):
                suite = name if name.endswith(".") else ""
            elif suite:
                yield suite + name[2:]


RUNNERS: dict[str, Runner] = {"boost": Boost(), "doctest": Doctest(), "gtest": GoogleTest()}


def _fitting(cases: list[Case]) -> list[Case]:
    sizes = itertools.accumulate(len(shlex.quote(case.name).encode()) + 1 for case in cases)
    return cases[: max(1, sum(1 for _ in itertools.takewhile(lambda size: size < MOST_BYTES - 200, sizes)))]
