"""Reading each test's outcome from a program that runs many: pytest, or one that Cargo or Go has built."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ...module_utils.test_output.reader import Outcome
from ...module_utils.verdicts import Verdict

MESSAGE = 4000  # characters from the end of a test's output
_VERDICTS = {
    **dict.fromkeys(("passed", "ok", "PASS"), Verdict.PASSED),
    **dict.fromkeys(("skipped", "ignored", "SKIP"), Verdict.SKIPPED),
    **dict.fromkeys(("failed", "FAILED", "FAIL"), Verdict.FAILED),
}


@dataclass
class ProgramLog:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    started: list[str] = field(default_factory=list)
    is_whole: bool = False  # whether it has come to its own end

    def end(self, name: str, word: str, message: str = "") -> None:
        verdict = _VERDICTS[word]
        if name not in self.outcomes or self.outcomes[name].verdict != Verdict.FAILED:
            self.outcomes[name] = Outcome(
                name, verdict, message.strip()[-MESSAGE:] if verdict == Verdict.FAILED else ""
            )


def _read_pytest(output: str) -> ProgramLog:
    reading, total = ProgramLog(), -1
    for line in re.findall(r"(?m)^crossfleet-test (\{.*)$", output):
        with contextlib.suppress(ValueError, KeyError, TypeError, RecursionError):  # a test has printed the like
            said = json.loads(line)
            if "total" in said:
                total = int(said["total"])
            elif said["outcome"] == "started":
                reading.started.append(str(said["name"]))
            else:
                reading.end(str(said["name"]), said["outcome"], str(said["message"]))
    reading.is_whole = len(reading.started) >= total >= 0
    return reading


def _read_cargo(output: str) -> ProgramLog:
    """What a test's child process prints comes between its name and its result."""
    reading = ProgramLog(is_whole=bool(re.search(r"(?m)^test result: ", output)))
    results, _, details = output.partition("\nfailures:\n")
    sections = re.split(r"(?m)^---- (\S+) stdout ----$", details.partition("\nfailures:\n")[0])
    messages = dict(zip(sections[1::2], sections[2::2], strict=True))
    parts = re.split(r"(?m)^test (\S+)(?: - should panic)? \.\.\. ", results.partition("\ntest result: ")[0])
    for name, said in zip(parts[1::2], parts[2::2], strict=True):
        reading.started.append(name)
        if found := re.search(r"(ok|FAILED|ignored)(?:, .*)?$", said.rstrip()[-1000:]):
            reading.end(name, found[1], messages.get(name, ""))
    return reading


def _read_go(output: str) -> ProgramLog:
    reading = ProgramLog(is_whole=bool(re.search(r"(?m)^(PASS|FAIL)$", output)))
    printed: dict[str, list[str]] = {}
    current = ""
    for line in output.splitlines():
        if found := re.search(r"=== (RUN|CONT|NAME) +(\S+)$", line):
            current = found[2]
            reading.started += [current] if found[1] == "RUN" else []
        elif found := re.search(r"--- (PASS|FAIL|SKIP): (\S+) \(", line):
            reading.end(found[2], found[1], "\n".join(printed.get(found[2], [])))
        else:
            printed.setdefault(current, []).append(line)
    panic = re.search(r"(?m)^panic: ", output)
    for name, outcome in reading.outcomes.items() if panic else ():  # it comes after the result
        if outcome.verdict == Verdict.FAILED and f"{current}/".startswith(f"{name}/") and panic:
            reading.outcomes[name] = Outcome(name, Verdict.CRASHED, output[panic.start() :][:MESSAGE].strip())
    return reading


_READERS: dict[str, Callable[[str], ProgramLog]] = {"pytest": _read_pytest, "cargo": _read_cargo, "go": _read_go}
_NO_TESTS = 5  # pytest's exit code


def outcomes(program: str, runner: str, whole: Outcome, status: int | None, output: str) -> list[Outcome]:
    """`whole` is the program's own outcome, which counts where its tests do not account for it."""
    reading = _READERS[runner](output)
    prefix = "" if runner == "pytest" else f"{program}: "
    found = [outcome._replace(name=prefix + outcome.name) for outcome in reading.outcomes.values()]
    unfinished = [name for name in reading.started if name not in reading.outcomes]
    has_failed = any(outcome.verdict in (Verdict.FAILED, Verdict.CRASHED) for outcome in found)
    if whole.verdict == Verdict.PASSED and (unfinished or not reading.is_whole):
        whole = Outcome(program, Verdict.INCOMPLETE, f"It ended before its tests had all run\n{output[-MESSAGE:]}")
    if unfinished:
        return [*found, *(whole._replace(name=prefix + name) for name in unfinished)]
    has_no_tests = runner == "pytest" and status == _NO_TESTS and not found
    is_explained = whole.verdict == Verdict.PASSED or (has_failed and whole.verdict == Verdict.FAILED) or has_no_tests
    return found if is_explained else [*found, whole]
