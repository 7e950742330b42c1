"""Refuse --tags that would leave one of our playbooks with nothing to do. They have no tags."""

from __future__ import annotations

from pathlib import Path

from ansible import context

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.refusal import StartAction, StartArguments
from ..plugin_utils.schema import COLLECTION


class Arguments(StartArguments):
    is_selected: bool


class ActionModule(StartAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        # A user's playbook that imports ours may well be run for its other tags.
        if not all(map(_is_ours, context.CLIARGS["args"])):
            return {}
        if args.is_selected:
            self.warn("crossfleet's playbooks have no tags, so --skip-tags leaves nothing out.")
            return {}
        with self.refusing("tags", args):
            raise CrossfleetError(
                "crossfleet's playbooks have no tags, so these tags would leave nothing to do. Leave them out, and "
                "run the playbook of the step that you want, such as crossfleet.arm.build or crossfleet.arm.deploy."
            )


def _is_ours(playbook: str) -> bool:
    path, collection = Path(playbook).resolve(), COLLECTION.resolve()
    is_in_a_checkout = path.parent == collection / "playbooks" or path == collection / "site.yml"
    return playbook.startswith("crossfleet.arm.") or is_in_a_checkout
