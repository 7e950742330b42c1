"""Deploy to one board: admit it, and hand it the order with what it lacks for that."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path

from ..output.history import Move
from ..output.results import BoardResult, CheckResult
from .admission import admit, admit_libraries, questions
from .board import Call
from .checks import CheckOptions, known_results, skipped_results
from .client import carry_out
from .distribution import Distribution
from .errors import Refused
from .judging import judge_order
from .order import Hooks
from .orders import deploy_order, describe
from .outcome import OrderOutcome
from .payload import Payload, questions_for
from .profile import Profile
from .prune import free_disk
from .revisions import release_of
from .services import Condition, require_well, settled
from .session import BoardSession
from .shards import Share
from .state import StackState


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
    # A read-only card cannot note the damage that status finds, and a running order may yet switch to another release.
    if probe.writable and not probe.has_job and None not in known.values():
        for stack, checks in known.items():
            result.stacks[stack].checks = checks or {}
        return []
    admit(probe, distributions)
    profile.require_lasting_home()
    return distributions


def moves_for(profile: Profile, distributions: list[Distribution]) -> dict[str, Move]:
    return _moves(profile.probe().stacks, distributions)


def _moves(states: Mapping[str, StackState], distributions: list[Distribution]) -> dict[str, Move]:
    moves = {each.stack: Move(states[each.stack].last_good, each.revision) for each in distributions}
    return {stack: move for stack, move in moves.items() if move.before != move.after}


def deploy(
    session: BoardSession,
    distributions: list[Distribution],
    options: CheckOptions,
    share: Share | None = None,
    *,
    may_be_undone: bool = False,
) -> None:
    profile = session.profile
    keep = max(profile.keep_releases, 2) if may_be_undone else profile.keep_releases
    session.begin("admit")
    with session.locked(_questions(profile, distributions)) as lease:
        with session.step("admit"):
            for each in distributions:
                admit_libraries(session.board, each.manifest.needs)
            _require_no_downgrade(profile, distributions, lease.states, session.result)  # it may have changed since
            session.moves = _moves(lease.states, distributions)

        with session.step("upload"):
            free_disk(session, distributions, keep)
            before = lease.states
            order = deploy_order(profile, distributions, before, options, keep)
            payload = Payload(session, order, distributions)
        for each in distributions:
            session.result.stacks[each.stack].checks = {} if options.run_checks else skipped_results(each)
        judge = functools.partial(judge_order, session, order, distributions, options, share)
        try:
            outcome = carry_out(session, order, payload, judge)
        finally:
            session.replaced = _replaced(distributions, before, lease.states)

    for each in distributions:
        _note_restart(session, each.stack, before[each.stack], outcome)
        if service := lease.states[each.stack].service:
            service, log = settled(session.board, each.stack, service)
            session.result.stacks[each.stack].service = service.condition
            require_well(each.stack, service, log)


def forecast(profile: Profile, distributions: list[Distribution]) -> str:
    """The order that a deploy would give, for check mode."""
    states = profile.probe().stacks
    return describe(deploy_order(profile, distributions, states, profile.checks, profile.keep_releases), states)


def _questions(profile: Profile, distributions: list[Distribution]) -> list[Call]:
    libraries = [call for each in distributions for call in questions(each.manifest.needs)]
    return list(dict.fromkeys([*libraries, *questions_for(distributions, profile.probe().stacks)]))


def _replaced(
    distributions: list[Distribution], before: Mapping[str, StackState], after: Mapping[str, StackState]
) -> dict[str, str]:
    replaced = {}
    for each in distributions:
        was, now = before[each.stack], after[each.stack]
        if now.last_good == each.revision and not was.is_at(each.revision):
            replaced[each.stack] = was.last_good
    return replaced


def _require_no_downgrade(
    profile: Profile, distributions: list[Distribution], states: Mapping[str, StackState], result: BoardResult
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
    is_live = state.is_at(distribution.revision)
    is_sound = state.untouched and not state.needs_repair and not _lacks_health_check(state, profile.hooks)
    has_version = distribution.version in ("", state.versions.get(distribution.release))
    if is_live and is_sound and has_version and not state.recovered:
        return known_results(distribution, state, profile.checks)
    return None


def _lacks_health_check(state: StackState, hooks: Hooks) -> bool:
    """Whether the health check is new to the live revision. A service that was stopped on purpose is not asked."""
    if not hooks.health_check or (state.service and state.service.condition == Condition.STOPPED):
        return False
    return state.healthy != f"{state.revision}:{hooks.health_check_hash}"


def _note_restart(session: BoardSession, stack: str, before: StackState, outcome: OrderOutcome) -> None:
    if f"{stack} restarted" not in outcome.report:
        return
    if before.service and not before.service.is_well:
        why = before.service.damage or before.service.ending or "did not come up"
    elif before.settings_drifted:
        why = "had settings that had drifted"
    elif before.is_restart_due or session.result.stacks[stack].drift:
        why = "ran from files that had drifted"
    else:
        why = "had ended"
    session.changed = True
    session.result.notes.append(f"The service of {stack} was restarted, because it {why}.")
