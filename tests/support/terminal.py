"""A command in a terminal, and what its screen shows."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import termios

import pyte

COLUMNS, ROWS = 120, 60


def screens(command, cwd, env):
    """Return the exit code, and the screen's lines after each piece of output."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    env = {name: value for name, value in env.items() if name not in ("CI", "COLUMNS", "LINES")} | {"TERM": "xterm"}
    process = subprocess.Popen(command, cwd=cwd, env=env, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = pyte.Screen(COLUMNS, ROWS)
    stream, seen = pyte.ByteStream(screen), []
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as output:
        while piece := output.read(65536):
            stream.feed(piece)
            seen.append([line.rstrip() for line in screen.display if line.strip()])
    assert not screen.cursor.hidden
    return process.wait(), seen
