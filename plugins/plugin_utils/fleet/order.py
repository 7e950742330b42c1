"""An order: the end that one board is to reach. It holds no steps, so it stays right for a board that applies it later.

board/apply.sh carries it out.
"""

from __future__ import annotations

import hashlib
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ...module_utils.files import value_sha256
from ..manifest import Check, Judge
from .private_files import as_bytes

FORMAT = 1
_HOOK_NAMES = ("before_activate", "after_activate", "health_check")
_MOST_HOOK_RUNS = 5  # for each stack: three forward and two to go back
_SERVICE_SECONDS = 5400  # for the longest watch, and for starting it twice
_FILE_SECONDS = 3600  # to copy and to prune a release of a gigabyte on a slow card


class OrderKind(StrEnum):
    DEPLOY = "deploy"
    ROLLBACK = "rollback"
    UNDO = "undo"
    VERIFY = "verify"
    SERVICE = "service"
    PRUNE = "prune"
    REMOVE = "remove"

    @property
    def switches(self) -> bool:
        return self in (OrderKind.DEPLOY, OrderKind.ROLLBACK, OrderKind.UNDO)

    @property
    def step(self) -> str:
        """The name under which the report gives its time."""
        return {OrderKind.UNDO: "rollback", OrderKind.VERIFY: "check"}.get(self, self.value)


@dataclass(frozen=True)
class Hooks:
    before_activate: str = ""
    after_activate: str = ""
    health_check: str = ""
    timeout: int = 300

    @property
    def commands(self) -> dict[str, str]:
        return {name: command for name in _HOOK_NAMES if (command := getattr(self, name))}

    @property
    def digest(self) -> str:
        """As the history has it."""
        return value_sha256({f"hooks/{name}": command for name, command in self.commands.items()})[:16]

    @property
    def health_check_hash(self) -> str:
        """As a board's link `healthy` has it."""
        return hashlib.sha256(as_bytes(self.health_check)).hexdigest()[:16]


@dataclass(frozen=True)
class Guard:
    """Something that the board must have. board/guards.sh has a function for each kind."""

    kind: str
    arguments: tuple[str, ...]
    description: str


@dataclass(frozen=True)
class OrderedCheck:
    check: Check
    is_plain: bool  # whether the board judges it, and not the controller
    key: str = ""  # of a plain one: all that its result depends on
    seconds: int = 0  # of a plain one: its time limit
    is_known: bool = False  # it has passed, by the record of a crossfleet that had no orders


@dataclass(frozen=True)
class OrderedStack:
    stack: str
    revision: str = ""  # to have live; empty for none
    keep: int = 0  # releases, if the order prunes
    version: str = ""
    lineage: str = ""  # each is noted for the release, unless it is empty
    watch: int | None = None  # the seconds for which its settings have its service watched
    checks: list[OrderedCheck] = field(default_factory=list)
    is_trusted: bool = True  # false if its files have drifted, so that a pass says nothing of the release


@dataclass(frozen=True)
class Order:
    kind: OrderKind
    stacks: list[OrderedStack]
    guards: list[Guard] = field(default_factory=list)
    hooks: Hooks = field(default_factory=Hooks)
    service_state: str = "well"  # or "started", "stopped" or "restarted"
    only_service: str = ""  # to which that applies, if not to all
    with_data: bool = False  # whether a removal takes the apps' own files too

    def of(self, stack: str) -> OrderedStack:
        return next(each for each in self.stacks if each.stack == stack)

    @property
    def plain_checks(self) -> dict[int, tuple[OrderedStack, OrderedCheck]]:
        """By the numbers that they have on the board."""
        plain = [(stack, each) for stack in self.stacks for each in stack.checks if each.is_plain]
        return dict(enumerate(plain, 1))

    @property
    def needs_judge(self) -> bool:
        return any(not each.is_plain for stack in self.stacks for each in stack.checks)

    @property
    def most_seconds(self) -> int:
        """That the board can take over it. A check may run again for each later one, after its own requirement."""
        seconds = [each.seconds for _, each in self.plain_checks.values()]
        for_a_stack = _MOST_HOOK_RUNS * self.hooks.timeout + _SERVICE_SECONDS + _FILE_SECONDS
        return 4 * sum(seconds) + len(self.stacks) * for_a_stack

    def text(self) -> str:
        """For sh: variables, and a function that sets those of each stack and of each plain check."""
        checks = self.plain_checks
        numbers = {(stack.stack, each.check.name): number for number, (stack, each) in checks.items()}
        whole = {
            "format": FORMAT,
            "kind": self.kind.value,
            "stacks": " ".join(str(number) for number in range(1, len(self.stacks) + 1)),
            "checks": " ".join(map(str, checks)),
            "needs_judge": self.needs_judge,
            "may_reuse": self.kind != OrderKind.VERIFY,
            "service_state": self.service_state,
            "only_service": self.only_service,
            "with_data": self.with_data,
            **{name: getattr(self.hooks, name) for name in _HOOK_NAMES},
            "health_check_hash": self.hooks.health_check_hash,
            "hook_seconds": self.hooks.timeout,
        }
        needs = [shlex.join(["need", guard.kind, *guard.arguments]) for guard in self.guards]
        return "\n".join(
            [
                _assignments(whole),
                _function("guards", "\n".join(needs) or ":"),
                *(_function(f"stack_{number}", _of_stack(stack)) for number, stack in enumerate(self.stacks, 1)),
                *(_function(f"check_{number}", _of_check(*pair, numbers)) for number, pair in checks.items()),
            ]
        )


def _of_stack(stack: OrderedStack) -> str:
    return _assignments({name: getattr(stack, name) for name in ("stack", "revision", "keep", "version", "lineage")})


def _of_check(stack: OrderedStack, ordered: OrderedCheck, numbers: Mapping[tuple[str, str], int]) -> str:
    check = ordered.check
    return _assignments(
        {
            "stack": stack.stack,
            "revision": stack.revision,
            "check_name": check.name,
            "key": ordered.key,
            "is_known": ordered.is_known,
            "may_note": stack.is_trusted,
            "seconds": ordered.seconds,
            "after": " ".join(str(numbers[stack.stack, name]) for name in check.after),
            "requires": check.requires,
            "command": check.run,
            "input": check.stdin,
            "expect": check.expect if check.judge == Judge.OUTPUT else "",
        }
    )


def _function(name: str, body: str) -> str:
    return f"{name}() {{\n{body}\n}}"


def _assignments(values: Mapping[str, object]) -> str:
    words = {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in values.items()}
    return "\n".join(f"{name}={shlex.quote(word)}" for name, word in words.items())
