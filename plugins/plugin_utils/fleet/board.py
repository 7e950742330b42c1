"""A board, as something that calls functions of our program and replies. One SSH command may make several calls."""

from __future__ import annotations

import shlex
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..board.program import facts_program, program_name, root_program, whole_program
from .errors import BoardError
from .private_files import as_bytes

COMMAND_SECONDS = 1800  # enough to hash a release of a gigabyte on a slow card
SMALLEST_PIECE = 16 << 10  # of an upload under a limit, since each command has its own cost

# (command line, standard input, time limit) -> (exit status, output, errors). Raises Unreachable.
Transport = Callable[[str, bytes, int], tuple[int, bytes, bytes]]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[str, ...] = ()
    data: bytes = b""  # which the function reads on standard input

    @classmethod
    def of(cls, function: str, *arguments: str | int, data: bytes = b"") -> Call:
        return cls(function, tuple(map(str, arguments)), data)

    @property
    def line(self) -> str:
        return shlex.join([self.function, *self.arguments])


class Reply(dict[str, bytes]):
    """The sections of a function's output, by name. All of it is untrusted."""

    def text(self, name: str) -> str:
        return self.get(name, b"").decode(errors="replace").strip()

    def lines(self, name: str) -> list[str]:
        return self.text(name).splitlines()


def parse_reply(output: bytes, mark: str) -> Reply:
    _, *sections = output.split(f"\n{mark} ".encode())
    return Reply((name.decode(errors="replace"), body) for name, _, body in (s.partition(b"\n") for s in sections))


def joined(replies: Sequence[Reply]) -> Reply:
    return Reply(section for reply in replies for section in reply.items())


class Board:
    def __init__(
        self,
        transport: Transport,
        controller: str,
        upload_limit: int | None = None,
        *,
        has_program: bool = False,
        root_transport: Transport | None = None,
    ) -> None:
        """The limit is in bytes a second. Unless the board has the program stored, each command brings it along."""
        self.controller = controller
        self.has_program = has_program
        self._transport = transport
        self._root_transport = root_transport
        self._upload_limit = upload_limit
        self._prefetched: dict[Call, Reply] = {}

    def most_bytes(self, without_a_limit: int) -> int:
        """The data that one command may carry. It travels at the link's full speed, and a pause follows it."""
        if not self._upload_limit:
            return without_a_limit
        return min(max(self._upload_limit, SMALLEST_PIECE), without_a_limit)

    def run(self, function: str, *arguments: str | int, seconds: int = COMMAND_SECONDS) -> Reply:
        return self.ask(Call.of(function, *arguments), seconds)

    def ask(self, call: Call, seconds: int = COMMAND_SECONDS) -> Reply:
        if call in self._prefetched:
            return self._prefetched[call]
        return self.run_all([call], seconds)[-1]

    def prefetch(self, call: Call, questions: Sequence[Call]) -> Reply:
        """Make a call, and put questions in the same command. `ask` has their answers until the next command."""
        reply, *answers = self.run_all([call, *questions])
        self._prefetched = dict(zip(questions, answers, strict=False))
        return reply

    def run_all(self, calls: Sequence[Call], seconds: int = COMMAND_SECONDS) -> list[Reply]:
        """A reply for each call. Only a claim that finds the board busy ends the command early."""
        self._prefetched = {}
        if self.has_program and (replies := self._send(_LOAD_STORED, calls, seconds)):
            return replies
        self.has_program = False
        replies = self._send(f'program_text={shlex.quote(whole_program())}\neval "$program_text"', calls, seconds)
        self.has_program = any("stored" in reply for reply in replies)
        return replies

    def ask_for_facts(self, calls: Sequence[Call], seconds: int) -> list[Reply]:
        """With functions of facts.sh, which need no stored program."""
        return self._send(facts_program(), calls, seconds)

    def run_as_root(self, calls: Sequence[Call], login: str) -> list[Reply]:
        """With functions of root.sh."""
        self._prefetched = {}
        transport = self._transport if login == "root" else self._root_transport
        if not transport:
            raise BoardError("the task does not have `become: true`")
        return Board(transport, self.controller)._send(root_program(), calls, COMMAND_SECONDS)

    def _send(self, loader: str, calls: Sequence[Call], seconds: int) -> list[Reply]:
        """No reply means that the board lacks the stored program."""
        mark = uuid.uuid4().hex
        script = as_bytes(self._script(loader, calls, mark))
        data = [part for call in calls if call.data for part in (call.data, f"{mark}\n".encode())]
        sent = b"".join([script, *data])  # in one copy, since every fork holds megabytes here
        began = time.monotonic()
        # Every login shell reads this line alike, and it is short enough for Dropbear.
        status, output, errors = self._transport(f"sh -c 'eval \"$(head -c {len(script)})\"'", sent, seconds)
        if data and self._upload_limit:
            time.sleep(max(0, began + len(sent) / self._upload_limit - time.monotonic()))

        before, *outputs = output.split(f"\n{mark} call\n".encode())
        if "absent" in parse_reply(before, mark):
            return []
        replies = [parse_reply(each, mark) for each in outputs[: len(calls)]]
        if not replies:
            raise _failure(calls[0], status, output + errors)
        last, last_call = replies[-1], calls[len(replies) - 1]
        is_busy = "busy" in last
        if last.text("lost") == "none":
            raise BoardError("The board's lock was given up while this run was cut off. Run the playbook again.")
        if "lost" in last or (is_busy and last_call.function != "claim"):
            raise BoardError("Another controller has taken the board's lock. Run again when it has finished.")
        if status or "end" not in last or (len(replies) < len(calls) and not is_busy):
            raise _failure(last_call, status, errors)
        return replies

    def _script(self, loader: str, calls: Sequence[Call], mark: str) -> str:
        """It is one block, so that none of it runs if the connection is cut on its way."""
        return "\n".join(
            [
                f"{{ mark={mark} controller={shlex.quote(self.controller)} program_text=",
                f"program=$HOME/crossfleet/.bin/{program_name()}",
                loader,
                "trap end_reply EXIT",
                *(f"section call\n{call.line}" for call in calls),
                "has_read_all=true; }",
            ]
        )


_LOAD_STORED = '''[ -r "$program" ] || { cat >/dev/null; printf '\\n%s absent\\n' "$mark"; exit; }\n. "$program"'''


def store_program(board: Board) -> None:
    """A claim does this too. It needs no lock, since the file's name is its hash."""
    if not board.has_program and "stored" not in board.run("store_program"):
        raise BoardError("The board has no room for crossfleet's program, which takes 80 kB. Free a megabyte there.")


def stored_command(function: str, *arguments: str) -> str:
    """A command line that calls the stored program from the home folder, and leaves it standard input."""
    return shlex.join(["sh", f"crossfleet/.bin/{program_name()}", function, *arguments])


def step_failure(step: str, log: str, otherwise: str) -> BoardError:
    """For an error of one of the board's tools, whose message ends the log."""
    cause = next((line for line in reversed(log.splitlines()) if line and not _is_summary(line)), otherwise)
    return BoardError(f"The step '{step}' failed on the board: {cause[:300]}", log)


def _failure(call: Call, status: int, errors: bytes) -> BoardError:
    return step_failure(call.function, errors[-4000:].decode(errors="replace").strip(), f"exit code {status}")


def _is_summary(line: str) -> bool:
    return line.startswith(("tar: Exiting", "tar: Error is not recoverable", "tar: Child returned"))
