"""Fetch the source of every library in the plan, for a build with no network."""

from __future__ import annotations

from ..module_utils.builder.requests import FetchSources
from ..module_utils.files import write_json
from ..module_utils.plain import to_plain
from ..plugin_utils.adapter.base import NoArguments, TaskResult
from ..plugin_utils.adapter.building import BuildAction


class ActionModule(BuildAction[NoArguments]):
    ARGUMENTS = NoArguments

    def work(self, args: NoArguments) -> TaskResult:
        if self.check_mode:
            return {"files": []}
        plan = self.plan
        found = self.ask(FetchSources([each.library for each in plan.libraries], plan.settings.fetcher))
        for name, packages in plan.choices.items():  # for a controller that has no lock file
            write_json(plan.settings.output_dir / "sources" / name, to_plain(packages))
        return {"files": sorted({str(path) for paths in found.values() for path in paths})}
