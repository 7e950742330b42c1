"""Find a board's live releases, and the files in them that have drifted."""

from __future__ import annotations

from typing import ClassVar

from ..plugin_utils.fleet.action import OUTPUT_DIR, Arguments, BoardAction
from ..plugin_utils.fleet.upkeep import status
from ..plugin_utils.fleet.visit import Visit


class ActionModule(BoardAction):
    ARGUMENTS: ClassVar = OUTPUT_DIR

    def visit(self, visit: Visit, args: Arguments) -> None:
        if self.check_mode:  # which makes no report
            for stack, entry in visit.result.stacks.items():
                visit.show(f"{stack} is at {entry.live or 'no release'}.")
        status(visit)
