"""Run the checks of a board's live releases again."""

from __future__ import annotations

import dataclasses
from typing import ClassVar

from ..plugin_utils.fleet.action import CHECKS, LOCK, OUTPUT_DIR, Arguments, BoardAction, check_options
from ..plugin_utils.fleet.state import require_live
from ..plugin_utils.fleet.upkeep import verify
from ..plugin_utils.fleet.visit import Visit


class ActionModule(BoardAction):
    ARGUMENTS: ClassVar = {**OUTPUT_DIR, **LOCK, **CHECKS}

    def visit(self, visit: Visit, args: Arguments) -> None:
        for stack, state in visit.profile.probe().stacks.items():
            live = require_live(state, stack)
            if self.check_mode:
                visit.show(f"Would check {stack} {live}.")
        if not self.check_mode:
            verify(visit, dataclasses.replace(check_options(visit.profile, args), split_tests=False))
