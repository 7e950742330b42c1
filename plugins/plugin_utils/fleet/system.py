"""The board's own settings that an app's `system` names: what is wanted, how the board is, and what root must do.

All of it is pure. A subject is KIND:NAME, and has a state. board/system.sh lists the kinds.
"""

from __future__ import annotations

import dataclasses
import hashlib
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils.errors import CrossfleetError, some_of
from ..output.secrets import secrets_in
from ..schema.services import Service
from ..schema.system import System
from . import units
from .board import Call, Reply
from .private_files import as_bytes

SUBJECT = r"(?:file|grant|group|package|boot):[A-Za-z0-9_/][A-Za-z0-9_./+@:=,-]{0,3200}"
IMPOSSIBLE = "impossible"  # the state of boot:STACK on a board that has no config.txt
_IN_A_HOME = r"(/home/|~|%h|\$\{?HOME)"
_WITH_NO_USER = r"\A(?![\s\S]*^User *= *(?!root\b|0\b)\w)"
_AS_A_COMMAND = r"""(?m)(^|[;&|]|\b(exec|sh|bash|python3?|nohup)\s)\s*"?"""
# By a part of a file's path: the lines in it that have root run something of the login's.
_RUN_BY_ROOT = {
    "/udev/rules.d/": rf"(?m)^[^#\n]*\b(RUN|PROGRAM|IMPORT)\b[^\"\n]*\"[^\"\n]*{_IN_A_HOME}",
    "/systemd/system/": rf"(?m)^Exec\w+ *= *[-@:]*[+!].*/home/|{_WITH_NO_USER}[\s\S]*^Exec.*/home/",
    "/cron.d/|/crontab": rf"(?m)^[^#\n]*\sroot\s.*{_IN_A_HOME}",
    r"/rc\.local|/cron\.[a-z]+ly/|/init\.d/|/dispatcher\.d/": _AS_A_COMMAND + _IN_A_HOME,
}


@dataclass(frozen=True)
class Wish:
    subject: str
    state: str
    text: str | None = None  # None if it comes from the board's earlier settings, so that only root's own copy will do

    @property
    def kind(self) -> str:
        return self.subject.partition(":")[0]

    @property
    def name(self) -> str:
        return self.subject.partition(":")[2]

    @property
    def is_private(self) -> bool:
        return is_private(self.state)


@dataclass(frozen=True)
class SystemFacts:
    """Of one stack."""

    states: dict[str, str] = field(default_factory=dict)  # by subject
    owned: list[str] = field(default_factory=list)  # the subjects that root has changed for it
    shared: dict[str, str] = field(default_factory=dict)  # for some of those, another live stack that wants the same
    awaiting_a_boot: list[str] = field(default_factory=list)
    is_noted: bool = False  # whether root keeps any texts for it


@dataclass(frozen=True)
class SystemChange:
    stack: str
    wishes: list[Wish]
    unmet: list[Wish]
    unwanted: list[str]  # subjects to undo
    shared: dict[str, str]  # for some of those, another stack that takes it over
    inherits: bool = False  # whether it takes one over

    def __bool__(self) -> bool:
        return bool(self.unmet or self.unwanted or self.inherits)

    @property
    def subjects(self) -> list[str]:
        return [*(wish.subject for wish in self.unmet), *self.unwanted]

    @property
    def words(self) -> str:
        """What an administrator would do."""
        steps = [_step(wish.subject, is_wanted=True) for wish in self.unmet]
        steps += [_step(subject, is_wanted=False) for subject in self.unwanted]
        return some_of(list(dict.fromkeys(steps)), 20) or "note what is now its own"


def is_private(state: str) -> bool:
    """Whether it is that of a file which only root can read."""
    return bool(re.match("[0-7]{2}[01]:", state))


def wishes_of(
    app: str, system: System, texts: Mapping[str, str], services: Mapping[str, Service], secrets: list[str]
) -> list[Wish]:
    """`texts` has each of its files, rendered."""
    wishes = [Wish(f"package:{name}", "installed", "") for name in system.packages]
    wishes += [Wish(f"group:{name}", "member", "") for name in system.groups]
    for path, file in system.files.items():
        text = _as_linux_reads_it(texts[path])
        _require_nothing_of_the_logins(app, path, text)
        mode = file.mode or _usual_mode(path, text, has_secret=bool(secrets_in(text, secrets)))
        wishes.append(Wish(f"file:{path}", _file_state(path, mode, text), text))
    for name, service in services.items():
        for path, text in units.files_for_capabilities(app, name, service).items() if service.capabilities else ():
            wishes.append(Wish(f"grant:{path}", _file_state(path, _usual_mode(path, text), text), text))
    if system.boot_config:
        # The lines before ours may be for one model alone, and so may ours.
        lines = [f"# crossfleet {app} begins", "[all]", *system.boot_config, "[all]", f"# crossfleet {app} ends", ""]
        wishes.append(Wish(f"boot:{app}", _sha256("\n".join(lines)), "\n".join(lines)))
    return wishes


