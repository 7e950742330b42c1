"""Put the plan's libraries in the shared store."""

from __future__ import annotations

from ..module_utils.builder.requests import Share
from ..plugin_utils.adapter.base import NoArguments, TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building.progress import MISSING


class ActionModule(BuildAction[NoArguments]):
    ARGUMENTS = NoArguments

    def work(self, args: NoArguments) -> TaskResult:
        plan = self.plan
        withheld = [each.entry for each in plan.libraries if each.is_own and not plan.settings.shares_own]
        if withheld:
            self.show(
                f"Not shared, since they may hold your own code or models: {', '.join(withheld)}. "
                "Set crossfleet_shared_store_own to share them too."
            )
        if self.check_mode:
            return {}
        entries = [each.entry for each in plan.libraries if each.entry not in withheld]
        just_built = self.record.get(MISSING, self.host).entries
        return {"changed": bool(self.ask(Share(entries, just_built, plan.builder.cache, plan.settings.sharing)))}
