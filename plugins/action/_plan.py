"""Gather the plan's inputs from the controller's files and from the builder, make the plan, and record it."""

from __future__ import annotations

import contextlib
import dataclasses
from pathlib import Path

from ..module_utils.builder.facts import Builder
from ..module_utils.builder.requests import Describe, Sharing
from ..module_utils.builder.store import Store
from ..module_utils.errors import CrossfleetError, some_of
from ..module_utils.origins.debian_libraries import LockedPackage, LockedPackages
from ..module_utils.origins.fetcher import Fetcher
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.locking import LockingAction
from ..plugin_utils.building import (
    inputs,
    libraries,
    model_stacks,
    plan,
    provenance,
)
from ..plugin_utils.building.arguments import Job, JobArguments
from ..plugin_utils.building.catalog import Catalog
from ..plugin_utils.building.package_locks import PackageRequest
from ..plugin_utils.building.packaging import distribution, projects
from ..plugin_utils.building.progress import MISSING, PLAN, WANTS, WORKERS, Goal, Missing, Plan, Settings, Want
from ..plugin_utils.output.builds import Provenance
from ..plugin_utils.output.topics import BOARD_WANTS, WHOLE_RUN, WOULD_BUILD
from ..plugin_utils.schema.base import parse
from ..plugin_utils.schema.variables import BuildVariables, CacheDir


class ActionModule(LockingAction[JobArguments]):
    ARGUMENTS = JobArguments

    def work(self, args: JobArguments) -> TaskResult:
        job = args.job
        variables = self._variables(job)
        wants = self.record.get(WANTS, self.host)
        catalog = inputs.catalog(job.goal, wants, variables, job.output_dir, self.files_of_ansible())
        if job.goal == Goal.DISTRIBUTIONS:
            self._require_checked_models(job, catalog, wants, variables)
        used = list(catalog.targets.values())
        builder = self.ask(Describe(variables.cache_dir, [], used))
        parse(CacheDir, str(builder.cache), "crossfleet_cache_dir")  # again, now that its links are resolved
        gathered = inputs.gather(job.goal, wants, variables, catalog, builder)

        empty = Plan(_settings(job, variables, builder), builder, used, [], [], [], [])
        changed = False
        if job.goal == Goal.DISTRIBUTIONS:
            requests = inputs.packages(wants, catalog, builder)
            locked_packages, relocked = self.lock(requests, variables, empty.settings)
            gathered = dataclasses.replace(gathered, locked=locked_packages)
            every = [plan.distribution(gathered, catalog.stacks[w.name], catalog.targets[w.target]) for w in wants]
            origins = {each.stack: _provenance(each, variables, job) for each in every}
            self._tell_of_left_out(every)
            due, recorded = self._sort_out(every, origins, job.output_dir)
            made = _for_distributions(
                dataclasses.replace(
                    empty, provenance=origins, pins=self._pins(job), choices=_choices(requests, locked_packages)
                ),
                every,
                due,
            )
            changed = recorded or relocked
        else:
            made = _PLANNERS[job.goal](empty, gathered, wants)
        self.record.put(PLAN, self.host, made)
        self.record.put(MISSING, self.host, Missing([], {}))
        self.record.put(WORKERS, self.host, [])
        if self.check_mode:
            self.record.put(WOULD_BUILD, WHOLE_RUN, [each.name for each in made.distributions])
        prefix = Store(builder.cache).path(made.needed[-1]) / "files" if job.library else ""
        shares = variables.shared_store_writable
        return {"changed": changed, "has_work": bool(made.needed), "shares": shares, "prefix": str(prefix)}

    def _sort_out(
        self, every: list[plan.Distribution], origins: dict[str, Provenance], output_dir: Path
    ) -> tuple[list[plan.Distribution], bool]:
        """Those that must be built, and whether one of the others has got a new version or commit."""
        due, changed = [], False
        with contextlib.nullcontext() if self.check_mode or not every else distribution.lock(output_dir):
            for each in every:
                path = distribution.paths(output_dir, each)[0]
                manifest = distribution.existing(output_dir, each)
                records = projects.read_records(path)
                if not manifest or not records.keys() >= set(each.supervised):
                    due.append(each)
                    continue
                self.check_lookups(each.libraries, records)
                if not self.check_mode:
                    changed |= self.choose_build(path, manifest, origins[each.stack])
        return due, changed

    def _tell_of_left_out(self, every: list[plan.Distribution]) -> None:
        for stack, names in {
            each.stack: app.left_out for each in every for app in each.libraries if app.left_out
        }.items():
            self.show(f"{stack}: left out, as ignored by git or made by a tool: {some_of(names, 10)}")

    def _pins(self, job: Job) -> list[str]:
        return sorted({name for board in job.boards for name in self.record.get(BOARD_WANTS, board).pins.values()})

    def _variables(self, job: Job) -> BuildVariables:
        variables = self.build_variables(job.builder, job.variables)
        if not (job.library and job.library.given_options):
            return variables
        own = variables.options.get(job.library.name, {}) | job.library.given_options
        return variables.model_copy(update={"options": variables.options | {job.library.name: own}})

    def _require_checked_models(self, job: Job, catalog: Catalog, wants: list[Want], variables: BuildVariables) -> None:
        """A model may be for the boards that the run leaves out, or for the stacks that the model names."""
        has_every_board = set(job.boards) >= set(self.group("boards"))
        for name in model_stacks.unchecked([catalog.stacks[want.name] for want in wants], variables.models):
            if has_every_board and not variables.models[name].stacks:
                raise CrossfleetError(
                    f"crossfleet_models.{name} would be neither shipped nor checked, since no stack of this run can "
                    "run it. Give the boards, or their app, a stack that can. If it is for other runs, name their "
                    "stacks in the model's `stacks`. See docs/models.md."
                )
            self.warn(f"The model {name} is not checked: no stack of this run can run it. See docs/models.md.")


