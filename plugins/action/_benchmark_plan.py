"""Have each board want every runtime that it can have for the models, in place of its own stacks."""

from __future__ import annotations

from ..module_utils.errors import CrossfleetError
from ..module_utils.plain import to_plain
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building import built_in, model_stacks, users
from ..plugin_utils.output.topics import BOARD_WANTS, BoardWants
from ..plugin_utils.schema.base import Model

# Where a deploy checks a model, and what it must reach there, say nothing of where it is fastest.
_FOR_DEPLOYS = {
    *("stacks", "backends", "threads", "max_latency_ms", "max_memory_mb"),
    *("dataset", "min_accuracy", "max_accuracy_drop"),
}


class Arguments(Model):
    boards: list[str]


class ActionModule(BuildAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        variables = self.build_variables((self.group("builders") or ["localhost"])[0])
        if not variables.models:
            raise CrossfleetError("There is no model to measure. Name one in crossfleet_models; see docs/models.md.")
        catalog = users.extended(built_in.catalog(), variables)
        able = [name for name, stack in catalog.stacks.items() if stack.models]
        users.require("crossfleet_benchmark_stacks", "stack", variables.benchmark_stacks, able)
        formats = {model.format for model in variables.models.values()}
        for board in args.boards:
            target = self.record.get(BOARD_WANTS, board).target
            users.require("crossfleet_target", "target", [target] if target else [], catalog.targets)
            stacks = model_stacks.runtimes_for(catalog, target, formats, variables.sources) if target else []
            chosen = [name for name in stacks if name in (variables.benchmark_stacks or stacks)]
            self.record.put(BOARD_WANTS, board, BoardWants(target, chosen))
        models = {name: each.model_dump(exclude=_FOR_DEPLOYS) for name, each in variables.models.items()}
        return {"models": to_plain(models)}
