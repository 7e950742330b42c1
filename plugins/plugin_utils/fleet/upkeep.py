"""Status, verify and rollback. They use the manifests that the board holds, so they need no distribution."""

from __future__ import annotations

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import replacing
from .activation import Hooks, activate
from .checks import Checker, CheckOptions
from .distribution import Distribution, read_distribution
from .drift import survey
from .errors import BoardError
from .state import StackState, require_live
from .upload import MOST_DRIFT
from .visit import Visit, require_acceptable


def status(visit: Visit) -> None:
    """Change nothing, and so take no lock."""
    states = visit.profile.probe().stacks
    with visit.step("survey"):
        for stack, state in states.items():
            if state.live:
                visit.result.stacks[stack].drift = _drift(visit, _recorded(visit, stack, state.live))
    _require_sound(visit, states)


def verify(visit: Visit, options: CheckOptions) -> None:
    with visit.locked() as states:
        log = visit.shared.path("log", visit.profile.name)
        for stack, state in states.items():
            entry = visit.result.stacks[stack]
            entry.release = require_live(state, stack)
            with visit.step("survey"):
                live = _recorded(visit, stack, state.live)
                entry.drift = _drift(visit, live)
            with visit.step("check"):
                checker = Checker(visit.board, live, state, options, log, visit.show, results=entry.checks)
                checker.trusted = not entry.drift
                checker.run(afresh=True)
        require_acceptable(visit.result)
        _require_sound(visit, states)


def earlier_releases(states: dict[str, StackState]) -> dict[str, str]:
    """Where a rollback leads. A stack that has only ever had one release stays as it is."""
    earlier = {stack: state.previous for stack, state in states.items() if state.previous}
    if not earlier:
        raise BoardError("The board has no earlier release to go back to. Deploy the release that you want.")
    return earlier


def rollback(visit: Visit, hooks: Hooks, releases: dict[str, str] | None = None) -> None:
    """Go back to the given releases, where "" means none, or else to each stack's previous one."""
    with visit.locked() as states, visit.step("rollback"):
        if releases is None:
            releases = earlier_releases(states)
        elif any(states[stack].live != visit.result.stacks[stack].release for stack in releases):
            raise BoardError("Another controller has changed the board since this rollout, so it was not rolled back.")
        for stack, release in releases.items():
            if release and (drift := _drift(visit, _recorded(visit, stack, release))):
                raise BoardError(
                    f"The earlier release of {stack}, {release}, has drifted ({_some(drift)}), so it was not made "
                    "live. Deploy it again instead."
                )
        visit.changed |= bool(activate(visit.board, releases, states, hooks, back=True))


def _recorded(visit: Visit, stack: str, release: str) -> Distribution:
    path = visit.shared.path("record", visit.profile.name, stack, release)
    with replacing(path) as scratch:
        scratch.write_bytes(visit.board.run("record", stack, release).get("manifest", b""))
    try:
        recorded = read_distribution(path)
        if (recorded.stack, recorded.release) == (stack, release):
            return recorded
    except CrossfleetError:
        pass
    raise BoardError(
        f"The board has no readable manifest for its release of {stack}. "
        f"Delete ~/crossfleet/{stack}/records/{release}.* there, and deploy that release again."
    )


def _drift(visit: Visit, recorded: Distribution) -> list[str]:
    return survey(visit.board, recorded.stack, recorded.release, recorded.manifest.files).paths[:MOST_DRIFT]


def _require_sound(visit: Visit, states: dict[str, StackState]) -> None:
    for stack, state in states.items():
        require_live(state, stack)
        if drift := visit.result.stacks[stack].drift:
            raise BoardError(f"Files of {stack} have drifted: {_some(drift)}. Deploy again to restore them.")
        if state.pending is not None:
            raise BoardError(f"An activation of {stack} has not finished its hooks. Deploy again to finish it.")


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + (" and more" if paths[3:] else "")
