"""List the builder's store, and prune it if a limit is set."""

from __future__ import annotations

from ...module_utils.builder.requests import PruneStore
from .settings import build_variables, builder_of
from .task import NoArguments, Task, TaskResult


def prune_store(task: Task, args: NoArguments) -> TaskResult:
    variables = build_variables(task, builder_of(task))
    pruned = task.connection.ask(PruneStore(variables.cache_dir, variables.store_max_days, variables.store_max_size))
    task.show("\n".join(pruned.table))
    return {"changed": bool(pruned.entries)}
