"""A build from start to end, and the steps that the role `builder` takes around one."""

from __future__ import annotations

import dataclasses

from ...module_utils.builder.requests import FetchSources
from ...module_utils.builder.store import Store
from ...module_utils.files import write_json
from ...module_utils.plain import to_plain
from ..building.progress import Plan
from ..output.folder import OutputFolder
from . import farm
from .build_steps import builder, libraries, packing, planning
from .build_steps.job import BuildJob
from .task import SilentDisplay, Task, TaskResult
from .wants import RoleArguments, job_of_the_role


def carry_out(task: Task, job: BuildJob) -> tuple[Plan, bool]:
    """Build all that the job asks for. Return its plan, and whether anything changed."""
    has_prepared = builder.prepare(task, job)
    plan, has_noted = planning.make_plan(task, job)
    just_built = libraries.build_missing(task, plan)
    has_packed = packing.pack(task, plan)
    has_shared = job.variables.shared_store_writable and libraries.share(task, plan, just_built)
    return plan, any([has_prepared, has_noted, just_built, has_packed, has_shared])


def examine(task: Task, args: RoleArguments) -> TaskResult:
    """Say what the builder lacks for the job."""
    return builder.examine(task, job_of_the_role(task, args.job))


def look_ahead(task: Task, args: RoleArguments) -> TaskResult:
    """In check mode: say whether the build will compile anything, and so needs the farm or an exemption."""
    silent = dataclasses.replace(task, display=SilentDisplay())  # the build itself shows all of it
    plan, _has_noted = planning.make_plan(silent, job_of_the_role(task, args.job))
    missing = libraries.find_missing(silent, plan)
    result: TaskResult = {"must_build": bool(missing), "presets": farm.expect(task, plan)}
    obstacle = libraries.obstacle(task, plan, missing)
    if obstacle and obstacle.user_to_exempt is not None:
        result |= {"user_to_exempt": obstacle.user_to_exempt, "obstacle": obstacle.message}
    return result


def build_library(task: Task, args: RoleArguments) -> TaskResult:
    """Build one library, with all that it needs, and say where it is."""
    plan, changed = carry_out(task, job_of_the_role(task, args.job))
    return {"changed": changed, "prefix": str(Store(plan.builder.cache).path(plan.needed[-1]) / "files")}


def export_sdks(task: Task, args: RoleArguments) -> TaskResult:
    _plan, changed = carry_out(task, job_of_the_role(task, args.job))
    return {"changed": changed}


def gather_sources(task: Task, args: RoleArguments) -> TaskResult:
    """Fetch the source of every library in the plan, for a build with no network. Name the files on the builder."""
    job = job_of_the_role(task, args.job)
    builder.prepare(task, job)
    plan, changed = planning.make_plan(task, job)
    folder = OutputFolder(job.output_dir).sources
    found = {}
    if not task.check_mode:
        found = task.connection.ask(FetchSources([each.library for each in plan.libraries], plan.settings.fetcher))
        for name, packages in plan.choices.items():  # for a controller that has no lock file
            write_json(folder / name, to_plain(packages))
    files = sorted({str(path) for paths in found.values() for path in paths})
    return {"changed": changed, "files": files, "folder": str(folder)}
