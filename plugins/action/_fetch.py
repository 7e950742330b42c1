"""Find the libraries that no store has, and fetch their sources."""

from __future__ import annotations

from ..module_utils.builder.imitation import Obstacle
from ..module_utils.builder.planned import Library
from ..module_utils.builder.requests import FetchSources, FindMissing, TryImitating
from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import NoArguments, TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building.progress import MISSING, Missing


class ActionModule(BuildAction[NoArguments]):
    ARGUMENTS = NoArguments

    def work(self, args: NoArguments) -> TaskResult:
        plan = self.plan
        settings = plan.settings
        needed = [each.library for each in plan.with_entries(plan.needed)]
        entries = self.ask(FindMissing(needed, plan.builder.cache, settings.sharing))
        missing = [library for library in needed if library.entry in entries]
        obstacle = self._obstacle(missing)
        if obstacle and obstacle.user_to_exempt is None:
            raise CrossfleetError(obstacle.message)
        if self.check_mode:
            self.show(f"Would build: {', '.join(library.name for library in missing) or 'no library'}")
            if plan.distributions:
                self.show(f"Would pack: {', '.join(each.name for each in plan.distributions)}")
            return {"changed": bool(missing or plan.distributions), "must_build": False}
        has_origins = any(library.origins for library in missing)
        downloads = self.ask(FetchSources(missing, settings.fetcher, settings.offline_dir)) if has_origins else {}
        self.record.put(MISSING, self.host, Missing(entries, downloads))
        presets = [target.name for target in plan.targets if not target.is_own]
        result: TaskResult = {"changed": bool(missing), "must_build": bool(missing), "presets": presets}
        if obstacle:
            result |= {"user_to_exempt": obstacle.user_to_exempt, "obstacle": obstacle.message}
        return result

    def _obstacle(self, missing: list[Library]) -> Obstacle | None:
        """To imitating the boards, if one of these builds does that. No build falls back on another way."""
        targets = [each.target for each in missing if any(step.imitates_board for step in each.system_steps)]
        return self.ask(TryImitating(self.plan.builder.cache, targets)) if targets else None
