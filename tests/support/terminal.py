"""A command in a terminal, and what its screen shows."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import termios
import time

import pyte

COLUMNS, ROWS = 120, 60


def screens(command, cwd, env, answers=None):
    """Return the exit code, and the screen's lines after each piece of output. `answers` go by a question's words."""
    unanswered = dict(answers or {})
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    env = {name: value for name, value in env.items() if name not in ("CI", "COLUMNS", "LINES")} | {"TERM": "xterm"}
    process = subprocess.Popen(
        ["setsid", "--ctty", *command], cwd=cwd, env=env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    screen = pyte.Screen(COLUMNS, ROWS)
    stream, seen = pyte.ByteStream(screen), []
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as output:
        while piece := output.read(65536):
            stream.feed(piece)
            seen.append([line.rstrip() for line in screen.display if line.strip()])
            for question in [each for each in unanswered if each in "".join(screen.display)]:
                while termios.tcgetattr(ours)[3] & termios.ICANON:  # Ansible drops what is typed before it listens
                    time.sleep(0.1)
                time.sleep(0.5)
                os.write(ours, f"{unanswered.pop(question)}\r".encode())
    assert not screen.cursor.hidden
    return process.wait(), seen
