"""Have the builder ask Debian for security updates, and list the live releases that lack one."""

from __future__ import annotations

import shlex

from ..module_utils.builder.requests import Describe, FindUpdates
from ..module_utils.errors import printable
from ..module_utils.origins.fetcher import Fetcher
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.adapter.vault import native
from ..plugin_utils.output.audits import AUDITS, BoardAudit
from ..plugin_utils.output.console import SUMMED_UP
from ..plugin_utils.report.audit import listing
from ..plugin_utils.schema.base import Model


class Arguments(Model):
    builder: str
    boards: list[str]


class ActionModule(BuildAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        variables = self.build_variables(args.builder)
        boards = [self.record.find(AUDITS, name) or BoardAudit(name, fault="It was not asked.") for name in args.boards]
        packages = {each: None for board in boards for live in board.releases for each in live.packages or []}
        fetcher = Fetcher(self.ask(Describe(variables.cache_dir)).cache, variables.debian_mirror)
        updates = self.ask(FindUpdates(list(packages), fetcher, max_age_seconds=0))
        sources = native(self.task_vars.get("ansible_inventory_sources") or [])
        lines, fault = listing(boards, updates, " ".join(f"-i {shlex.quote(source)}" for source in sources))
        self.show("\n".join(["", *map(printable, lines), "\n"]))
        return {"failed": bool(fault), "msg": fault, SUMMED_UP: True}
