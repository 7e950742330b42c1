"""Start or stop one worker of the compile farm, with the tunnels by which the first builder reaches it."""

from __future__ import annotations

import dataclasses
from typing import Literal

from ..module_utils.builder.requests import StartWorker, StopWorker
from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building import tunnels
from ..plugin_utils.building.progress import WORKERS, FarmWorker
from ..plugin_utils.output.ssh import Ssh
from ..plugin_utils.schema.base import Model
from ..plugin_utils.schema.values import Text


class Arguments(Model):
    name: Text
    state: Literal["started", "joined", "stopped"]  # `joined` is delegated to the first builder


class ActionModule(BuildAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        workers = {each.daemon.name: each for each in self.record.get(WORKERS, self.host)}
        worker = self._start(args.name) if args.state == "started" else workers.get(args.name)
        if not worker:
            return {}
        if args.state == "stopped":
            for tunnel in worker.tunnels:
                tunnels.close(tunnel)
            self.show(f"  {self.ask(StopWorker(worker.daemon))}")
        else:
            workers[args.name] = self._with_tunnel(worker, args.state)
            self.record.put(WORKERS, self.host, list(workers.values()))
        return {"changed": True}

    def _start(self, name: str) -> FarmWorker | None:
        plan = self.plan
        presets = [target for target in plan.targets if not target.is_own]
        daemon = self.ask(StartWorker(name, plan.settings.farm_port, presets, plan.builder.toolchains))
        return FarmWorker(daemon) if daemon else None

    def _with_tunnel(self, worker: FarmWorker, state: str) -> FarmWorker:
        """One leads from the controller to the worker, and one from the first builder to the controller."""
        if self._connection.transport == "local" or worker.is_left_out:
            return worker
        open_tunnel = tunnels.to_host if state == "started" else tunnels.from_host
        try:
            tunnel = open_tunnel(Ssh.like(self._connection), worker.reached.port)
        except CrossfleetError as error:
            self.warn(f"The worker {worker.daemon.name} is left out of the farm: {error}")
            return dataclasses.replace(worker, is_left_out=True)
        return dataclasses.replace(worker, tunnels=[*worker.tunnels, tunnel])
