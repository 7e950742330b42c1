"""Gathering the plan's inputs from the controller's files and from the builder, and making the plan."""

from __future__ import annotations

import contextlib
import dataclasses

from ....module_utils.builder.facts import Builder
from ....module_utils.builder.requests import Describe, Sharing
from ....module_utils.errors import CrossfleetError, some_of
from ....module_utils.origins.debian_libraries import LockedPackage
from ....module_utils.origins.fetcher import Fetcher
from ...building import inputs, libraries, model_stacks, plan, provenance
from ...building.catalog import Catalog
from ...building.package_locks import LockFile, PackageRequest
from ...building.packaging import distribution, projects
from ...building.progress import BuildSettings, Goal, Plan
from ...output.builds import Provenance
from ...schema.base import parse
from ...schema.variables import CacheDir
from ..task import Task
from . import built, locking
from .job import BuildJob
from .languages import LanguagePlanner


def make_plan(task: Task, job: BuildJob) -> tuple[Plan, bool]:
    """The plan, and whether making it has changed the lock file or a build's record."""
    empty, catalog = _start(task, job)
    if job.goal == Goal.DISTRIBUTIONS:
        return _without_what_is_built(task, job, *_for_distributions(task, job, empty, catalog))
    gathered = inputs.gather(job.goal, job.wants, job.variables, catalog, empty.builder)
    return (_for_sdks if job.goal == Goal.SDKS else _for_library)(job, empty, gathered), False


def plan_every_distribution(task: Task, job: BuildJob) -> Plan:
    """Whatever the output folder has already. It chooses no build there."""
    return _for_distributions(task, job, *_start(task, job))[0]


def _start(task: Task, job: BuildJob) -> tuple[Plan, Catalog]:
    private_files = task.variables.command_line().private_files
    catalog = inputs.catalog(job.goal, job.wants, job.variables, job.output_dir, private_files)
    if job.goal == Goal.DISTRIBUTIONS:
        _require_checked_models(task, job, catalog)
    used = list(catalog.targets.values())
    builder = task.connection.ask(Describe(job.variables.cache_dir, [], used))
    parse(CacheDir, str(builder.cache), "crossfleet_cache_dir")  # again, now that its links are resolved
    return Plan(_settings(job, builder), builder, used, [], [], [], []), catalog


def _for_distributions(task: Task, job: BuildJob, empty: Plan, catalog: Catalog) -> tuple[Plan, bool]:
    lock_file = LockFile(job.variables.lock_path)
    languages = LanguagePlanner(task, job, empty, lock_file)
    catalog = languages.extended(catalog)
    gathered = inputs.gather(job.goal, job.wants, job.variables, catalog, empty.builder)
    requests = inputs.packages(job.wants, catalog, empty.builder)
    locked = locking.lock(task, requests, lock_file, empty.settings, update=job.variables.update_packages)
    gathered = dataclasses.replace(gathered, locked=locked)
    every = [plan.distribution(gathered, catalog.stacks[want.name], catalog.targets[want.target]) for want in job.wants]
    made = dataclasses.replace(
        empty,
        libraries=plan.each_once(every),
        needed=[library.entry for library in plan.each_once(every)],
        distributions=every,
        pins=job.pins,
        choices={**_choices(requests, locked), **languages.resolutions},
    )
    return made, lock_file.has_changed


def _without_what_is_built(task: Task, job: BuildJob, whole: Plan, has_locked: bool) -> tuple[Plan, bool]:
    every = whole.distributions
    origins = {each.name: _provenance(each, job) for each in every}
    due, has_recorded = _sort_out(task, job, every, origins)
    _tell_of_left_out(task, due if task.check_mode else every)
    needed = [library.entry for library in plan.each_once(due)]
    return dataclasses.replace(whole, needed=needed, distributions=due, provenance=origins), has_locked or has_recorded


def _for_sdks(job: BuildJob, empty: Plan, gathered: libraries.Inputs) -> Plan:
    catalog = gathered.catalog
    every = [plan.sdk(gathered, catalog.stacks[want.name], catalog.targets[want.target]) for want in job.wants]
    planned = plan.each_once(every)
    return dataclasses.replace(empty, libraries=planned, needed=[each.entry for each in planned], sdks=every)


def _for_library(job: BuildJob, empty: Plan, gathered: libraries.Inputs) -> Plan:
    [want] = job.wants
    planned = plan.library(gathered, want.name, gathered.catalog.targets[want.target])
    return dataclasses.replace(empty, libraries=planned, needed=[each.entry for each in planned])


def _sort_out(
    task: Task, job: BuildJob, every: list[plan.PlannedDistribution], origins: dict[str, Provenance]
) -> tuple[list[plan.PlannedDistribution], bool]:
    """The distributions that must be built, and whether one of the others has got a new version or commit."""
    due, changed = [], False
    with contextlib.nullcontext() if task.check_mode or not every else distribution.lock(job.output_dir):
        for each in every:
            path = distribution.files_of(job.output_dir, each).manifest
            manifest = distribution.existing(job.output_dir, each)
            records = projects.read_records(path)
            if not manifest or not records.keys() >= set(each.supervised):
                due.append(each)
                continue
            built.check_lookups(task, each.libraries, records)
            if not task.check_mode:
                changed |= built.choose(task, path, manifest, origins[each.name])
    return due, changed


def _tell_of_left_out(task: Task, distributions: list[plan.PlannedDistribution]) -> None:
    left_out = {each.stack: app.left_out for each in distributions for app in each.libraries if app.left_out}
    for stack, names in left_out.items():
        task.show(f"{stack}: left out, as ignored by git or made by a tool: {some_of(names, 10)}")


def _require_checked_models(task: Task, job: BuildJob, catalog: Catalog) -> None:
    """A model may be for the boards that the run leaves out, or for the stacks that the model names."""
    models = job.variables.models
    for name in model_stacks.unchecked([catalog.stacks[want.name] for want in job.wants], models):
        if job.is_for_every_board and not models[name].stacks:
            raise CrossfleetError(
                f"crossfleet_models.{name} would be neither shipped nor checked, since no stack of this run can "
                "run it. Give the boards, or their app, a stack that can. If it is for other runs, name their "
                "stacks in the model's `stacks`. See docs/models.md."
            )
        task.warn(f"The model {name} is not checked: no stack of this run can run it. See docs/models.md.")


def _settings(job: BuildJob, builder: Builder) -> BuildSettings:
    variables = job.variables
    return BuildSettings(
        output_dir=job.output_dir,
        jobs=variables.jobs or builder.jobs,
        fetcher=Fetcher(builder.cache, variables.debian_mirror, variables.debian_snapshot),
        offline_dir=variables.offline_dir,
        sharing=Sharing(variables.shared_store, variables.shared_store_public_keys, variables.shared_store_signing_key),
        shares_own=variables.shared_store_own,
        farm_port=variables.farm_port,
        keep_builds=variables.keep_builds,
    )


def _choices(requests: list[PackageRequest], locked: locking.LockedByLibrary) -> dict[str, list[LockedPackage]]:
    found = {each.wanted.choice_file: locked.get((each.library, each.target)) for each in requests}
    return {name: packages.locked_packages for name, packages in found.items() if packages}


def _provenance(planned: plan.PlannedDistribution, job: BuildJob) -> Provenance:
    app = job.variables.apps.get(planned.stack)
    return provenance.of_app(planned.stack, app, job.output_dir) if app else Provenance(planned.version)
