"""Move a board's `current` links, between the user's hooks: all of them, or none."""

from __future__ import annotations

import hashlib
import shlex
from dataclasses import dataclass

from ...module_utils.files import value_sha256
from .board import Board, script
from .errors import BoardError, RolledBack, Unreachable
from .jobs import run_job
from .private_files import as_bytes
from .revisions import release_of, settings_of
from .services import Condition, how_it_ended, parse_service
from .state import StackState
from .units import recovery_unit

MOST_HOOK_RUNS = 5  # three forward and two to go back
SERVICE_SECONDS = 5400  # for the longest watch, and for starting it twice


@dataclass(frozen=True)
class Hooks:
    before_activate: str = ""
    after_activate: str = ""
    health_check: str = ""
    timeout: int = 300

    @property
    def files(self) -> dict[str, str]:
        names = ("before_activate", "after_activate", "health_check")
        return {f"hooks/{name}": command for name in names if (command := getattr(self, name))}

    @property
    def digest(self) -> str:
        return value_sha256(self.files)[:16]

    @property
    def most_seconds(self) -> int:
        """That an activation can take."""
        return MOST_HOOK_RUNS * self.timeout + SERVICE_SECONDS


def activate(
    board: Board, revisions: dict[str, str], states: dict[str, StackState], hooks: Hooks, *, back: bool = False
) -> dict[str, str]:
    """Make a revision of each stack live. Return what each replaced. Going `back` adds nothing to the history."""
    replaced: dict[str, str] = {}
    try:
        for stack, revision in revisions.items():
            state = states[stack]
            if revision != state.revision or state.pending is not None:
                old = state.last_good
                _switch(board, stack, revision, state, hooks, back=back)
                replaced[stack] = old
    except Unreachable:
        raise
    except BoardError:
        for stack, old in reversed(replaced.items()):
            _switch(board, stack, old, states[stack], hooks, back=True)
        raise
    return replaced


def restart(board: Board, stack: str, state: StackState, hooks: Hooks) -> None:
    """Restore the live service's unit, and start it afresh. Of the hooks, only the health check runs."""
    outcome, log = run_job(board, "restart_job", stack, hooks.timeout, seconds=hooks.most_seconds, files=hooks.files)
    _look(board, stack, state)
    if outcome != "activated":
        text = log.decode(errors="replace")
        raise BoardError(f"After a restart of the service: {_what_failed(outcome, stack, text)}.", text)


def lacks_health_check(state: StackState, hooks: Hooks) -> bool:
    """Whether the health check is new to the live revision. A service that was stopped on purpose is not asked."""
    if not hooks.health_check or (state.service and state.service.condition == Condition.STOPPED):
        return False
    return state.healthy != f"{state.revision}:{hashlib.sha256(as_bytes(hooks.health_check)).hexdigest()[:16]}"


def check_health(board: Board, stack: str, hooks: Hooks) -> None:
    outcome, log = run_job(board, "health_job", stack, hooks.timeout, seconds=hooks.most_seconds, files=hooks.files)
    if outcome != "healthy":
        text = log.decode(errors="replace")
        raise BoardError(f"{_what_failed(outcome, stack, text)}. That release was live already, and stays so.", text)


def _switch(board: Board, stack: str, revision: str, state: StackState, hooks: Hooks, *, back: bool) -> None:
    history = {} if back else state.history_after(revision)
    hooks = hooks if revision else Hooks(timeout=hooks.timeout)
    pairs = [f"{later}:{earlier}" for later, earlier in history.items()]
    needs_job = hooks.files or settings_of(revision) or "needs_job" in board.run("activate", stack, revision, *pairs)
    if needs_job:
        _switch_in_a_job(board, stack, revision, state, hooks, "back" if back else "forward", pairs)
    state.revision, state.pending, state.settings_drifted = revision, None, False
    state.before |= history
    if needs_job and (state.service or settings_of(revision)):
        _look(board, stack, state)


def _switch_in_a_job(
    board: Board, stack: str, revision: str, state: StackState, hooks: Hooks, way: str, pairs: list[str]
) -> None:
    fallback = state.last_good
    arguments = shlex.join(["-", "boot", stack, revision or "none", str(hooks.timeout)])
    recovery = {"recover": f"set -- {arguments}\n{script('recover')}\n", "recovery.service": recovery_unit(stack)}
    outcome, log = run_job(
        board,
        "activate_job",
        *(stack, revision, fallback, str(hooks.timeout), way, *pairs),
        seconds=hooks.most_seconds,
        files=hooks.files | recovery,
    )
    if outcome == "activated":
        return
    text = log.decode(errors="replace")
    what = _what_failed(outcome, stack, text)
    if outcome in ("service unusable", "service misunderstood"):
        raise BoardError(f"{what}, so nothing was changed.", text)
    state.revision, state.pending = fallback, None
    if state.service:
        _look(board, stack, state)
    if outcome.startswith("before_activate"):
        raise BoardError(f"{what}, so the release was not activated.", text)
    if not fallback:
        raise BoardError(f"{what}. There was no release to go back to, so none is live.", text)
    also = " The service or crossfleet_after_activate failed for that one too: look at the board."
    raise RolledBack(
        f"{what}, so {_described(fallback, revision)} live again.{also * outcome.endswith('unwell')}", text
    )


def _described(fallback: str, tried: str) -> str:
    release = release_of(fallback)
    return "the earlier settings are" if release == release_of(tried) else f"{release} is"


def _look(board: Board, stack: str, state: StackState) -> None:
    reply = board.run("look", stack)
    state.service = parse_service(reply.text(f"{stack} service")) if f"{stack} service" in reply else None


def _what_failed(outcome: str, stack: str, log: str) -> str:
    """The outcome is what failed, how it did, and "unwell" if going back failed too."""
    name, how, *_ = [*outcome[:100].split(" "), ""]
    if name != "service":
        return f"crossfleet_{name} {'timed out' if how == 'timeout' else f'failed with exit code {how}'} for {stack}"
    if how.count(":") == 2:
        result, code, status = how.split(":")
        return f"The service of {stack} {how_it_ended(result, code, status, log)}"
    last_line = "".join(log.strip().splitlines()[-1:])[:300].rstrip(".")
    return f"The service of {stack} cannot be started ({last_line})"
