"""Handing a board its order, and waiting for the end. The board's side is board/jobs.sh."""

from __future__ import annotations

import contextlib
import re
import time
import uuid
from collections.abc import Callable

from ..output.results import CheckResult
from .board import Board, Call, Reply
from .errors import BoardError, Unreachable
from .order import Order, OrderKind
from .outcome import OrderOutcome, parse_outcome
from .parcels import send_most
from .payload import Payload
from .rescue import finish_rescues
from .session import BoardSession

GRACE_SECONDS = 60
RECONNECTIONS = 2
MOST_ANSWERS = 20  # an order waits only for a few attempts at its payload, and for one verdict

# The step of the report to which each state of a deploy counts. All other states are part of "activate".
_STEPS = {"guard": "admit", "unpack": "upload", "trim": "upload", "check": "check", "judge": "check"}


def run_job(board: Board, start: list[Call], wait: Call, seconds: int, tell: Callable[[Reply], None]) -> Reply:
    """Start a job, and ask after it until it has ended. It must do so by itself within `seconds`."""
    deadline = time.monotonic() + seconds + GRACE_SECONDS
    reply = board.run_all([*start, wait])[-1]
    while "running" in reply:
        if time.monotonic() > deadline:
            raise BoardError("A check or hook outlived its time limit and could not be stopped. Restart the board.")
        tell(reply)
        reply = _ask_again(board, wait)
    return reply


def _ask_again(board: Board, wait: Call) -> Reply:
    for _ in range(RECONNECTIONS):
        with contextlib.suppress(Unreachable):
            return board.ask(wait)
        time.sleep(1)
    return board.ask(wait)


def carry_out(
    session: BoardSession,
    order: Order,
    payload: Payload | None = None,
    judge: Callable[[], bool] = lambda: True,
    *,
    then_unlock: bool = True,
) -> OrderOutcome:
    """Raise unless the board reaches the order's end. `judge` runs the checks that are not plain."""
    run = _OrderRun(session, order, then_unlock)
    before = session.lease.states
    outcome = run.send(payload, "start_order", run.id, order.text())
    for _ in range(MOST_ANSWERS):
        if not outcome.is_waiting:
            break
        if outcome.state == "unpack" and payload:
            payload.revise(outcome.report)
            outcome = run.send(payload, "resume_order", "payload")
        else:
            outcome = run.follow([Call.of("resume_order", "verdict", "passed" if judge() else "failed")], "activate")
    outcome.require_done(order, before, session.lease.states, session.result)
    return outcome


class _OrderRun:
    def __init__(self, session: BoardSession, order: Order, then_unlock: bool) -> None:
        self.id = uuid.uuid4().hex[:16]
        self._session, self._order = session, order
        self._wait = Call.of("await_order", self.id, "unlock" if then_unlock else "stay", *session.lease.stacks)

    def send(self, payload: Payload | None, function: str, *arguments: str) -> OrderOutcome:
        """Send the payload's parcels, and call a function whose last argument is its text."""
        session, calls = self._session, []
        if payload:
            payload.count_bytes()
            session.changed |= bool(payload.parcels)
            with session.step("upload"):
                calls = send_most(session.lease, payload.parcels, self._tell_of_upload)
        return self.follow([*calls, Call.of(function, *arguments, payload.text() if payload else "")], "upload")

    def follow(self, start: list[Call], step: str) -> OrderOutcome:
        """Until the order ends or waits. The time that the board does not account for counts to `step`."""
        session, began = self._session, time.monotonic()
        reply = self._run(start)
        session.lease.is_held = "unlocked" not in reply
        outcome = parse_outcome(reply, self.id)
        session.has_switched |= "time switch" in outcome.report
        if "status" in reply:
            session.lease.read_states(reply)
            session.lease.read_chunks(reply)
        self._note_times(outcome, step, time.monotonic() - began)
        self._note_checks(outcome)
        finish_rescues(session, outcome.report)
        return outcome

    def _run(self, start: list[Call]) -> Reply:
        board, seconds = self._session.board, self._order.most_seconds
        try:
            return run_job(board, start, self._wait, seconds, self._tell_of_state)
        except Unreachable:
            # The order may have started before the connection was cut.
            with contextlib.suppress(BoardError):
                reply = run_job(board, [], self._wait, seconds, self._tell_of_state)
                if "status" in reply and not reply.text("status").startswith("waiting"):
                    return reply
            raise

    def _tell_of_upload(self, share: float) -> None:
        self._session.progress("uploading", 0.1 + 0.3 * share)

    def _tell_of_state(self, reply: Reply) -> None:
        status = reply.text("status")
        found = re.fullmatch(r"running check \S+ ([0-9]{1,6})", status)
        checks = self._order.plain_checks
        if found and int(found[1]) in checks:
            stack, each = checks[int(found[1])]
            self._session.progress(f"{stack.stack} {each.check.name}", 0.5 + 0.4 * int(found[1]) / len(checks))
        elif self._order.kind == OrderKind.DEPLOY:
            self._session.begin(_STEPS.get(status.removeprefix("running "), "activate"))

    def _note_times(self, outcome: OrderOutcome, step: str, seconds: float) -> None:
        session = self._session
        if self._order.kind != OrderKind.DEPLOY:
            session.add_time(self._order.kind.step, seconds)
            return
        for state, taken in outcome.seconds.items():
            session.add_time(_STEPS.get(state, "activate"), min(taken, seconds))
            seconds -= min(taken, seconds)
        session.add_time(step, seconds)

    def _note_checks(self, outcome: OrderOutcome) -> None:
        for stack, name, result in outcome.check_results(self._order):
            self._session.result.stacks[stack].checks[name] = result
            if not result.cached:
                self._session.milestone(check_line(stack, name, result))


def check_line(stack: str, name: str, result: CheckResult) -> str:
    return f"{stack} {name}: {result.verdict} ({result.seconds:.0f} s)"
