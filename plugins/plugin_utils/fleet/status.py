"""Status and verify. They use the manifests that the board holds, so they need no distribution."""

from __future__ import annotations

from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ..manifest import Check
from ..output.record import memory_file
from .checks import Checker, CheckOptions
from .distribution import Distribution
from .drift import find_difference
from .errors import BoardError, Refused
from .records import find_record
from .rescue import rescued_bytes
from .revisions import revision_of, settings_of
from .services import require_well, settled
from .session import BoardSession, require_acceptable
from .settings import parse_checks
from .state import StackState, require_live
from .upload import MOST_DRIFT


def status(session: BoardSession, *, is_dry_run: bool = False) -> None:
    """Change no release, and so take no lock."""
    states = session.profile.probe().stacks
    with session.step("survey"):
        for stack, state in states.items():
            if state.has_rescued:
                session.result.stacks[stack].rescued_bytes = rescued_bytes(session, stack)
            if state.live:
                _survey(session, stack, state.live, is_dry_run=is_dry_run)
    _require_sound(session, states)


def compare_with_inventory(session: BoardSession, output_dir: Path) -> None:
    """Note what the board is to have, and what it has beside that. Neither is a failure."""
    profile, result = session.profile, session.result
    result.unlisted = [stack for stack in profile.probe().live_stacks if stack not in profile.stacks]
    if profile.apps_fault:
        result.notes.append(profile.apps_fault)
    result.notes += profile.lacks_access
    for stack, state in profile.probe().stacks.items():
        app = profile.apps.get(stack)
        if app and state.live and state.revision != revision_of(state.live, app.settings.name if app.settings else ""):
            result.notes.append(f"The inventory has other settings for {stack} than are live.")
        try:
            wanted = profile.wanted(output_dir, stack)
        except Refused as error:
            result.notes.append(str(error))
        except CrossfleetError:
            continue  # this controller has no build, which `behind` tells by being null
        else:
            result.stacks[stack].wanted, result.stacks[stack].wanted_version = wanted.release, wanted.version
            result.stacks[stack].ahead = profile.is_ahead(state, wanted)


def verify(session: BoardSession, options: CheckOptions) -> None:
    with session.locked() as states, memory_file() as log:
        for stack, state in states.items():
            entry = session.result.stacks[stack]
            entry.release = require_live(state, stack)
            with session.step("survey"):
                live = _survey(session, stack, state.live)
            with session.step("check"):
                live = live.with_checks(_checks_in_settings(session, stack, state))
                live = live.with_service_check() if state.service else live
                checker = Checker(
                    session.board,
                    live,
                    state,
                    options,
                    log,
                    session.show,
                    results=entry.checks,
                    revision=state.revision,
                )
                checker.trusted = not (entry.drift or state.settings_drifted)
                checker.run(afresh=True)
        require_acceptable(session.result)
        _require_sound(session, states)


def _checks_in_settings(session: BoardSession, stack: str, state: StackState) -> list[Check]:
    if not settings_of(state.revision):
        return []
    reply = session.board.run("read_checks", stack, settings_of(state.revision))
    return parse_checks(reply.text("checks")) if "checks" in reply else []


def _survey(session: BoardSession, stack: str, release: str, *, is_dry_run: bool = False) -> Distribution:
    """Hash a release's files. Damage may not show in their sizes and times, so the board is told of it."""
    recorded = find_record(session, stack, release)
    drift = find_difference(session.board, stack, release, recorded.manifest.files).paths if recorded else []
    session.result.stacks[stack].drift = drift[:MOST_DRIFT]
    if (drift or not recorded) and not is_dry_run:
        session.board.run("unseal", stack, release)
    if not recorded:
        raise BoardError(f"The board has no readable manifest for its release of {stack}. Deploy again to restore it.")
    return recorded


def _require_sound(session: BoardSession, states: dict[str, StackState]) -> None:
    for stack, state in states.items():
        require_live(state, stack)
        if drift := session.result.stacks[stack].drift:
            raise BoardError(f"Files of {stack} have drifted: {some_paths(drift)}. Deploy again to restore them.")
        if state.pending is not None:
            raise BoardError(f"An activation of {stack} has not finished its hooks. Deploy again to finish it.")
        if state.settings_drifted:
            raise BoardError(f"The config or service settings of {stack} have drifted. Deploy again to restore them.")
    require_services(session, states)


def require_services(session: BoardSession, states: dict[str, StackState]) -> None:
    for stack, state in states.items():
        if state.service:
            state.service, log = settled(session.board, stack, state.service)
            session.result.stacks[stack].service = state.service.condition
            require_well(stack, state.service, log)
            if restarts := state.service.restarts:
                session.result.notes.append(f"systemd has restarted the service of {stack}: {restarts} in all.")


def some_paths(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + (" and more" if paths[3:] else "")
