"""List the builder's store, and prune it if a limit is set."""

from __future__ import annotations

from ..module_utils.builder.requests import PruneStore
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.schema.base import Model
from ..plugin_utils.schema.values import Text


class Arguments(Model):
    builder: Text


class ActionModule(BuildAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        variables = self.build_variables(args.builder)
        pruned = self.ask(PruneStore(variables.cache_dir, variables.store_max_days, variables.store_max_size))
        self.show("\n".join(pruned.table))
        return {"changed": bool(pruned.entries)}
