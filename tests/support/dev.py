"""A running playbook `dev`, and what it prints."""

import contextlib
import os
import select
import signal
import subprocess
import time

from . import playbooks


class Dev:
    def __init__(self, inventory, *arguments, cwd, **variables):
        self.process = subprocess.Popen(
            playbooks.command("dev", inventory, *arguments, **variables),
            cwd=cwd,
            env=playbooks.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._unread = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.end(signal.SIGINT)
        self.process.stdout.close()

    def end(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)
        self.process.wait(120)

    def until(self, text, seconds=900):
        """Return all that it has printed from the last call up to this text."""
        deadline = time.monotonic() + seconds
        while text not in self._unread:
            is_ready = select.select([self.process.stdout], [], [], max(deadline - time.monotonic(), 0))[0]
            piece = is_ready and os.read(self.process.stdout.fileno(), 1 << 16)
            assert piece, f"It has not printed {text!r}, but:\n{self._unread}"
            self._unread += piece.decode(errors="replace")
        said, _, self._unread = self._unread.partition(text)
        return said + text


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)
