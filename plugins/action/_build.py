"""Build each missing library on the builder, in order, and show how far it is."""

from __future__ import annotations

import dataclasses
import tempfile
import time
from pathlib import Path

from ..module_utils.builder.farm import Compilers
from ..module_utils.builder.jobs import JobResult
from ..module_utils.builder.planned import Library, ProjectStep, Whereabouts
from ..module_utils.builder.requests import BuildLibrary, Progress
from ..module_utils.errors import CrossfleetError
from ..plugin_utils.actions.base import TaskResult
from ..plugin_utils.actions.building import BuildAction, NoArguments
from ..plugin_utils.diagnosis.rules import diagnose
from ..plugin_utils.planning import bundles
from ..plugin_utils.planning.builds import Bundle
from ..plugin_utils.planning.progress import MISSING, WORKERS
from ..plugin_utils.run import saved

POLL_SECONDS = 20
_PLAIN_CROSS_BUILD = (
    "This was a plain cross build. More projects build in what looks like the board, which needs the app's "
    "imitate_board, and a builder that allows user namespaces. See docs/apps.md."
)


class ActionModule(BuildAction[NoArguments]):
    ARGUMENTS = NoArguments

    def work(self, args: NoArguments) -> TaskResult:
        plan = self.plan
        missing = self.record.get(MISSING, self.host)
        compilers = Compilers(plan.settings.jobs, self.record.get(WORKERS, self.host))
        for each in plan.with_entries(missing.entries):
            downloads = missing.downloads.get(each.entry, [])
            watch = BuildLibrary(each.library, plan.builder.cache, compilers, downloads, POLL_SECONDS)
            result = self._build(watch, each.bundle)
            saved.save_timing(plan.settings.output_dir, f"build {each.library.title}", result.seconds)
            self.show(f"  {each.library.title}: built in {_clock(result.seconds)}")
        return {"changed": True}

    def _build(self, watch: BuildLibrary, bundle: Bundle) -> JobResult:
        title = watch.library.title
        began = time.monotonic()
        progress = self.ask(dataclasses.replace(watch, bundle=self._send(bundle, watch.library.whereabouts)))
        while not progress.result:
            self.show(f"  {title}: {progress.text}, {_clock(time.monotonic() - began)}")
            progress = self.ask(watch)
        if progress.result.error:
            headline = f"The build of {title} stopped: {progress.result.error}"
            raise CrossfleetError(_explain(headline, progress, watch.library))
        return progress.result

    def _send(self, bundle: Bundle, whereabouts: Whereabouts) -> Path:
        with tempfile.TemporaryDirectory() as scratch:
            return self.send(bundles.pack(bundle, whereabouts, Path(scratch)), "bundle")


def _explain(headline: str, progress: Progress, library: Library) -> str:
    advice = [f"{found.cause} {found.remedy}" for found in diagnose(progress.excerpt)[:1]]
    if any(isinstance(step, ProjectStep) and step.is_plain_cross_build for step in library.steps):
        advice.append(_PLAIN_CROSS_BUILD)
    lines = [headline, progress.excerpt, *advice, f"The full log is {progress.log} on the builder."]
    return "\n".join(filter(None, lines))


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