def listing(wishes: Iterable[Wish]) -> str:
    """As an app's settings have them, with no file's text."""
    return "".join(f"{wish.subject} {wish.state}\n" for wish in wishes)


def listed(states: Mapping[str, str]) -> list[Wish]:
    return [Wish(subject, state) for subject, state in states.items()]


def facts_call(stack: str, subjects: Iterable[str]) -> Call:
    return Call.of("describe_subjects", stack, *subjects)


def parse_facts(reply: Reply, stack: str) -> SystemFacts | None:
    if f"{stack} system" not in reply:
        return None

    def lines(pattern: str) -> list[Any]:
        return re.findall(rf"(?am)^{pattern}$", reply.text(f"{stack} system"))

    return SystemFacts(
        states=dict(lines(rf"is ({SUBJECT}) (\S+)")),
        owned=lines(f"owned ({SUBJECT})"),
        shared=dict(lines(rf"shared ({SUBJECT}) ([a-z][a-z0-9_-]*)")),
        awaiting_a_boot=lines(f"boot ({SUBJECT})"),
        is_noted=bool(lines("noted")),
    )


def change_for(stack: str, wishes: list[Wish], facts: SystemFacts | None) -> SystemChange:
    facts = facts or SystemFacts()
    unmet = [wish for wish in wishes if facts.states.get(wish.subject) != wish.state]
    wanted = {wish.subject for wish in wishes}
    return SystemChange(stack, wishes, unmet, [each for each in facts.owned if each not in wanted], facts.shared)


def changes_for(wishes: Mapping[str, list[Wish]], facts: Mapping[str, SystemFacts]) -> list[SystemChange]:
    """For stacks that change together. What one drops and another wants is handed over, and not undone."""
    wanted_by = {wish.subject: stack for stack, own in wishes.items() for wish in own}
    changes = [change_for(stack, own, facts.get(stack)) for stack, own in wishes.items()]
    heirs = {wanted_by.get(subject) for change in changes for subject in change.unwanted}
    together = []
    for change in changes:
        shared = {subject: other for subject, other in change.shared.items() if other not in wishes}
        together.append(dataclasses.replace(change, shared=shared | wanted_by, inherits=change.stack in heirs))
    return list(filter(None, together))


def names_of(subjects: Collection[str]) -> str:
    return some_of(list(dict.fromkeys(map(name_of, subjects))))


def name_of(subject: str) -> str:
    kind, _, name = subject.partition(":")
    return {"group": f"the group {name}", "package": f"the package {name}", "boot": "config.txt"}.get(kind, name)


def _step(subject: str, *, is_wanted: bool) -> str:
    kind, _, name = subject.partition(":")
    steps = {
        "file": (f"write {name}", f"take back {name}"),
        "grant": (f"write {name} for a service's capabilities", f"remove {name}"),
        "group": (f"add the login to the group {name}", f"take the login out of the group {name}"),
        "package": (f"install {name}", ""),
        "boot": ("add the app's lines to config.txt", "take the app's lines out of config.txt"),
    }
    wanted, unwanted = steps[kind]
    return wanted if is_wanted else unwanted


def _as_linux_reads_it(text: str) -> str:
    """udev, cron and sudo drop or refuse a last line that has no end, and none of them takes CRLF."""
    text = text.replace("\r\n", "\n")
    return text if text.endswith("\n") or not text else f"{text}\n"


def _require_nothing_of_the_logins(app: str, path: str, text: str) -> None:
    if any(re.search(folder, path) and re.search(pattern, text) for folder, pattern in _RUN_BY_ROOT.items()):
        raise CrossfleetError(
            f"crossfleet_apps.{app}.system.files: {path} has root run a file in a home, which the login can change. "
            "Make that program one of the app's services, with capabilities if it needs them, or one of these files."
        )


def _usual_mode(path: str, text: str, *, has_secret: bool = False) -> str:
    if path.startswith("/etc/sudoers.d/"):
        return "440"
    if text.startswith("#!"):
        return "700" if has_secret else "755"
    return "600" if has_secret else "644"


def _file_state(path: str, mode: str, text: str) -> str:
    return f"any:{_sha256(text)}" if path.startswith("/boot/") else f"{mode}:0:{_sha256(text)}"


def _sha256(text: str) -> str:
    return hashlib.sha256(as_bytes(text)).hexdigest()
