"""The failures of a run's tasks, kept for its end."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..report.text import printable, some


@dataclass
class TaskFailure:
    host: str
    message: str
    is_noted: bool = False  # in the results, which a later task may show


@dataclass
class TaskFailures:
    _all: list[TaskFailure] = field(default_factory=list)

    def add(self, host: str, message: str, *, is_noted: bool = False) -> None:
        self._all.append(TaskFailure(host, message.strip(), is_noted))

    def note_last_of(self, host: str) -> None:
        for failure in [each for each in self._all if each.host == host][-1:]:
            failure.is_noted = True

    def drop_noted(self) -> None:
        self._all = [failure for failure in self._all if not failure.is_noted]

    def texts(self) -> list[str]:
        """One text for each cause, with its hosts. A task that fails in a rescue repeats an earlier first line."""
        hosts: dict[str, dict[str, None]] = {}
        for failure in self._all:
            message = next((known for known in hosts if known.startswith(f"{failure.message}\n")), failure.message)
            hosts.setdefault(message, {})[failure.host] = None
        return [printable(_text(list(names), message)) for message, names in hosts.items()]


def _text(hosts: list[str], message: str) -> str:
    heading = "Failed:" if hosts == ["localhost"] else f"Failed on {some(hosts)}:"
    return "\n  ".join([heading, *message.splitlines()])
