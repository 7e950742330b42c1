"""Start and stop the workers of the compile farm, with the tunnels by which the first builder reaches them."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field

from ...module_utils.builder.farm import Worker
from ...module_utils.builder.requests import StartWorker, StopWorker
from ...module_utils.errors import CrossfleetError
from ...module_utils.toolchain.target import Target, ToolchainFacts
from ..building import tunnels
from ..building.progress import FarmWorker, Plan
from ..output.record import Topic
from ..output.ssh import Ssh
from ..schema.base import Model
from ..schema.values import Text
from .task import Task, TaskResult


@dataclass
class CompileFarm:
    port: int = 0
    targets: list[Target] = field(default_factory=list)  # the presets, since a user's own tools are on no worker
    toolchains: dict[str, ToolchainFacts] = field(default_factory=dict)  # the first builder's, by target
    workers: dict[str, FarmWorker] = field(default_factory=dict)  # those that run, by name


_FARM = Topic("farm", CompileFarm)


class WorkerArguments(Model):
    name: Text


def expect(task: Task, plan: Plan) -> list[str]:
    """Note what the workers must match, and return the names of the targets that they can serve."""
    presets = [target for target in plan.targets if not target.is_own]
    task.record.put(_FARM, task.host, CompileFarm(plan.settings.farm_port, presets, plan.builder.toolchains))
    return [target.name for target in presets]


def running_workers(task: Task) -> list[Worker]:
    return [each.reached for each in _farm(task).workers.values() if not each.is_left_out]


def start_worker(task: Task, args: WorkerArguments) -> TaskResult:
    """On the worker: start it, and open a tunnel to it from the controller."""
    farm = _farm(task)
    daemon = task.connection.ask(StartWorker(args.name, farm.port, farm.targets, farm.toolchains))
    if not daemon:
        return {}
    farm.workers[args.name] = _with_tunnel(task, FarmWorker(daemon), tunnels.to_host)
    task.record.put(_FARM, task.host, farm)
    return {"changed": True}


def join_worker(task: Task, args: WorkerArguments) -> TaskResult:
    """On the first builder: open a tunnel from there to the controller, and so to the worker."""
    farm = _farm(task)
    if args.name not in farm.workers:
        return {}
    farm.workers[args.name] = _with_tunnel(task, farm.workers[args.name], tunnels.from_host)
    task.record.put(_FARM, task.host, farm)
    return {"changed": True}


def stop_worker(task: Task, args: WorkerArguments) -> TaskResult:
    """On the worker: close its tunnels, and stop it."""
    farm = _farm(task)
    worker = farm.workers.pop(args.name, None)
    if not worker:
        return {}
    task.record.put(_FARM, task.host, farm)
    for tunnel in worker.tunnels:
        tunnels.close(tunnel)
    task.show(f"  {task.connection.ask(StopWorker(worker.daemon))}")
    return {"changed": True}


def _farm(task: Task) -> CompileFarm:
    return task.record.find(_FARM, task.host) or CompileFarm()


def _with_tunnel(task: Task, worker: FarmWorker, open_tunnel: Callable[[Ssh, int], tunnels.Tunnel]) -> FarmWorker:
    if task.connection.is_local or worker.is_left_out:
        return worker
    try:
        tunnel = open_tunnel(task.connection.ssh(), worker.reached.port)
    except CrossfleetError as error:
        task.warn(f"The worker {worker.daemon.name} is left out of the farm: {error}")
        return dataclasses.replace(worker, is_left_out=True)
    return dataclasses.replace(worker, tunnels=[*worker.tunnels, tunnel])
