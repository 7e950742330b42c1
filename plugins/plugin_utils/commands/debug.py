"""Write the script that attaches gdb to a program on the board. scripts/debug runs it, since a task has no terminal."""

from __future__ import annotations

import shlex
from pathlib import Path

from ...module_utils.app_format import launched_program
from ...module_utils.errors import CrossfleetError
from ..fleet.board import store_program, stored_command
from ..fleet.state import require_live
from ..output import gdb_script
from ..output.folder import DistributionFiles, OutputFolder
from ..registry import fetching
from ..schema.base import Model
from .settings import board_settings
from .task import Task, TaskResult
from .visits import BoardVisit


class DebugArguments(Model):
    script: str = ""  # where scripts/debug wants it


def write_script(task: Task, args: DebugArguments) -> TaskResult:
    visit = BoardVisit.probing(task, board_settings(task))
    try:
        words = shlex.split(visit.settings.command) or visit.profile.stacks[:1]
    except ValueError as error:
        raise CrossfleetError(f"crossfleet_command cannot be read: {error}. Check its quotes.") from None
    stack, program = _find_program(visit, words[0])
    gdbserver = stored_command("debug", stack, program, *words[1:])
    symbols, source = _symbols_and_source(visit, stack)

    path = Path(args.script) if args.script else OutputFolder(visit.output_dir).debug_script(task.host)
    if not task.check_mode:
        store_program(visit.board())
        gdb_script.write(path, task.connection.ssh(), gdbserver, symbols, source)
        visit.tell(f"{path} attaches gdb to {words[0]}.")
    return {"changed": True}


def _find_program(visit: BoardVisit, name: str) -> tuple[str, str]:
    """The stack that has a launcher of this name, and the path of the program that it starts."""
    board = visit.board()
    if "found" not in board.run("has_gdbserver"):
        raise CrossfleetError("The board has no gdbserver. Run there: sudo apt install gdbserver")
    for stack, state in visit.profile.probe().stacks.items():
        launcher = board.run("read_file", f"{stack}/releases/{require_live(state, stack)}/bin/{name}").text("file")
        if program := launched_program(launcher):
            return stack, program
    raise CrossfleetError(
        f"No live app has a program {name}. Name one in crossfleet_command or, if its release is one of "
        "crossfleet 1.0.0, build and deploy it again."
    )


def _symbols_and_source(visit: BoardVisit, stack: str) -> tuple[Path, Path]:
    output, profile = OutputFolder(visit.output_dir), visit.profile
    live = profile.probe().stacks[stack].live
    latest = output.manifest(stack, profile.target)
    fetching.have_symbols(visit.task.record, DistributionFiles(output.kept_manifest(latest, live)))
    symbols = output.symbols(latest, live)
    if not symbols.exists():
        visit.task.warn(
            f"{output.path} has no debug symbols of {stack} {live}. Use the output folder that built it, or a registry."
        )
    app = profile.apps.get(stack)
    source = app.path if app and app.path else _last_checkout(output, stack)
    return symbols, source


def _last_checkout(output: OutputFolder, app: str) -> Path:
    return max(output.checkouts_of(app), key=lambda path: path.stat().st_mtime, default=output.checkouts)
