"""Lines that say how far a library or a board is. Any callback prints them, and ours can also draw them."""

from __future__ import annotations

from ...module_utils.errors import printable

# The callback `progress` sets this before Ansible forks its workers, if it draws on a terminal.
is_live = False

# Keys in the results of our tasks, by which that callback shows each failure once.
NOTED = "crossfleet_noted"  # this task has put its host's last failure, or its own, in the results
SUMMED_UP = "crossfleet_summed_up"  # this task has shown all that is in the results


class ProgressLine(str):
    """How far one library or board is. It travels from a worker as any text for Ansible's display does."""

    subject: str
    state: str
    share: float  # of the work that is done. At 1 the line is final
    is_trouble: bool

    @classmethod
    def of(cls, subject: str, state: str, share: float = 0, *, is_trouble: bool = False) -> ProgressLine:
        """What a board has printed may be in it, so only printable text passes."""
        subject, state = printable(subject), printable(state)
        line = cls(f"{subject}: {state}")
        line.subject, line.state, line.share, line.is_trouble = subject, state, share, is_trouble
        return line
