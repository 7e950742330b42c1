"""Making an earlier revision live: the one before, one that is named, or the one that a deploy replaced."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from pathlib import Path

from ..output.builds import is_named
from ..output.folder import OutputFolder
from ..output.history import Move
from . import root
from .board import Call
from .choice import all_builds, require_one_at_most
from .client import carry_out
from .drift import find_difference, listing_call, printable_paths, some_paths
from .errors import BoardError
from .order import OrderKind
from .orders import going_back_order
from .payload import settings_call
from .profile import Profile
from .records import find_record, record_call
from .revisions import release_of, settings_of
from .session import BoardSession
from .sets import BoardSets
from .settings import has_its_files
from .state import StackState
from .status import require_services


def earlier_revisions(states: Mapping[str, StackState], sets: BoardSets) -> dict[str, str]:
    """Where a rollback leads: to the set that ran before. With no note of that, to each stack's previous revision."""
    earlier = {stack: state.last_good for stack, state in states.items() if state.pending}
    if not earlier:
        before = sets.before(states) if len(states) > 1 else None
        earlier = before or {stack: state.previous for stack, state in states.items() if state.previous}
    if not any(earlier.values()):
        raise BoardError("The board has no earlier release to go back to. Deploy the release that you want.")
    return earlier


def _is_unrecorded(states: Mapping[str, StackState], sets: BoardSets) -> bool:
    """Whether several stacks are live, and the board has no note of what they had before, as after an upgrade."""
    live = [state for state in states.values() if state.live]
    return len(live) > 1 and not any(state.pending for state in live) and not sets.before(states)


def named_revisions(profile: Profile, output_dir: Path) -> dict[str, str]:
    """For each stack that is asked for by name, the last revision of that build on the board, or else ""."""
    found = {}
    for stack, name in profile.pins.items():
        state = profile.probe().stacks[stack]
        versions = {release: list(state.all_versions.get(release, [])) for release in state.releases}
        for build in all_builds(OutputFolder(output_dir).manifest(stack, profile.target)):
            versions.setdefault(build.release, []).extend(build.versions)
        releases = [release for release, names in versions.items() if is_named(name, release, names)]
        require_one_at_most(releases, stack, name)
        found[stack] = next((revision for revision in state.history if release_of(revision) in releases), "")
    return found


def undoing(session: BoardSession, moves: Mapping[str, Move]) -> dict[str, str]:
    """The revisions that take back a deploy's moves, where the board is still as that deploy left it."""
    revisions = {}
    for stack, move in moves.items():
        probe = session.profile.probe()
        now = probe.stacks[stack].revision
        if now == move.after or (now == move.before and probe.has_job):  # that deploy's order may still be running
            revisions[stack] = move.before
        elif now == move.before:
            session.result.notes.append(f"{stack} is as it was before the last deploy, so there is nothing to undo.")
        else:
            session.result.notes.append(f"{stack} has been changed since the last deploy, so it was left as it is.")
    return revisions


def rollback(
    session: BoardSession, revisions: dict[str, str] | None = None, kind: OrderKind = OrderKind.ROLLBACK
) -> None:
    """Go back to the given revisions, where "" means none, or else to the set that ran before."""
    probe = session.profile.probe()
    with session.locked(_questions(probe.stacks, revisions or _likely_revisions(probe.stacks, probe.sets))) as lease:
        states = lease.states
        if revisions is None:
            revisions = earlier_revisions(states, lease.sets)
            _note_oddities(session, revisions)
        elif any(states[stack].live != session.result.stacks[stack].release for stack in revisions):
            raise BoardError("The board has changed during this run, so it was not rolled back. Run it again.")
        due = {stack: revision for stack, revision in revisions.items() if revision != states[stack].revision}
        lease.sets.require_together(due)
        with session.step("rollback"):
            for stack, revision in due.items():
                if revision:
                    _require_whole(session, stack, states[stack], revision)
        session.moves = {stack: Move(states[stack].revision, revision) for stack, revision in due.items()}
        changes = root.find_changes(session, {stack: states[stack].wishes_at(to) for stack, to in revisions.items()})
        why_no_root = root.why_no_root(session) if changes else ""
        if why_no_root and any(wish.kind == "grant" for change in changes for wish in change.unmet):
            root.require_root(session, changes)  # the earlier service could not start without its capabilities
        if due and lease.sets.is_new(due):
            session.result.notes.append(
                "The releases that this leaves live have not run together, as far as the board knows."
            )
        with root.changed_for_a_switch(session, [] if why_no_root else changes):
            carry_out(session, going_back_order(kind, revisions, session.profile), then_unlock=not changes)
    require_services(session, lease.states)
    if why_no_root:  # which is not to keep anybody from leaving a bad release
        raise BoardError(
            f"The releases were rolled back, but not the board's own settings, which needs root ({why_no_root}). "
            f"{root.what_root_must_do(changes)} Name the live release in crossfleet_release, so that it stays."
        )


def _note_oddities(session: BoardSession, revisions: Mapping[str, str]) -> None:
    states, notes = session.lease.states, session.result.notes
    if _is_unrecorded(states, session.lease.sets):
        notes.append("The board has no note of which releases ran together, so each stack went to its previous one.")
    for stack, revision in revisions.items():
        if states[stack].live and not revision:
            notes.append(f"The earlier set had no {stack}, so no release of that is live now.")


def _likely_revisions(states: Mapping[str, StackState], sets: BoardSets) -> dict[str, str]:
    with contextlib.suppress(BoardError):
        return earlier_revisions(states, sets)
    return {}


def _questions(states: Mapping[str, StackState], revisions: dict[str, str]) -> list[Call]:
    """What _require_whole will ask."""
    calls = []
    for stack, state in states.items():
        revision = revisions.get(stack, "")
        if revision != state.revision and state.holds(revision):
            calls += [record_call(stack, release_of(revision)), listing_call(stack, f"releases/{release_of(revision)}")]
            calls += [settings_call(stack, settings_of(revision))] if settings_of(revision) else []
    return calls


def _require_whole(session: BoardSession, stack: str, state: StackState, revision: str) -> None:
    release, settings = release_of(revision), settings_of(revision)
    if not state.holds(revision):
        raise BoardError(
            f"The board no longer has the earlier release of {stack}, {release}, as it was. "
            "Deploy it with crossfleet_release. To keep it next time, raise crossfleet_keep_releases."
        )
    recorded = find_record(session, stack, release)
    if not recorded:
        raise BoardError(
            f"The board has no readable manifest for {stack} {release}. Deploy it with crossfleet_release."
        )
    difference = find_difference(session.board, stack, release, recorded.manifest.files)
    drift = printable_paths(difference.lacking)
    if settings:
        reply = session.board.ask(settings_call(stack, settings))
        if not has_its_files(settings, reply.lines("settings"), reply.lines("own")):
            drift.append("its settings")
    if drift:
        raise BoardError(
            f"The earlier release of {stack}, {release}, has drifted ({some_paths(drift)}), so it was not made "
            "live. Deploy it again instead."
        )
    if added := printable_paths(difference.unwanted):  # moving them would need free space
        session.result.notes.append(f"{stack} {release} has files that were added on the board: {some_paths(added)}.")
