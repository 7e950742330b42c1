"""From the probes, settle the boards that need no work, and put the rest in waves."""

from __future__ import annotations

import uuid
from pathlib import Path

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.fleet.deploy import assess, forecast
from ..plugin_utils.fleet.distribution import Distribution
from ..plugin_utils.fleet.profile import Profile
from ..plugin_utils.fleet.rollout import TURN, Gate, Turn, plan_shares, plan_waves, read_policy
from ..plugin_utils.fleet.session import recording
from ..plugin_utils.manifest import manifest_path
from ..plugin_utils.output import holds, saved
from ..plugin_utils.output.history import all_histories, standings
from ..plugin_utils.output.results import Status
from ..plugin_utils.output.topics import WHOLE_RUN, WOULD_BUILD, WOULD_START, ChosenBuild
from ..plugin_utils.report.text import some
from ..plugin_utils.schema.variables import RolloutVariables


class Arguments(RolloutVariables):
    output_dir: Path
    boards: list[str]  # within the limit
    known: list[str]  # all, in the inventory's order


class ActionModule(FleetAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        within = set(args.boards)
        names = [name for name in args.known if name in within]
        policy = read_policy(args, len(names), args.known)
        profiles = {name: self.profile(name) for name in names}
        if self.check_mode:
            waves = plan_waves(self._forecast(profiles, args), set(), policy)[1]
            for number, wave in enumerate(waves if len(waves) > 1 else [], 1):
                self.tell(f"Wave {number}", ", ".join(wave))
        if self.check_mode or saved.problems(args.output_dir):
            return {"boards": [], "wave_sizes": [1]}

        due, settled = self._assess(profiles, args)
        self._hold(due, profiles, args.output_dir)
        self._warn_of_failed_builds(due, args.output_dir)
        canaries, waves = plan_waves(list(due), settled, policy)
        shares = plan_shares(self.record, [[profiles[name] for name in wave] for wave in waves])
        gate = Gate(self.record.path("failures", uuid.uuid4().hex), policy.max_failures)
        for name, distributions in due.items():
            releases = [each.release for each in distributions]
            self.record.put(TURN, name, Turn(gate, releases, name in canaries, shares.get(name), args.rollback_on_halt))
        return {"boards": [name for wave in waves for name in wave], "wave_sizes": [len(w) for w in waves] or [1]}

    def _assess(self, profiles: dict[str, Profile], args: Arguments) -> tuple[dict[str, list[Distribution]], set[str]]:
        due, settled = {}, set()
        for name, profile in profiles.items():
            result = profile.new_result()
            with recording(result):
                if distributions := assess(profile, args.output_dir, result):
                    due[name] = distributions
                    result.status = Status.NOT_REACHED
                else:
                    settled.add(name)
                    self.note_unrun_hooks(args.output_dir, profile, result)
            self.save(args.output_dir, result)
        return due, settled

    def _hold(self, due: dict[str, list[Distribution]], profiles: dict[str, Profile], output_dir: Path) -> None:
        """So that later waves get the same builds, whatever another run builds or prunes meanwhile."""
        every = [(each, profiles[name]) for name, distributions in due.items() for each in distributions]
        for stack, target, release in {(each.stack, profile.target, each.release) for each, profile in every}:
            holds.hold(manifest_path(output_dir, stack, target), release)
        latest = {(each.stack, profile.target): each for each, profile in every if each.stack not in profile.pins}
        for (stack, target), each in latest.items():
            holds.choose(self.record, stack, target, ChosenBuild(each.release, each.version))

    def _warn_of_failed_builds(self, due: dict[str, list[Distribution]], output_dir: Path) -> None:
        fared = standings(all_histories(output_dir) if due else [])
        for each in {each.release: each for own in due.values() for each in own}.values():
            if failed := fared[each.release].failed:
                self.warn(
                    f"{each.stack} {each.version or each.release} has failed before, on {some(failed)}, and is tried "
                    "again. The playbook releases lists the builds that passed, and crossfleet_release ships one."
                )

    def _forecast(self, profiles: dict[str, Profile], args: Arguments) -> list[str]:
        """Say what each board would get, and return those with work to do. A dry run has no report to fail it."""
        would_build = self.record.find(WOULD_BUILD, WHOLE_RUN) or []
        due, unpassed = [], []
        for name, profile in profiles.items():
            result = profile.new_result()
            stacks = ", ".join(profile.stacks)
            with recording(result):
                if self.record.find(WOULD_START, name):
                    result.reason = f"Would be started, and get {stacks}."
                elif profile.probe() and any(f"{s}-{profile.target}" in would_build for s in profile.stacks):
                    result.reason = f"Would get {stacks}, once built."
                elif distributions := assess(profile, args.output_dir, result):
                    result.reason = forecast(profile, distributions)
            if result.status != Status.PASSED:
                self.tell(name, f"Would not pass ({result.status}). {result.reason}", "red")
                unpassed.append(name)
                continue
            self.tell(name, result.reason or "Up to date.")
            if result.reason:
                due.append(name)
        if unpassed:
            raise CrossfleetError(f"{len(unpassed)} of {len(profiles)} boards would not pass, for the reasons above.")
        return due
