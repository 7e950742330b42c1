"""The cause and the remedy of a failure, from what the tools printed. The knowledge is in known_failures/."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from ...module_utils.test_output.lines import without_colour
from . import debian_files

_FILES = ("resources.yml", "binaries.yml", "projects.yml", "connections.yml")  # root causes come before their symptoms
_PATTERNS = ("signs", "hints", "unless")
_REACH = 300  # characters around a match that can show it to be harmless
_HARMLESS_BEFORE = re.compile(
    r"^ *\d* \| |^\s*(?:#|//|\+ |echo |checking |-- (?:Looking|Performing|Check))"  # quoted source, commands, probes
    r"|\b(?:[Ww]arning|note|info|debug\d):(?! ERROR:)|(?:^|\s)W \S+\.cc:\d+\]"
    r"|\[ +(?:RUN|OK) +\]|(?:Entering|Leaving) test |^TEST (?:CASE|SUITE):|\d\.\d{6} s: "
)
_HARMLESS_AFTER = re.compile(r": ignored\.|\(ignored\)| has passed$")
_SOME_ERROR = re.compile(r"\berror\b|\bfatal\b|\bfailure\b|undefined reference|segmentation fault|\bFAILED\b", re.I)


@dataclass(frozen=True)
class Diagnosis:
    kind: str  # a fixed name, such as disk_full
    cause: str
    remedy: str


@dataclass(frozen=True)
class Rule:
    kind: str
    cause: str
    remedy: str
    signs: list[re.Pattern[str]]  # a group named `what` is added to the cause, and stands for WHAT in the remedy
    hints: list[re.Pattern[str]]  # warnings, which count only when the text shows nothing worse
    unless: list[re.Pattern[str]]
    explains: list[str] = field(default_factory=list)  # kinds that are mere symptoms of this one
    lacks: str = ""  # the kind of file that `what` names, if Debian may have it


def diagnose(text: str) -> list[Diagnosis]:
    """Each known failure that the text shows, likeliest first. Patterns are bounded in length, so time is linear."""
    # Ansible and JSON show line ends as escapes.
    text = re.sub(r"\r\n?|(?:\\r)?\\n", "\n", without_colour(text))
    found = [(rule, match) for rule in rules() if (match := _first_match(rule, text))]
    if not found:
        found = _matches_of_hints(text)
    symptoms = {kind for rule, _ in found for kind in rule.explains}
    return [_finding(rule, match) for rule, match in found if rule.kind not in symptoms]


@functools.cache
def rules() -> list[Rule]:
    folder = Path(__file__).with_name("known_failures")
    entries = (entry for name in _FILES for entry in yaml.safe_load((folder / name).read_bytes()))
    return [Rule(**{**entry, **{key: _compiled(entry.get(key, [])) for key in _PATTERNS}}) for entry in entries]


def _compiled(patterns: list[str]) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.MULTILINE) for pattern in patterns]


def _matches_of_hints(text: str) -> list[tuple[Rule, re.Match[str]]]:
    by_kind = {rule.kind: (rule, match) for rule in rules() for hint in rule.hints if (match := hint.search(text))}
    if by_kind and _shows_an_error(text):
        return []
    return list(by_kind.values())


def _first_match(rule: Rule, text: str) -> re.Match[str] | None:
    match = next((m for sign in rule.signs for m in sign.finditer(text) if not _harmless(m)), None)
    return None if match and any(pattern.search(text) for pattern in rule.unless) else match


def _harmless(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - _REACH) : match.start()].rpartition("\n")[2]
    after = match.string[match.end() : match.end() + _REACH].partition("\n")[0]
    return bool(_HARMLESS_BEFORE.search(before) or _HARMLESS_AFTER.search(after))


def _shows_an_error(text: str) -> bool:
    return any(not _harmless(match) for match in _SOME_ERROR.finditer(text))


def _finding(rule: Rule, match: re.Match[str]) -> Diagnosis:
    what = match.groupdict().get("what")
    cause = f"{rule.cause} ({what})." if what else f"{rule.cause}."
    packages = debian_files.packages_with(rule.lacks, what) if rule.lacks and what else []
    where = f"{debian_files.RELEASE} has it in {' or '.join(packages)}. " if packages else ""
    return Diagnosis(rule.kind, cause, where + rule.remedy.replace("WHAT", what or "WHAT"))
