"""What a build's log says: how far it is, and what first went wrong."""

from __future__ import annotations

import collections
import itertools
import re
from pathlib import Path

STEP_MARK = "== step "
RETRY_MARK = "== compiling again"
TOTAL_MARK = "== files to compile: "
COMPILE = re.compile(r"(g\+\+|gcc) .*-o \S+ -c ")  # a command that SCons prints
EXCERPT_LINES = 12
DIAGNOSTIC_LINES = 60
LINE_LENGTH = 400

_ERROR = re.compile(
    r"(: |^)(fatal |internal compiler )?error: |^CMake Error|undefined reference to|multiple definition of"
    r"|No space left on device|file not recognized|^Hunk #\d+ FAILED|can't find file to patch"
    r"|ld(\.\w+)?: (?!warning)|: in function [`']|^\S*meson\.build:\d+:\d+: ERROR: |^ERROR: "
)
_DIAGNOSTIC = re.compile(r"^\S+:\d+:\d+: |^\S+: In |^In file included from |^(warning|error)(\[\w+\])?: ")
_FAILURE_SUMMARY = re.compile(r"^collect2: |^\S*make(\[\d+\])?: \*\*\* ")
_PROJECT_FOLDER = re.compile(r"/[\w./@+-]{1,400}/tree_*(/_){1,9}/(_source|_beside)/")


def progress(log: Path) -> str:
    """How far a build is, such as "step 2 of 3, 41 of 120 files"."""
    step = files = total = ""
    compiled = 0
    with log.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            count = re.match(r"\[(\d+)/(\d+)\] ", line)
            if count:
                files = f", {count[1]} of {count[2]} files"
            elif line.startswith(STEP_MARK):
                step, files, total, compiled = line[3:].strip(), "", "", 0
            elif line.startswith(TOTAL_MARK):
                total = line[len(TOTAL_MARK) :].strip()
            elif total and COMPILE.search(line):
                compiled += 1
                files = f", {min(compiled, int(total))} of {total} files"
    return step + files or "waiting for another build"


def fraction_done(progress_text: str) -> float:
    """How far a build is, by the files that it has compiled.

    It is never quite 1, which would mean that it has ended.
    """
    files = re.search(r"(\d+) of ([1-9]\d*) files", progress_text)
    return 0.05 + 0.9 * int(files[1]) / int(files[2]) if files else 0.02


def matches(log: Path, start: int, pattern: re.Pattern[str]) -> list[str]:
    """The pattern's group in each line that it matches, from the byte `start` on."""
    with log.open(encoding="utf-8", errors="replace") as lines:
        lines.seek(start)
        return [match[1] for match in map(pattern.match, lines) if match]


def first_error(log: Path) -> str:
    """The first error of the last attempt with the lines after it or, if none stands out, the log's end."""
    found: list[str] = []
    tail: collections.deque[str] = collections.deque(maxlen=EXCERPT_LINES)
    with log.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if line.startswith((STEP_MARK, RETRY_MARK)):
                found.clear()
                tail.clear()
                continue
            if not found and _FAILURE_SUMMARY.search(line):  # and the reason came before it
                found += list(tail)[-EXCERPT_LINES // 2 :]
            tail.append(_PROJECT_FOLDER.sub("", line).rstrip()[:LINE_LENGTH])
            if len(found) < EXCERPT_LINES and (found or _ERROR.search(line)):
                found.append(tail[-1])
    if not found:
        return "\n".join(tail)
    start = next((n for n, line in enumerate(found) if _ERROR.search(line) or _FAILURE_SUMMARY.search(line)), 0)
    return "\n".join([*found[:start], *itertools.takewhile(_is_not_next_command, found[start:])])


def diagnostics(log: Path) -> str:
    """The start of what the compilers and linkers of the last attempt have said."""
    found: list[str] = []
    is_within_one = False
    with log.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if line.startswith(RETRY_MARK):
                found.clear()
            is_within_one = bool(_DIAGNOSTIC.search(line) or _ERROR.search(line) or (is_within_one and line[0] == " "))
            if is_within_one and len(found) < DIAGNOSTIC_LINES:
                found.append(_PROJECT_FOLDER.sub("", line).rstrip()[:LINE_LENGTH])
    return "\n".join(found)


def _is_not_next_command(line: str) -> bool:
    return not re.match(r"""\[\d+/\d+\] |\{"reason":""", line) and not COMPILE.search(line)
