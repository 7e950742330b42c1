"""The one open connection of the playbook `dev`. board/dev.sh is the other end, and all that it sends is untrusted."""

from __future__ import annotations

import contextlib
import os
import re
import select
import subprocess
import threading
import time
import uuid
from collections.abc import Callable

from ...module_utils.errors import CrossfleetError
from ..fleet.board import Reply, parse_reply, stored_command
from ..fleet.drift import path_list
from ..output.controller import controller_is_alive, controller_name
from ..output.ssh import Ssh
from .release_files import BoardUpdate

ALIVE_SECONDS = 5  # the board gives up after 30
PIECE_BYTES = 1 << 18
CHUNK_BYTES = 1 << 16
MOST_GREETING_BYTES = 1 << 26
MOST_LINES_A_SECOND = 2000  # past that the program waits, as it would for a slow terminal
_OPTIONS = ("-T", "-oControlPath=none", "-oBatchMode=yes")
_DEFAULTS = ("-oServerAliveInterval=10", "-oServerAliveCountMax=3")


class Session:
    """`show` gets the program's output, and `tell` what becomes of the program and of the app's services."""

    def __init__(
        self, ssh: Ssh, app: str, upload_limit: int | None, show: Callable[[str], None], tell: Callable[[str], None]
    ) -> None:
        self._mark = uuid.uuid4().hex
        self._show, self._tell, self._upload_limit = show, tell, upload_limit
        self._writing = threading.Lock()
        self._asked = self._started = 0  # the numbers of the program's starts
        command = stored_command("develop", self._mark, controller_name(), app)
        self._process = subprocess.Popen(
            [ssh.executable, *_OPTIONS, *ssh.arguments, *_DEFAULTS, "--", ssh.host, command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._output = self._process.stdout.fileno() if self._process.stdout else -1
        self.greeting = self._read_greeting(app)
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def restart(self, update: BoardUpdate) -> None:
        """The running program goes on until the new files have arrived."""
        for start in range(0, len(update.archive), PIECE_BYTES):
            piece = update.archive[start : start + PIECE_BYTES]
            self._send(f"piece {len(piece)}", piece)
            time.sleep(len(piece) / self._upload_limit if self._upload_limit else 0)
        self._asked += 1
        self._send("stop")
        if dropped := path_list(update.dropped):
            self._send(f"drop {len(dropped)}", dropped)
        self._send(f"unpack\nstart {self._asked}")

    def require_open(self) -> None:
        if self._process.poll() is not None:
            self._reader.join()
            raise CrossfleetError(
                "The connection to the board has ended. The board stops the program, and starts again any service "
                "that was stopped for it. Run the playbook again."
            )

    def close(self) -> None:
        """Wait until the services are back."""
        with self._writing:
            if self._process.stdin:
                self._process.stdin.close()
        self._asked += 1
        self._reader.join(60)
        self._process.kill()
        self._process.wait()

    def _send(self, request: str, data: bytes = b"") -> None:
        stream = self._process.stdin
        with self._writing, contextlib.suppress(BrokenPipeError):  # `require_open` tells
            if stream and not stream.closed:
                stream.write(f"{request}\n".encode() + data)
                stream.flush()

    def _keep_alive(self) -> None:
        while controller_is_alive() and self._process.poll() is None:
            time.sleep(ALIVE_SECONDS)
            self._send("alive")
        self._process.kill()

    def _read_greeting(self, app: str) -> Reply:
        said, end = bytearray(), f"\n{self._mark} ready\n".encode()
        while not said.endswith(end) and len(said) < MOST_GREETING_BYTES:
            if not (chunk := os.read(self._output, CHUNK_BYTES)):
                break
            said += chunk
        reply = parse_reply(bytes(said), self._mark)
        if "ready" in reply:
            return reply
        self._process.kill()
        self._process.wait()
        if "taken" in reply:
            raise CrossfleetError(
                f"Another run of dev has {app} on this board. End that. If its connection was lost, wait a minute."
            )
        if "busy" in reply:
            raise CrossfleetError(f"{reply.text('busy')[:100] or 'An order'} holds the board's lock. Try again later.")
        raise CrossfleetError(
            f"The board's side of dev did not start: {said[-300:].decode(errors='replace').strip()} "
            "It needs a login with a key, which the playbook bootstrap sets up."
        )

    def _read_output(self) -> None:
        """A line with no end is shown once the program has been quiet for a second."""
        held, mark = b"", self._mark.encode()
        while True:
            if held and not select.select([self._output], [], [], 1)[0]:
                held = self._take(held + b"\n", is_backlog=False)
            chunk = os.read(self._output, CHUNK_BYTES)
            if not chunk:
                self._take(held + b"\n" if held else b"", is_backlog=False)
                return
            held += chunk.replace(b"\n" + mark, mark)
            held = self._take(held + b"\n" if len(held) > 2 * CHUNK_BYTES else held, len(chunk) == CHUNK_BYTES)

    def _take(self, data: bytes, is_backlog: bool) -> bytes:
        """Return what follows the last whole line."""
        whole, newline, rest = data.rpartition(b"\n")
        parts = re.split(f"{self._mark} (.*)\n", (whole + newline).decode(errors="replace"))
        for output, event in zip(parts[::2], [*parts[1::2], ""], strict=True):
            if self._started != self._asked:  # the program is being stopped, which its shell would announce
                output = "" if is_backlog else re.sub(r"(?m)^Terminated\n", "", output)
            if output:
                self._show(output.removesuffix("\n"))
                time.sleep(output.count("\n") / MOST_LINES_A_SECOND)
            self._note(*event.partition(" ")[::2])
        return rest

    def _note(self, event: str, detail: str) -> None:
        if event == "started" and detail == str(self._asked):
            self._started = self._asked
        elif event == "ended" and self._started == self._asked:
            self._tell(f"The program has ended with exit code {detail[:3]}.")
        elif event == "restored":
            self._tell(f"The service {detail[:100]} runs again.")
        elif event == "unrestored":
            self._tell(f"The service {detail[:100]} did not start again. See the playbook logs.")
        elif event == "lost":
            self._tell("Another controller has taken the board's lock.")
