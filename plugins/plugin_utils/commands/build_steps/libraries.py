"""Building the libraries that no store has, each once it has all that it needs, and sharing them."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ....module_utils.builder.farm import Compilers
from ....module_utils.builder.imitation import Obstacle
from ....module_utils.builder.requests import (
    BuildLibraries,
    FetchSources,
    FindMissing,
    Progress,
    PushToSharedStore,
    Start,
    TryImitating,
)
from ....module_utils.builder.systems.table import SYSTEMS
from ....module_utils.errors import CrossfleetError
from ...building import bundles, outside_files, schedule
from ...building.libraries import PlannedLibrary
from ...building.progress import Plan
from ...diagnosis.rules import diagnose
from ...output import console, saved
from ..farm import running_workers
from ..task import Task

POLL_SECONDS, LIVE_POLL_SECONDS = 30, 1
_WRITES_OUTSIDE = "It writes where a build cannot. Have it install to its prefix, or put $(DESTDIR) before that path."
_FROM_SOURCE = (
    "No wheel and no package of Debian's fits the version that is asked for, so it was built from source. "
    "Give the app the packages that this needs, or allow another version. See docs/python.md."
)
_PLAIN_CROSS_BUILD = "This was a plain cross build. More projects build with imitate_board. See docs/projects.md."


def find_missing(task: Task, plan: Plan) -> list[PlannedLibrary]:
    """Take what the shared store has, and return the libraries that are left to build."""
    if not plan.needed:
        return []
    needed = [each.library for each in plan.with_entries(plan.needed)]
    return plan.with_entries(task.connection.ask(FindMissing(needed, plan.builder.cache, plan.settings.sharing)))


def obstacle(task: Task, plan: Plan, missing: list[PlannedLibrary]) -> Obstacle | None:
    """What keeps the builder from imitating the boards, if one of these builds does that."""
    libraries = [each.library for each in missing]
    targets = [each.target for each in libraries if any(step.imitates_board for step in each.system_steps)]
    return task.connection.ask(TryImitating(plan.builder.cache, targets)) if targets else None


def build_missing(task: Task, plan: Plan) -> list[str]:
    """Return the entries of the libraries that were built or, in check mode, would be."""
    missing = find_missing(task, plan)
    found = obstacle(task, plan, missing)
    would_be_exempted = found and found.user_to_exempt is not None and task.check_mode
    if found and not would_be_exempted:  # no build falls back on another way
        raise CrossfleetError(found.message)
    if missing and task.check_mode:
        task.show(f"Would build: {', '.join(each.library.name for each in missing)}")
    elif missing:
        _build_in_order(task, plan, missing)
    return [each.entry for each in missing]


def share(task: Task, plan: Plan, just_built: list[str]) -> bool:
    """Put the plan's libraries in the shared store. Say whether it has got any."""
    if task.check_mode:
        return False
    withheld = [each.entry for each in plan.libraries if each.is_own and not plan.settings.shares_own]
    if withheld:
        task.show(
            f"Not shared, since they may hold your own code or models: {', '.join(withheld)}. "
            "Set crossfleet_shared_store_own to share them too."
        )
    entries = [each.entry for each in plan.libraries if each.entry not in withheld]
    return bool(task.connection.ask(PushToSharedStore(entries, just_built, plan.builder.cache, plan.settings.sharing)))


def _build_in_order(task: Task, plan: Plan, waiting: list[PlannedLibrary]) -> None:
    downloads = fetch_sources(task, plan, waiting)
    compilers = Compilers(plan.settings.jobs, running_workers(task))
    seconds = LIVE_POLL_SECONDS if console.is_live else POLL_SECONDS
    running: list[PlannedLibrary] = []
    while waiting or running:
        due = schedule.ready(waiting, running, plan.settings.jobs)
        waiting = [each for each in waiting if each not in due]
        running += due
        for each in due:
            task.progress(each.library.title, "starting", 0)
        starts = [Start(each.library, _send(task, each), downloads.get(each.entry, [])) for each in due]
        watched = [each.entry for each in running]
        replies = task.connection.ask(BuildLibraries(starts, watched, plan.builder.cache, compilers, seconds))
        answers = list(zip(running, replies, strict=True))
        ended = [(each, progress) for each, progress in answers if progress.result]
        for each, progress in ended or answers:
            _tell(task, each, progress, plan.settings.output_dir)
        running = [each for each, progress in answers if not progress.result]


def fetch_sources(task: Task, plan: Plan, missing: list[PlannedLibrary]) -> dict[str, list[Path]]:
    """The files of each entry's source, on the builder."""
    libraries = [each.library for each in missing]
    if not any(library.origins for library in libraries):
        return {}
    return task.connection.ask(FetchSources(libraries, plan.settings.fetcher, plan.settings.offline_dir))


def _send(task: Task, planned: PlannedLibrary) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        return task.connection.send(bundles.pack(planned.bundle, planned.library, Path(scratch)), planned.entry)


def _tell(task: Task, planned: PlannedLibrary, progress: Progress, output_dir: Path) -> None:
    title, result = planned.library.title, progress.result
    if not result:
        task.milestone(title, progress.text, progress.share)
    elif result.error:
        task.progress(title, "failed", 1, is_trouble=True)
        raise CrossfleetError(_explain(f"The build of {title} stopped: {result.error}", progress, planned))
    else:
        saved.save_timing(output_dir, f"build {title}", result.seconds)
        task.milestone(title, f"built in {_clock(result.seconds)}", 1)


def _explain(headline: str, progress: Progress, planned: PlannedLibrary) -> str:
    diagnosis = [f"{found.cause} {found.remedy}" for found in diagnose(progress.excerpt)[:1]]
    if planned.library.is_supervised and "Read-only file system" in progress.excerpt:
        diagnosis = [_WRITES_OUTSIDE]
    advice = outside_files.advice(planned, progress.lookups, diagnosis)
    if any(SYSTEMS[step.system].can_imitate_board and not step.imitates_board for step in planned.library.system_steps):
        advice.append(_PLAIN_CROSS_BUILD)
    advice += [
        f"It has the files of a {name} project too. To build it as that, set build: {name}."
        for name in planned.other_systems
    ]
    if any(step.system == "python" for step in planned.library.system_steps) and not planned.library.project_step:
        advice.append(_FROM_SOURCE)
    lines = [headline, progress.excerpt, *advice, f"The full log is {progress.log} on the builder."]
    return "\n".join(filter(None, lines))


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
