"""What a deploy would change in a board's files and settings. It takes no lock, and it hides no secret."""

from __future__ import annotations

import base64
import binascii
from dataclasses import dataclass

from .board import Call
from .distribution import Distribution
from .records import find_record
from .revisions import settings_of
from .session import BoardSession
from .settings import SECRETS_FILE, SYSTEM_FILE
from .state import StackState
from .system import change_for, is_private, name_of


@dataclass(frozen=True)
class FileDiff:
    header: str
    before: str
    after: str


def differences(session: BoardSession, distributions: list[Distribution]) -> list[FileDiff]:
    found = []
    for each in distributions:
        state = session.profile.probe().stacks[each.stack]
        found += _of_release(session, each, state)
        found += _of_settings(session, each, state)
        found += _of_system(session, each.stack)
    return found


def _of_system(session: BoardSession, stack: str) -> list[FileDiff]:
    facts = session.profile.probe().system.get(stack)
    change = change_for(stack, session.profile.wishes_of(stack), facts)
    if not (facts and change):
        return []
    on_the_board = session.board.run("read_subjects", *change.subjects)
    wanted = {wish.subject: wish.text or f"{wish.state}\n" for wish in change.unmet}
    known = [facts.states, *session.profile.probe().stacks[stack].system.values()]
    private = {subject for states in known for subject, state in states.items() if is_private(state)}
    private |= {wish.subject for wish in change.wishes if wish.is_private}
    diffs = []
    for subject in change.subjects:
        state = facts.states.get(subject, "absent")
        before = "" if state == "absent" else "[not shown, since it is private]\n"
        if subject in on_the_board and subject not in private:
            before = on_the_board[subject].decode(errors="replace")
        elif state in ("member", "installed"):
            before = f"{state}\n"
        after = wanted.get(subject, "")
        if before == after:  # only its mode or its owner differs
            before, after = (
                f"{state}\n",
                next(f"{wish.state}\n" for wish in change.wishes if wish.subject == subject) if after else "",
            )
        diffs.append(FileDiff(f"{stack}: {name_of(subject)}", before, after))
    return diffs


def _of_release(session: BoardSession, wanted: Distribution, state: StackState) -> list[FileDiff]:
    """One diff, with a line for each path that changes."""
    if wanted.release == state.live:
        return []
    live = find_record(session, wanted.stack, state.live) if state.live else None
    before, after = _lines(live), _lines(wanted)
    gone = "".join(line for path, line in sorted(before.items()) if after.get(path) != line)
    new = "".join(line for path, line in sorted(after.items()) if before.get(path) != line)
    return [FileDiff(f"{wanted.stack}: files", gone, new)] if gone or new else []


def _lines(distribution: Distribution | None) -> dict[str, str]:
    lines = {}
    for path, entry in distribution.manifest.files.items() if distribution else []:
        if entry.type == "link":
            lines[path] = f"{path} -> {entry.target}\n"
        elif entry.type == "file":
            kind = "executable" if entry.executable else "file"
            lines[path] = f"{path} ({kind}, {entry.size:,} bytes, {entry.sha256[:12]})\n"
    return lines


def _of_settings(session: BoardSession, wanted: Distribution, state: StackState) -> list[FileDiff]:
    live = settings_of(state.revision)
    if live == settings_of(wanted.revision) and not state.settings_drifted:
        return []
    after = wanted.settings.files if wanted.settings else {}
    reply = session.board.ask(Call.of("read_settings", wanted.stack, live)) if live else None
    before = _decoded(reply.get("files", b"")) if reply else {}
    if state.settings_drifted:  # what was written on the board is in no list of secrets
        stand_in = "[not shown, since these settings were changed on the board]\n"
    elif reply is not None and "lists_secrets" not in reply:
        stand_in = "[not shown, since the board does not list the secrets in these settings]\n"
    else:
        stand_in = ""

    diffs = []
    for path in sorted({*before, *after} - {SECRETS_FILE, SYSTEM_FILE}):
        if before.get(path) != after.get(path):
            old = (stand_in or before[path]) if path in before else ""
            diffs.append(FileDiff(f"{wanted.stack}: {path}", old, after.get(path, "")))
    return diffs


def _decoded(listing: bytes) -> dict[str, str]:
    """Each file is its path, a NUL, its content in base64, and a NUL."""
    fields = listing.split(b"\0")
    files = {}
    for path, content in zip(fields[::2], fields[1::2], strict=False):
        try:
            text = base64.b64decode(content).decode(errors="surrogateescape")
        except binascii.Error:
            text = "[unreadable]\n"
        files[path.decode(errors="replace").removeprefix("./")] = text
    return files
