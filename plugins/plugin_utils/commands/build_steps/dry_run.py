"""Planning a job with no effect, to find all that would stop its build before the first compiler runs."""

from __future__ import annotations

import dataclasses
import tempfile
from pathlib import Path

from ....module_utils.errors import CrossfleetError
from ...building.progress import Want
from ...schema.apps import App
from ..task import SilentDisplay, Task
from . import builder, libraries, planning
from .job import BuildJob


def faults(task: Task, job: BuildJob, choices: list[tuple[Want, ...]]) -> list[str]:
    """The task must be in check mode. Each choice has one stack, with each target that it may be built for."""
    silent = dataclasses.replace(task, display=SilentDisplay())
    with tempfile.TemporaryDirectory() as scratch:
        job = _writing_to(job, Path(scratch).resolve())
        found, plannable = [], []
        for choice in choices:
            want, fault = _first_plannable(silent, job, choice)
            if fault:
                found.append(fault)
            else:
                plannable.append(want)
        # Only the whole job shows a model that no stack can run. With a stack left out, that would mislead.
        if plannable and not found and job.is_for_every_board and job.variables.models:
            found.append(_fault(silent, dataclasses.replace(job, wants=plannable)))
    return [fault for fault in dict.fromkeys(found) if fault]


def _first_plannable(task: Task, job: BuildJob, choice: tuple[Want, ...]) -> tuple[Want, str]:
    """The first want that can be planned by itself. If none can, the first of all, and its fault."""
    found = []
    for want in choice:
        found.append(_fault(task, dataclasses.replace(job, wants=[want], is_for_every_board=False)))
        if not found[-1]:
            return want, ""
    return choice[0], found[0]


def _fault(task: Task, job: BuildJob) -> str:
    try:
        builder.fetch_checkouts(task, job)
        plan, _has_noted = planning.make_plan(task, job)
        missing = libraries.find_missing(task, plan)
        if job.variables.offline_dir:  # which is only looked into
            libraries.fetch_sources(task, plan, missing)
        builder.try_own_flags(task, job)
    except (CrossfleetError, OSError) as error:
        return str(error)
    return ""


def _writing_to(job: BuildJob, scratch: Path) -> BuildJob:
    """The job with a scratch folder for the checkouts and the models' answers, which planning writes."""
    apps = {name: _without(app, job.output_dir) for name, app in job.variables.apps.items()}
    return dataclasses.replace(job, output_dir=scratch, variables=job.variables.model_copy(update={"apps": apps}))


def _without(app: App, output_dir: Path) -> App:
    """A real plan leaves the output folder out of a project that holds it, and so this one must."""
    if app.path and app.path in output_dir.parents:
        return app.model_copy(update={"exclude": [*app.exclude, str(output_dir)]})
    return app
