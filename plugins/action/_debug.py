"""Write the script that attaches gdb to a program on the board. scripts/debug runs it, since a task has no terminal."""

from __future__ import annotations

import shlex
from pathlib import Path

from ..module_utils.errors import CrossfleetError
from ..module_utils.files import replacing
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.building.checkouts import last_fetched
from ..plugin_utils.fleet.profile import Profile
from ..plugin_utils.fleet.state import require_live
from ..plugin_utils.manifest import manifest_path
from ..plugin_utils.output import builds
from ..plugin_utils.output.ssh import Ssh
from ..plugin_utils.output.stored import folder_name
from ..plugin_utils.schema.variables import BoardVariables

_SCRIPT = """#!/bin/sh
# Attaches gdb to a program on a board. Its arguments are gdb's.
[ "${{1:-}}" != --connect ] || exec {ssh}
exec gdb-multiarch {settings} -ex "target remote | sh '$0' --connect" "$@"
"""


class Arguments(BoardVariables):
    output_dir: Path
    script: str = ""  # where scripts/debug wants it


class ActionModule(FleetAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        profile = self.own_profile()
        try:
            words = shlex.split(args.command) or profile.stacks[:1]
        except ValueError as error:
            raise CrossfleetError(f"crossfleet_command cannot be read: {error}. Check its quotes.") from None
        stack = self._stack_of(words[0], profile)
        ssh = Ssh.like(self._connection)
        remote = self.board().command_line("debug", "now", stack, *words)
        connect = shlex.join([ssh.executable, "-T", *ssh.arguments, "--", ssh.host, remote])
        settings = [word for setting in self._settings(stack, profile, args.output_dir) for word in ("-iex", setting)]

        path = Path(args.script or args.output_dir / "debug" / folder_name(self.host))
        if not self.check_mode:
            with replacing(path) as scratch:
                scratch.write_text(_SCRIPT.format(ssh=connect, settings=shlex.join(settings)), encoding="utf-8")
                scratch.chmod(0o700)
            self.tell(self.host, f"{path} attaches gdb to {words[0]}.")
        return {"changed": True}

    def _stack_of(self, program: str, profile: Profile) -> str:
        for stack, state in profile.probe().stacks.items():
            require_live(state, stack)
            reply = self.board().run("debug", "later", stack, program)
            if "no_gdbserver" in reply:
                raise CrossfleetError("The board has no gdbserver. Run there: sudo apt install gdbserver")
            if "no_program" not in reply:
                return stack
        raise CrossfleetError(
            f"No live app has a program {program}. Name one in crossfleet_command or, if its release is one of "
            "crossfleet 1.0.0, build and deploy it again."
        )

    def _settings(self, stack: str, profile: Profile, output_dir: Path) -> list[str]:
        """The board itself is the sysroot, so that each library is the very one that the program has loaded."""
        live = profile.probe().stacks[stack].live
        symbols = builds.symbols_folder(manifest_path(output_dir.resolve(), stack, profile.target), live)
        if not symbols.exists():
            self.warn(f"{output_dir} has no debug symbols of {stack} {live}. Use the output folder that built it.")
        app = profile.apps.get(stack)
        source = (app and app.path) or last_fetched(stack, output_dir)
        return ["set sysroot target:", f"set debug-file-directory {symbols.parent}", f'directory "{source}"']
