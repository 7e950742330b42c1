"""Ansible's display, as a command's TaskDisplay."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

from ansible.errors import AnsiblePromptInterrupt, AnsiblePromptNoninteractive
from ansible.utils.display import Display

WAKING_SECONDS = 0.5


@dataclass(frozen=True)
class AnsibleDisplay:
    display: Display
    showing: threading.Lock = field(default_factory=threading.Lock)

    def show(self, text: str, color: str | None = None) -> None:
        with self.showing:
            self.display.display(text, color=color)

    @contextlib.contextmanager
    def ending_between_messages(self) -> Iterator[None]:
        """A worker that Ctrl-C ends in the middle of one keeps the lock of Ansible's queue, and Ansible then hangs."""
        ansibles_handler = signal.getsignal(signal.SIGINT)
        main_thread = threading.get_ident()

        def pass_on() -> None:
            self.showing.acquire()
            signal.pthread_kill(main_thread, signal.SIGINT)

        def put_off(*_: object) -> None:
            signal.signal(signal.SIGINT, ansibles_handler)
            threading.Thread(target=pass_on, daemon=True).start()

        signal.signal(signal.SIGINT, put_off)
        with _waking(main_thread):
            yield

    def warn(self, text: str) -> None:
        self.display.warning(text)

    def prompt(self, question: str) -> str:
        try:
            answer: bytes = self.display.prompt_until(question)
        except (AnsiblePromptNoninteractive, AnsiblePromptInterrupt):
            return ""
        return answer.decode(errors="replace")


@contextlib.contextmanager
def _waking(main_thread: int) -> Iterator[None]:
    """Interrupt that thread's waits. It alone runs Python's handlers, but Linux may give a signal to any thread."""
    has_ended = threading.Event()

    def wake() -> None:
        while not has_ended.wait(WAKING_SECONDS):
            signal.pthread_kill(main_thread, signal.SIGURG)

    signal.signal(signal.SIGURG, lambda *_: None)
    threading.Thread(target=wake, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
