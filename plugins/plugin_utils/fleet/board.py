"""A board, as something that runs our shell scripts and replies."""

from __future__ import annotations

import functools
import shlex
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from .errors import BoardError

SCRIPTS = Path(__file__).with_name("scripts")
# An app has these too, for use by hand.
_IN_RELEASES = {"relocation": Path(__file__).parents[3] / "recipes/project/files"}
COMMAND_SECONDS = 1800  # enough to copy a release of a gigabyte on a slow card
SMALLEST_PIECE = 16 << 10  # since each command sends its script too

# Each command is common.sh and then these parts.
_ACTIVATING = ["units", "commands", "usable", "servicing", "hooks", "switching", "going_back"]
COMMANDS = {
    "probe": ["units", "describe", "probe"],
    "libraries": ["libraries"],
    "list_files": ["relocation", "list_files"],
    "list_settings": ["list_settings"],
    "look": ["units", "describe", "look"],
    "record": ["record"],
    "read_checks": ["read_checks"],
    "secrets": ["secrets"],
    "access": ["access"],
    "measure": ["measure"],
    "journal": ["units", "journal"],
    "run": ["units", "commands", "run"],
    "debug": ["units", "commands", "debug"],
    "claim": ["lock", "units", "describe", "claim"],
    "renew": ["lock", "renew"],
    "unlock": ["lock", "unlock"],
    "chunks": ["lock", "chunks"],
    "receive": ["lock", "receive"],
    "unpack": ["lock", "relocation", "patching", "rescue", "unpack"],
    "spool": ["lock", "spool"],
    "unpack_tests": ["lock", "relocation", "unpack_tests"],
    "find_dataset": ["find_dataset"],
    "store_dataset": ["lock", "store_dataset"],
    "unpack_trial": ["lock", "unpack_trial"],
    "climate": ["climate"],
    "store_settings": ["lock", "rescue", "store_settings"],
    "seal": ["lock", "seal"],
    "unseal": ["unseal"],
    "label": ["lock", "label"],
    "stop": ["lock", "units", "stop"],
    "retire": ["lock", "units", "retire"],
    "remove_stack": ["lock", "rescue", "remove_stack"],
    "prune": ["lock", "rescue", "prune"],
    "thin": ["lock", "thin"],
    "remember": ["lock", "remember"],
    "start": ["lock", "start", "wait"],
    "wait": ["lock", "wait"],
    "activate": ["lock", "units", "switching", "activate"],
    "activate_job": [*_ACTIVATING, "activate_job"],
    "recover": [*_ACTIVATING, "recover"],
    "restart_job": ["units", "commands", "usable", "servicing", "hooks", "restart_job"],
    "health_job": ["units", "commands", "hooks", "health_job"],
    "check_job": ["units", "commands", "check_job"],
}

# (command line, standard input, time limit) -> (exit status, output, errors). Raises Unreachable.
Transport = Callable[[str, bytes, int], tuple[int, bytes, bytes]]


class Reply(dict[str, bytes]):
    """The sections of a script's output, by name. All of it is untrusted."""

    def text(self, name: str) -> str:
        return self.get(name, b"").decode(errors="replace").strip()

    def lines(self, name: str) -> list[str]:
        return self.text(name).splitlines()


@functools.cache
def script(command: str) -> str:
    """The text that is sent for a command: its parts, without their comments."""
    return "\n".join(map(script_part, ("common", *COMMANDS[command])))


def script_part(name: str) -> str:
    lines = (line.strip() for line in (_IN_RELEASES.get(name, SCRIPTS) / f"{name}.sh").read_text().split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith("#"))


def parse_reply(output: bytes, mark: str) -> Reply:
    _, *sections = output.split(f"\n{mark} ".encode())
    return Reply((name.decode(errors="replace"), body) for name, _, body in (s.partition(b"\n") for s in sections))


class Board:
    def __init__(self, transport: Transport, controller: str, upload_limit: int | None = None) -> None:
        """The limit is in bytes a second."""
        self.controller = controller
        self._transport = transport
        self._upload_limit = upload_limit

    def pieces(self, data: bytes) -> list[bytes]:
        """As much as one command may carry. A piece travels at the link's full speed, and a pause follows it."""
        size = max(self._upload_limit, SMALLEST_PIECE) if self._upload_limit else len(data)
        return [data[start : start + size] for start in range(0, len(data), size or 1)]

    def run(self, command: str, *arguments: str | int, data: bytes = b"", seconds: int = COMMAND_SECONDS) -> Reply:
        mark = uuid.uuid4().hex
        line = self.command_line(command, *arguments, mark=mark)
        if len(pieces := self.pieces(data)) > 1:
            for number, piece in enumerate(pieces):
                self.run("spool", number, data=piece)
            line, data = f'{line} <"$HOME/crossfleet/.work/spool"', b""
        began = time.monotonic()
        status, output, errors = self._transport(line, data, seconds)
        if data and self._upload_limit:
            time.sleep(max(0, began + (len(line) + len(data)) / self._upload_limit - time.monotonic()))
        reply = parse_reply(output, mark)
        if "lost" in reply or ("busy" in reply and command != "claim"):
            raise BoardError("Another controller has taken the board's lock. Run again when it has finished.")
        if status or "end" not in reply:
            log = (errors if reply else output + errors)[-4000:].decode(errors="replace").strip()
            cause = next((line for line in reversed(log.splitlines()) if not _is_summary(line)), f"exit code {status}")
            raise BoardError(f"The step '{command}' failed on the board: {cause[:300]}", log)
        return reply

    def command_line(self, command: str, *arguments: str | int, mark: str = "-") -> str:
        words = ["exec", "sh", "-c", script(command), "crossfleet", mark, self.controller, *map(str, arguments)]
        return shlex.join(words)

    def login_shell(self, seconds: int) -> str:
        """Asked in words that every shell reads, for a board on which no script runs."""
        _, output, _ = self._transport("echo $SHELL", b"", seconds)
        return "".join(output.decode(errors="replace").split()[-1:])


def _is_summary(line: str) -> bool:
    return line.startswith(("tar: Exiting", "tar: Error is not recoverable", "tar: Child returned"))
