"""Making an earlier revision live: the one before, one that is named, or the one that a deploy replaced."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ..output.builds import is_named
from ..output.folder import OutputFolder
from ..output.history import Move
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
from .settings import has_its_files
from .state import StackState
from .status import require_services


def earlier_revisions(states: Mapping[str, StackState]) -> dict[str, str]:
    """Where a rollback leads. A stack that has only ever had one revision stays as it is."""
    earlier = {stack: state.previous for stack, state in states.items() if state.previous}
    if not earlier:
        raise BoardError("The board has no earlier release to go back to. Deploy the release that you want.")
    return earlier


def named_revisions(profile: Profile, output_dir: Path) -> dict[str, str]:
    """For each stack that is asked for by name, the last revision of that build on the board, or else ""."""
    found = {}
    for stack, name in profile.pins.items():
        state = profile.probe().stacks[stack]
        versions = {release: [state.versions.get(release, "")] for release in state.releases}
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
    """Go back to the given revisions, where "" means none, or else to each stack's previous one."""
    with session.locked(_questions(session.profile.probe().stacks, revisions)) as lease:
        states = lease.states
        if revisions is None:
            revisions = earlier_revisions(states)
        elif any(states[stack].live != session.result.stacks[stack].release for stack in revisions):
            raise BoardError("The board has changed during this run, so it was not rolled back. Run it again.")
        due = {stack: revision for stack, revision in revisions.items() if revision != states[stack].revision}
        with session.step("rollback"):
            for stack, revision in due.items():
                if revision:
                    _require_whole(session, stack, states[stack], revision)
        session.moves = {stack: Move(states[stack].revision, revision) for stack, revision in due.items()}
        carry_out(session, going_back_order(kind, revisions, session.profile))
    require_services(session, lease.states)


def _questions(states: Mapping[str, StackState], revisions: dict[str, str] | None) -> list[Call]:
    """What _require_whole will ask."""
    calls = []
    for stack, state in states.items():
        revision = state.previous if revisions is None else revisions.get(stack, "")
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
