"""List the builds, where each has passed, and where each is live."""

from __future__ import annotations

from pathlib import Path

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.fleet.choice import all_builds
from ..plugin_utils.fleet.errors import Failure
from ..plugin_utils.output.history import History, all_histories
from ..plugin_utils.report.builds import listing
from ..plugin_utils.report.text import some
from ..plugin_utils.schema.base import Model


class Arguments(Model):
    output_dir: Path
    boards: list[str]


class ActionModule(FleetAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        histories = {history.name: history for history in all_histories(args.output_dir)}
        seen = set()
        for profile in map(self.profile, args.boards):
            if not isinstance(profile.found, Failure):
                histories.setdefault(profile.name, History(profile.name)).see(profile.new_result())
                seen.add(profile.name)
        dist = args.output_dir / "dist"
        names = {path.name.removesuffix(".tar.gz") for path in dist.glob("*.tar.gz")}
        names |= {path.name for path in args.output_dir.glob("builds/*")}
        builds = {name: all_builds(dist / f"{name}.json") for name in sorted(names)}
        self.show(f"\n{listing(builds, list(histories.values()), seen)}\n\n")
        if silent := [name for name in args.boards if name not in seen]:
            raise CrossfleetError(f"What is live on {some(silent)} is not known. To leave a board out, use --limit.")
        return {}
