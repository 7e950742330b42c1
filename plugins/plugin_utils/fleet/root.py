"""Having root change the board's own settings, around a switch. The board's side is board/root.sh."""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import re
from collections.abc import Iterator, Mapping

from .board import Call, joined
from .client import carry_out
from .errors import BoardError, BootNeeded, Refused, Unreachable
from .orders import service_order
from .private_files import as_bytes
from .profile import note_boots
from .session import BoardSession
from .system import IMPOSSIBLE, SystemChange, Wish, changes_for, facts_call, listed, names_of, parse_facts

Wishes = Mapping[str, list[Wish]]  # by stack
_HOW_TO_GIVE_ROOT = "Run the playbook with a login that may use sudo, and with -K if that takes a password."


def find_changes(session: BoardSession, wishes: Wishes) -> list[SystemChange]:
    """What root would have to do now. A board on which no app has such a setting is not asked."""
    probe = session.profile.probe()
    stacks = [stack for stack, own in wishes.items() if own or stack in probe.system]
    if not stacks:
        return []
    calls = [facts_call(stack, [wish.subject for wish in wishes[stack]]) for stack in stacks]
    reply = joined(session.board.run_all(calls))
    session.login = reply.text("user") or session.login
    facts = {stack: found for stack in stacks if (found := parse_facts(reply, stack))}
    session.system = {stack: each for stack, each in session.system.items() if stack not in stacks} | facts
    note_boots(session.result, session.system)
    return changes_for({stack: wishes[stack] for stack in stacks}, facts)


def why_no_root(session: BoardSession) -> str:
    try:
        [reply] = session.board.run_as_root([Call.of("say_who")], session.login)
    except BoardError as error:
        return re.sub(r"^(SSH failed|The step 'say_who' failed on the board): ", "", str(error)).rstrip(".")
    return "" if reply.text("uid") == "0" else "`become` leads to another user than root"


def require_root(session: BoardSession, changes: list[SystemChange]) -> None:
    for change in changes:
        states = session.system[change.stack].states if change.stack in session.system else {}
        if any(states.get(wish.subject) == IMPOSSIBLE for wish in change.unmet):
            raise Refused(
                f"{change.stack} has a system.boot_config, and the board has no config.txt. Set it for Pis alone."
            )
    if changes and (reason := why_no_root(session)):
        raise Refused(f"This needs root ({reason}). {what_root_must_do(changes)}")


def forecast(changes: list[SystemChange]) -> list[str]:
    """For check mode."""
    return [f"As root, for {change.stack}, it would {change.words}." for change in changes if change]


def what_root_must_do(changes: list[SystemChange]) -> str:
    steps = "; ".join(f"for {change.stack}, {change.words}" for change in changes)
    return f"An administrator must do this: {steps}. {_HOW_TO_GIVE_ROOT}"


@contextlib.contextmanager
def changed_for_a_switch(session: BoardSession, changes: list[SystemChange]) -> Iterator[None]:
    """Make the changes before the block, and put back what the live revisions want if it fails.

    What gives an old service its capabilities stays until the block has stopped that service.
    """
    if not changes:
        yield
        return
    wishes = {change.stack: change.wishes for change in changes}
    try:
        with session.step("system"):
            make_changes(session, [_sparing_grants(change) for change in changes])
            _require_met(session, wishes)
        yield
    except Unreachable:
        raise
    except BoardError as error:
        _put_back(session, changes, but_for_a_boot=isinstance(error, BootNeeded))
        raise
    make_changes(session, find_changes(session, wishes) if any(map(_has_old_grants, changes)) else [])


def make_changes(session: BoardSession, changes: list[SystemChange]) -> None:
    if not any(changes):
        return
    if not re.fullmatch(r"\w[\w.-]{0,31}", session.login, re.ASCII):
        raise Refused("The login's name must have only letters, digits, dots, _ and -. Use another login.")
    calls = []
    for steps in (_installing, _handing_over, _allowing, _changing):
        calls += [call for each in changes for call in (Call.of("work_on", session.login, each.stack), *steps(each))]
    session.changed = True
    for reply in session.board.run_as_root(calls, session.login):
        for name in filter(lambda name: name.startswith("rescued "), reply):
            session.result.notes.append(
                f"{name.partition(' ')[2]} had been edited. That is kept in {reply.text(name)[:200]}."
            )


