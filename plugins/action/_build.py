"""Build the missing libraries on the builder, each once it has all that it needs, and show how far they are."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ..module_utils.builder.farm import Compilers
from ..module_utils.builder.requests import BuildLibraries, Progress, Start
from ..module_utils.builder.systems.table import SYSTEMS
from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import NoArguments, TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building import bundles, outside_files, schedule
from ..plugin_utils.building.libraries import PlannedLibrary
from ..plugin_utils.building.progress import MISSING, WORKERS
from ..plugin_utils.diagnosis.rules import diagnose
from ..plugin_utils.output import console, saved

POLL_SECONDS, LIVE_POLL_SECONDS = 30, 1
_PLAIN_CROSS_BUILD = "This was a plain cross build. More projects build with imitate_board. See docs/projects.md."


class ActionModule(BuildAction[NoArguments]):
    ARGUMENTS = NoArguments

    def work(self, args: NoArguments) -> TaskResult:
        plan = self.plan
        missing = self.record.get(MISSING, self.host)
        workers = [each.reached for each in self.record.get(WORKERS, self.host) if not each.is_left_out]
        compilers = Compilers(plan.settings.jobs, workers)
        waiting = plan.with_entries(missing.entries)
        running: list[PlannedLibrary] = []
        seconds = LIVE_POLL_SECONDS if console.is_live else POLL_SECONDS
        while waiting or running:
            due = schedule.ready(waiting, running, plan.settings.jobs)
            waiting = [each for each in waiting if each not in due]
            running += due
            for each in due:
                self.progress(each.library.title, "starting", 0)
            starts = [Start(each.library, self._send(each), missing.downloads.get(each.entry, [])) for each in due]
            watched = [each.entry for each in running]
            replies = self.ask(BuildLibraries(starts, watched, plan.builder.cache, compilers, seconds))
            answers = list(zip(running, replies, strict=True))
            for each, progress in [answer for answer in answers if answer[1].result] or answers:
                self._tell(each, progress, plan.settings.output_dir)
            running = [each for each, progress in answers if not progress.result]
        return {"changed": True}

    def _tell(self, planned: PlannedLibrary, progress: Progress, output_dir: Path) -> None:
        title, result = planned.library.title, progress.result
        if not result:
            self.milestone(title, progress.text, progress.share)
        elif result.error:
            self.progress(title, "failed", 1, is_trouble=True)
            raise CrossfleetError(_explain(f"The build of {title} stopped: {result.error}", progress, planned))
        else:
            saved.save_timing(output_dir, f"build {title}", result.seconds)
            self.milestone(title, f"built in {_clock(result.seconds)}", 1)

    def _send(self, planned: PlannedLibrary) -> Path:
        with tempfile.TemporaryDirectory() as scratch:
            return self.send(bundles.pack(planned.bundle, planned.library, Path(scratch)), planned.entry)


def _explain(headline: str, progress: Progress, planned: PlannedLibrary) -> str:
    diagnosis = [f"{found.cause} {found.remedy}" for found in diagnose(progress.excerpt)[:1]]
    advice = outside_files.advice(planned, progress.lookups, diagnosis)
    if any(SYSTEMS[step.system].can_imitate_board and not step.imitates_board for step in planned.library.system_steps):
        advice.append(_PLAIN_CROSS_BUILD)
    lines = [headline, progress.excerpt, *advice, f"The full log is {progress.log} on the builder."]
    return "\n".join(filter(None, lines))


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
