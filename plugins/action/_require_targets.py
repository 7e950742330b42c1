"""Fail a build that has left a board out."""

from __future__ import annotations

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.fleet.errors import BoardError, Unreachable
from ..plugin_utils.output.topics import CANNOT_BUILD
from ..plugin_utils.schema.base import MAX_FAULTS, Model


class Arguments(Model):
    boards: list[str]


class ActionModule(FleetAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        reasons = [f"{name}: {reason}" for name in args.boards if (reason := self._why_left_out(name))]
        if reasons:
            heading = f"Nothing was made for {len(reasons)} of {len(args.boards)} boards."
            raise CrossfleetError("\n".join([heading, *reasons[:MAX_FAULTS]]))
        return {}

    def _why_left_out(self, name: str) -> str:
        profile = self.profile(name)
        if profile.target and not self.record.find(CANNOT_BUILD, name):
            return ""
        try:
            profile.probe()
        except Unreachable as error:
            return f"Its target is not known. Switch it on, or set crossfleet_target for it. {error}"
        except BoardError as error:
            return str(error)
        return ""
