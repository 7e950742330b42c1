"""Deploy to one board: admit, upload, check, and only then activate."""

from __future__ import annotations

from pathlib import Path

from ..output.history import Move
from ..output.record import memory_file
from ..output.results import BoardResult, CheckResult
from .activation import Hooks, activate, check_health, lacks_health_check, restart
from .admission import admit, admit_libraries
from .checks import Checker, CheckOptions, known_results
from .distribution import Distribution
from .errors import Refused
from .profile import Profile
from .prune import make_room, prune
from .revisions import release_of
from .services import require_well, settled
from .session import BoardSession, require_acceptable
from .shards import Share
from .state import StackState
from .upload import lacks_version, upload, upload_labels, upload_settings


def assess(profile: Profile, output_dir: Path, result: BoardResult) -> list[Distribution]:
    """From the probe alone: raise if the board is down or refused, and return nothing if it has nothing left to do."""
    probe = profile.probe()
    distributions = profile.distributions(output_dir)
    for each in distributions:
        entry = result.stacks[each.stack]
        entry.release = entry.wanted = each.release
        entry.version = entry.wanted_version = each.version
    _require_no_downgrade(profile, distributions, probe.stacks, result)
    if profile.lacks_access:
        raise Refused("\n".join(profile.lacks_access))
    known = {each.stack: _settled(each, probe.stacks[each.stack], profile) for each in distributions}
    if probe.writable and None not in known.values():  # a read-only card cannot note the damage that status finds
        for stack, checks in known.items():
            result.stacks[stack].checks = checks or {}
        return []
    admit(probe, distributions)
    profile.require_lasting_home()
    return distributions


def moves_for(profile: Profile, distributions: list[Distribution]) -> dict[str, Move]:
    states = profile.probe().stacks
    moves = {each.stack: Move(states[each.stack].last_good, each.revision) for each in distributions}
    return {stack: move for stack, move in moves.items() if move.before != move.after}


def deploy(
    session: BoardSession,
    distributions: list[Distribution],
    options: CheckOptions,
    keep: int,
    share: Share | None = None,
    *,
    may_be_undone: bool = False,
) -> None:
    board, stacks, hooks = session.board, session.result.stacks, session.profile.hooks
    with session.step("admit"):
        for each in distributions:
            admit_libraries(board, each.manifest.needs)

    with session.locked() as states:
        _require_no_downgrade(session.profile, distributions, states, session.result)  # it may have changed since
        with session.step("upload"):
            make_room(session, distributions, states, keep)
            for each in distributions:
                session.changed |= upload(session, each, states[each.stack])
                session.changed |= upload_labels(board, each, states[each.stack])
                session.changed |= upload_settings(session, each, states[each.stack])
                prune(session, each.stack, states[each.stack], keep, each.revision)

        with session.step("check"), memory_file() as log:

            def tell(state: str, part: float) -> None:
                session.progress(state, 0.5 + 0.4 * part)

            for each in distributions:
                results = stacks[each.stack].checks
                Checker(board, each, states[each.stack], options, log, session.milestone, share, results).run(tell=tell)
            require_acceptable(session.result)

        with session.step("activate"):
            session.replaced = activate(board, {each.stack: each.revision for each in distributions}, states, hooks)
            session.changed |= bool(session.replaced)
            for each in distributions:
                old = [session.replaced.get(each.stack, "")] if may_be_undone else []
                prune(session, each.stack, states[each.stack], keep, *old)
            for stack, state in states.items():
                _repair(session, stack, state, hooks)


def forecast(profile: Profile, distributions: list[Distribution]) -> str:
    """What a deploy would do, for check mode."""
    plans = []
    for each in distributions:
        state = profile.probe().stacks[each.stack]
        steps = {
            "upload": each.release not in state.releases,
            "look for drift in": each.release in state.releases
            and not (each.release == state.live and state.untouched),
            "note the version of": each.release in state.releases and lacks_version(each, state),
            "check": known_results(each, state, profile.checks) is None,
            "activate": each.revision != state.revision or state.pending is not None,
            "repair": each.revision == state.revision and state.needs_repair,
            "check the health of": each.revision == state.revision and lacks_health_check(state, profile.hooks),
        }
        if due := [step for step, is_due in steps.items() if is_due]:
            plans.append(f"{', '.join(due)} {each.stack} {each.release}")
    return f"Would {'; '.join(plans) or 'clear the note of a recovery'}."


def _require_no_downgrade(
    profile: Profile, distributions: list[Distribution], states: dict[str, StackState], result: BoardResult
) -> None:
    for each in distributions:
        state = states[each.stack]
        if profile.is_ahead(state, each):
            result.stacks[each.stack].ahead = True
            live = release_of(state.last_good)
            raise Refused(
                f"The board is ahead: it runs {each.stack} {state.versions.get(live) or live}, which the output folder "
                f"lacks, and {each.version or each.release} is older. Update the project and build it. "
                f"To go back on purpose, add: -e crossfleet_release={each.stack}={each.release}"
            )


def _settled(distribution: Distribution, state: StackState, profile: Profile) -> dict[str, CheckResult] | None:
    is_live = state.revision == distribution.revision and state.pending is None
    is_sound = state.untouched and not state.needs_repair and not lacks_health_check(state, profile.hooks)
    if is_live and is_sound and not (state.recovered or lacks_version(distribution, state)):
        return known_results(distribution, state, profile.checks)
    return None


def _repair(session: BoardSession, stack: str, state: StackState, hooks: Hooks) -> None:
    """Restart a service that is dead or damaged, or whose files have just been restored. Run a new health check."""
    if state.service:
        state.service, _ = settled(session.board, stack, state.service)
    was_live = stack not in session.replaced
    if was_live and state.service and state.needs_repair:
        session.changed = True
        drifted = "ran from files that had drifted" if state.was_repaired else "had settings that had drifted"
        why = state.service.damage or state.service.ending or drifted
        restart(session.board, stack, state, hooks)
        session.result.notes.append(f"The service of {stack} was restarted, because it {why}.")
    elif was_live and lacks_health_check(state, hooks):
        check_health(session.board, stack, hooks)
    if state.service:
        require_well(stack, *settled(session.board, stack, state.service))
