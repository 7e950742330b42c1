"""Making a builder ready for a job: the apps' checkouts, Debian's packages, and each target's toolchain."""

from __future__ import annotations

import dataclasses
import shlex

from ....module_utils.builder.planned import SystemStep
from ....module_utils.builder.requests import Describe, SetUpTarget, TryImitating, TryTarget
from ....module_utils.errors import CrossfleetError
from ....module_utils.plain import to_plain
from ....module_utils.toolchain.target import Archive, Target
from ...building import built_in, checkouts, inputs, projects, targets, texts
from ...output.record import Topic
from ...schema.base import parse
from ...schema.variables import CacheDir
from ..settings import builder_of
from ..task import Task, TaskResult
from .job import BuildJob

# The role `builder` has examined this job, and has then made the builder ready, with the privileges that it has.
_PREPARED = Topic("prepared", bool)


def examine(task: Task, job: BuildJob) -> TaskResult:
    """Fetch the apps, and tell the role `builder` what it must do before the build."""
    _fetch_apps(task, job)
    task.record.put(_PREPARED, _key(task, job), True)
    found: TaskResult = {"targets": job.targets, "packages": _packages(job), "is_ready": True, "needs_exemption": False}
    if not job.wants:
        return found
    used = _targets(job)
    builder = task.connection.ask(Describe(job.variables.cache_dir, all_packages(job)))
    if builder.missing or any(target.is_own for target in used):  # a user's own tools are always looked at
        found["is_ready"] = False
    else:
        looks = [SetUpTarget(texts.setup_plan(target, builder), only_look=True) for target in used]
        found["is_ready"] = not any(task.connection.ask(look).changed for look in looks)
    if may_imitate_boards(job) and (obstacle := task.connection.ask(TryImitating(builder.cache, used))):
        found["needs_exemption"] = obstacle.user_to_exempt is not None
    return found


def prepare(task: Task, job: BuildJob) -> bool:
    """Make the builder ready, unless the role has just done so. Say whether that changed it."""
    if task.record.take(_PREPARED, _key(task, job)) or not job.wants:
        return False
    _fetch_apps(task, job)
    variables = job.variables
    missing = task.connection.ask(Describe(variables.cache_dir, all_packages(job))).missing
    if missing:
        _install(task, missing)
    changes = [set_up(task, target, variables.cache_dir, variables.debian_mirror) for target in _targets(job)]
    return bool(missing) or any(changes)


def set_up(task: Task, target: Target, cache_dir: str, debian_mirror: str) -> bool:
    """Write a target's toolchain files, and install and try a user's own tools. Say whether anything changed."""
    target = targets.pinned(target)
    builder = task.connection.ask(Describe(cache_dir))
    if target.is_own:
        parse(CacheDir, str(builder.cache), "crossfleet_cache_dir")
    plan = texts.setup_plan(target, builder, debian_mirror)
    outcome = task.connection.ask(SetUpTarget(plan))
    if outcome.send:
        archives = {kind: part.archive for kind, part in target.parts.items() if isinstance(part, Archive)}
        sent = {kind: task.connection.send(archives[kind], kind) for kind in outcome.send}
        outcome = task.connection.ask(SetUpTarget(dataclasses.replace(plan, sent=sent)))
    return outcome.changed


def try_own_flags(task: Task, job: BuildJob) -> None:
    """Set up in a scratch folder each target of the user's that needs no download, and so raise if it cannot link."""
    for target in _targets(job):
        if target.is_own and not target.parts:
            builder = task.connection.ask(Describe(str(task.connection.scratch("cache")), all_packages(job)))
            if not builder.missing:
                task.connection.ask(TryTarget(texts.setup_plan(target, builder)))


def compilers(used: list[Target]) -> list[str]:
    """The Debian packages of the cross compilers, for those targets that bring none."""
    return [f"g++-{target.triplet}" for target in used if not target.toolchain]


def all_packages(job: BuildJob) -> list[str]:
    """Every Debian package that the builder needs for a job."""
    return [*built_in.toolchain_packages(), *compilers(_targets(job)), *_packages(job)]


def may_imitate_boards(job: BuildJob) -> bool:
    """Whether a wanted app, or any library of the user's, is built on an imitated board."""
    builds = job.catalog.builds
    steps = [step for name in job.variables.libraries if name in builds for step in builds[name].steps]
    by_libraries = any(isinstance(step, SystemStep) and step.imitates_board for step in steps)
    return by_libraries or any(projects.imitates_board(name, app, job.output_dir) for name, app in job.apps.items())


def fetch_checkouts(task: Task, job: BuildJob) -> None:
    """Clone or update the apps that are in git. The plan needs their files, so check mode does this too."""
    with task.connection.environment():
        for name, app in job.apps.items():
            if app.git:
                checkouts.fetch(name, app, job.output_dir)


def _fetch_apps(task: Task, job: BuildJob) -> None:
    boards = task.variables.get("_crossfleet_boards") or task.variables.group("boards")
    task.variables.refuse_vaulted_options([builder_of(task), *boards[:1]])
    fetch_checkouts(task, job)


def _key(task: Task, job: BuildJob) -> list[object]:
    return [task.host, builder_of(task), to_plain(job.wants)]


def _targets(job: BuildJob) -> list[Target]:
    known = job.catalog.targets
    return [known[name] for name in job.targets]


def _packages(job: BuildJob) -> list[str]:
    """The Debian packages that the job's apps and recipes ask for."""
    of_apps = [each for name, app in job.apps.items() for each in projects.builder_packages(name, app, job.output_dir)]
    return sorted({*of_apps, *inputs.builder_packages(job.goal, job.wants, job.variables, job.catalog)})


def _install(task: Task, packages: list[str]) -> None:
    if task.check_mode:
        task.show(f"Would install: {', '.join(packages)}")
    elif task.connection.run(["id", "-u"]).output.strip() == "0":
        task.connection.install(packages)
    else:
        raise CrossfleetError(
            f"The builder lacks packages, and this task does not run as root. Run there, once: "
            f"sudo apt-get install --no-install-recommends {shlex.join(packages)}"
        )