def _settings(job: Job, variables: BuildVariables, builder: Builder) -> Settings:
    return Settings(
        output_dir=job.output_dir,
        jobs=variables.jobs or builder.jobs,
        fetcher=Fetcher(builder.cache, variables.debian_mirror, variables.debian_snapshot),
        offline_dir=variables.offline_dir,
        sharing=Sharing(variables.shared_store, variables.shared_store_public_keys, variables.shared_store_signing_key),
        shares_own=variables.shared_store_own,
        farm_port=variables.farm_port,
        keep_builds=variables.keep_builds,
    )


def _choices(
    requests: list[PackageRequest], locked: dict[tuple[str, str], LockedPackages]
) -> dict[str, list[LockedPackage]]:
    found = {each.wanted.choice_file: locked.get((each.library, each.target)) for each in requests}
    return {name: packages.locked_packages for name, packages in found.items() if packages}


def _provenance(planned: plan.Distribution, variables: BuildVariables, job: Job) -> Provenance:
    app = variables.apps.get(planned.stack)
    return provenance.of_app(planned.stack, app, job.output_dir) if app else Provenance(planned.version)


def _for_distributions(empty: Plan, every: list[plan.Distribution], due: list[plan.Distribution]) -> Plan:
    needed = [library.entry for library in plan.each_once(due)]
    return dataclasses.replace(empty, libraries=plan.each_once(every), needed=needed, distributions=due)


def _for_sdks(empty: Plan, gathered: libraries.Inputs, wants: list[Want]) -> Plan:
    catalog = gathered.catalog
    every = [plan.sdk(gathered, catalog.stacks[want.name], catalog.targets[want.target]) for want in wants]
    planned = plan.each_once(every)
    return dataclasses.replace(empty, libraries=planned, needed=[each.entry for each in planned], sdks=every)


def _for_library(empty: Plan, gathered: libraries.Inputs, wants: list[Want]) -> Plan:
    [want] = wants
    planned = list(libraries.plan(gathered, [want.name], gathered.catalog.targets[want.target]).values())
    return dataclasses.replace(empty, libraries=planned, needed=[each.entry for each in planned])


_PLANNERS = {Goal.SDKS: _for_sdks, Goal.LIBRARY: _for_library}