def undo_for_good(session: BoardSession, stacks: list[str]) -> None:
    """Once the stacks are gone: undo what root has done for them, and have it drop the texts that it has kept."""
    changes = find_changes(session, {stack: [] for stack in stacks})
    noted = [stack for stack in stacks if stack in session.system and session.system[stack].is_noted]
    make_changes(session, changes)
    if noted and (changes or not why_no_root(session)):
        calls = [
            call for stack in noted for call in (Call.of("work_on", session.login, stack), Call.of("forget_stack"))
        ]
        session.board.run_as_root(calls, session.login)
    find_changes(session, {each.stack: listed(dict.fromkeys(each.unwanted, "")) for each in changes})  # is a boot due?


def _installing(change: SystemChange) -> list[Call]:
    """Packages come first, since they may bring a group or a tool. A rollback installs none."""
    packages = [wish for wish in change.unmet if wish.kind == "package" and wish.text is not None]
    if not packages:
        return []
    return [Call.of("allow", packages[0].subject), Call.of("install_packages", *(wish.name for wish in packages))]


def _handing_over(change: SystemChange) -> list[Call]:
    return [Call.of("hand_over", each, change.shared[each]) for each in change.unwanted if each in change.shared]


def _allowing(change: SystemChange) -> list[Call]:
    return [Call.of("allow", wish.subject) for wish in change.unmet if wish.kind != "package"]


def _changing(change: SystemChange) -> list[Call]:
    calls = [
        Call.of("learn", wish.subject, wish.state, base64.b64encode(as_bytes(wish.text)).decode())
        for wish in change.wishes
        if wish.text is not None
    ]
    calls += [Call.of("establish", wish.subject, wish.state) for wish in change.unmet if wish.kind != "package"]
    return calls + [Call.of("undo", subject) for subject in change.unwanted if subject not in change.shared]


def _has_old_grants(change: SystemChange) -> bool:
    return any(subject.startswith("grant:") for subject in change.unwanted)


def _sparing_grants(change: SystemChange) -> SystemChange:
    return dataclasses.replace(change, unwanted=[each for each in change.unwanted if not each.startswith("grant:")])


def _require_met(session: BoardSession, wishes: Wishes) -> None:
    for change in find_changes(session, wishes):
        if change.unmet:
            raise BoardError(
                f"Root has done what it could, and this is not as {change.stack} wants it: "
                f"{names_of([wish.subject for wish in change.unmet])}. Look at it on the board. "
                "A package must have its real name, and only a deploy installs one."
            )


def _put_back(session: BoardSession, changes: list[SystemChange], *, but_for_a_boot: bool) -> None:
    """With `but_for_a_boot`, what has been set and waits for a boot stays."""
    states, notes = session.lease.states, session.result.notes
    waiting = {subject for facts in session.system.values() for subject in facts.awaiting_a_boot}
    wishes = {}
    for change in changes:
        staying = [wish for wish in change.wishes if but_for_a_boot and wish.subject in waiting]
        earlier = states[change.stack].wishes_at(states[change.stack].last_good)
        wishes[change.stack] = list({wish.subject: wish for wish in (*earlier, *staying)}.values())
    if waiting and not but_for_a_boot:
        notes.append(
            "A change to the board's settings needed a boot, and is taken back. If the release cannot run without "
            "it, name its device or group in the app's devices or groups. It then stays for the playbook reboot."
        )
    try:
        make_changes(session, find_changes(session, wishes))
        find_changes(session, wishes)
        if session.has_switched:  # the old services have started again under the new settings
            moved = {stack: state for stack, state in states.items() if stack in (*wishes, *session.moves)}
            carry_out(session, service_order(moved, "restarted", session.profile))
    except BoardError as second:
        notes.append(f"The board's own settings could not be put back. Run `status`. {second}")
