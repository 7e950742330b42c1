"""Run the models on one board. What goes wrong is noted, not failed: the ranking reports it."""

from __future__ import annotations

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction, SessionArguments
from ..plugin_utils.building import built_in
from ..plugin_utils.fleet.benchmark import Benchmark
from ..plugin_utils.fleet.errors import BoardError
from ..plugin_utils.output.topics import BOARD_WANTS
from ..plugin_utils.output.trials import TRIALS, BoardTrials


class ActionModule(FleetAction[SessionArguments]):
    ARGUMENTS = SessionArguments

    def work(self, args: SessionArguments) -> TaskResult:
        profile = self.own_profile()
        found = BoardTrials(profile.name, emulated=profile.emulated)
        stacks = self.record.get(BOARD_WANTS, self.host).stacks
        if self.check_mode:
            return {"skipped": True, "msg": f"Would run the models on {', '.join(stacks) or 'nothing'}."}
        try:
            probe = profile.probe()
            found.kind = f"{probe.kind or 'An unknown board'}, {profile.target}"
            if not stacks:
                raise BoardError(f"No runtime for the target {profile.target} takes these models.")
            log = self.record.path("log", self.host)
            benchmark = Benchmark(self.board(), probe, found, log, args.check_timeout, self._tell_of_host)
            supports = [built_in.catalog().stacks[stack].models for stack in stacks]
            alone = [backend for support in supports if support for backend in support.single_threaded]
            benchmark.run([profile.latest(args.output_dir, stack) for stack in stacks], alone, args.lock_wait)
        except CrossfleetError as error:
            found.faults.append(str(error))
        self.record.put(TRIALS, self.host, found)
        return {}
