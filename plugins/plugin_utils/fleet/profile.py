"""What the inventory and the probe say of a board, before its turn."""

from __future__ import annotations

import graphlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.errors import some_of
from ..manifest import Manifest
from ..output.chosen import ChosenBuild
from ..output.folder import OutputFolder
from ..output.results import BoardResult, StackResult, Status
from ..schema.services import Service
from . import choice, model_choices
from .admission import admit_home, admit_system
from .checks import CheckOptions
from .distribution import Distribution
from .errors import Failure, Refused
from .order import Hooks
from .probe import Probe
from .revisions import release_of
from .services import ServiceState, overall
from .settings import Settings, make_settings
from .state import StackState
from .system import SystemFacts, Wish, names_of

UNBUILT = "0" * 16  # stands for a revision that does not exist yet
_NEEDS_A_BOOT = "The board needs a boot for the change to"
_NOT_PROBED = Failure(Status.UNREACHABLE, "The board has not been probed.")


@dataclass(frozen=True)
class DeclaredApp:
    """An app as the inventory has it for one board."""

    settings: Settings | None = None
    version: str = ""
    access: list[str] = field(default_factory=list)  # the groups, devices, controllers and units that it needs
    path: Path | None = None  # of its project
    uses: list[str] = field(default_factory=list)  # other apps
    launchers: list[str] = field(default_factory=list)  # the paths in the release that its services run
    wishes: list[Wish] = field(default_factory=list)  # for the board's own settings
    services: dict[str, list[str]] = field(default_factory=dict)  # the launcher and the arguments of each

    def settings_beside(self, revisions: Mapping[str, str]) -> Settings | None:
        """Its settings, on a board that has these revisions."""
        return self.settings and self.settings.with_uses({app: revisions.get(app, UNBUILT) for app in self.uses})


@dataclass
class Profile:
    name: str
    stacks: list[str]
    target: str = ""
    emulated: bool = False
    checks: CheckOptions = field(default_factory=CheckOptions)
    found: Probe | Failure = _NOT_PROBED
    seconds: float = 0
    allow_volatile_home: bool = False
    upload_limit: int | None = None
    keep_releases: int = 3
    output_dir: Path = Path()  # whose builds `chosen` has
    hooks: Hooks = field(default_factory=Hooks)
    apps: dict[str, DeclaredApp] = field(default_factory=dict)  # those of its stacks that the inventory defines
    apps_fault: str = ""  # why they could not be rendered
    lacks_access: list[str] = field(default_factory=list)  # a sentence for each of those that is lacking
    pins: dict[str, str] = field(default_factory=dict)  # the name of the build that a stack is to have
    names_only_other_stacks: bool = False  # crossfleet_release names builds, and none for this board
    chosen: dict[str, ChosenBuild] = field(default_factory=dict)  # what the run has built or picked for a stack
    unbuilt: list[str] = field(default_factory=list)  # in check mode, the stacks that it would get beside `stacks`
    left_out: list[str] = field(default_factory=list)  # the stacks that the run has built, but not for this board
    secrets: list[str] = field(default_factory=list)  # which nothing that is shown or saved may hold

    def probe(self) -> Probe:
        """Raise what went wrong with the probe, if anything did."""
        if isinstance(self.found, Failure):
            raise self.found.error()
        admit_system(self.found)
        return self.found

    def require_lasting_home(self) -> None:
        """Before a change to the board."""
        if not self.allow_volatile_home:
            admit_home(self.probe())

    def distributions(self, output_dir: Path) -> list[Distribution]:
        if self.apps_fault:
            raise Refused(self.apps_fault)
        revisions = self.probe().sets.live | dict.fromkeys(self.unbuilt, UNBUILT)
        found = {}
        uses = {stack: self.apps.get(stack, DeclaredApp()).uses for stack in self.stacks}
        for stack in filter(uses.__contains__, graphlib.TopologicalSorter(uses).static_order()):
            if lacking := [app for app in uses[stack] if app not in revisions]:
                raise Refused(f"{stack} uses {lacking[0]}, which the board lacks. Add that to crossfleet_stacks.")
            wanted = self.wanted(output_dir, stack)
            self._require_launchers(wanted.manifest)
            model_choices.require_models(self.checks.model_choices, wanted.manifest)
            found[stack] = wanted.with_settings(self._settings(wanted.manifest, revisions))
            revisions[stack] = found[stack].revision
        return [found[stack] for stack in self.stacks]

    def wishes_of(self, stack: str) -> list[Wish]:
        return self.apps.get(stack, DeclaredApp()).wishes

    def settings_beside_the_live(self, stack: str) -> Settings | None:
        """Those that the inventory gives a stack, if the apps that it uses stay as they are."""
        live = self.found.sets.live if isinstance(self.found, Probe) else {}
        return self.apps.get(stack, DeclaredApp()).settings_beside(live)

    def wanted(self, output_dir: Path, stack: str) -> Distribution:
        """The build that the board is to have, without its settings."""
        if stack in self.pins:
            return choice.named(OutputFolder(output_dir).manifest(stack, self.target), stack, self.pins[stack])
        return self.latest(output_dir, stack)

    def latest(self, output_dir: Path, stack: str) -> Distribution:
        """The build that this run has chosen or, if it has not, the one in dist."""
        path = OutputFolder(output_dir).manifest(stack, self.target)
        if stack in self.left_out:
            raise Refused(
                f"This run has built {stack}, but not for this board's target, {self.target}. Build it for that too, "
                "or name an earlier build in crossfleet_release."
            )
        if stack in self.chosen:
            return choice.chosen(path, self.chosen[stack])
        return choice.latest(path, self.apps.get(stack, DeclaredApp()).version)

    @property
    def is_absent(self) -> bool:
        """Whether it is off, and may be."""
        return isinstance(self.found, Failure) and self.found.status == Status.ABSENT

    @property
    def has_program(self) -> bool:
        """Whether the board had ours stored when it was probed."""
        return isinstance(self.found, Probe) and self.found.has_program

    def stacks_with_unknown_secrets(self) -> list[str]:
        """Those for which the board has other settings than the inventory's, with secrets in them."""
        known = {settings.name for settings in map(self.settings_beside_the_live, self.apps) if settings}
        states = self.found.stacks if isinstance(self.found, Probe) else {}
        return [stack for stack, state in states.items() if not known.issuperset(state.with_secrets)]

    def is_ahead(self, state: StackState, wanted: Distribution) -> bool:
        """A build that is asked for by name may be older than the live one."""
        settings = self.settings_beside_the_live(wanted.stack)
        return wanted.stack not in self.pins and choice.is_ahead(state, wanted.with_settings(settings))

    def _require_launchers(self, manifest: Manifest) -> None:
        for launcher in self.apps.get(manifest.stack, DeclaredApp()).launchers:
            if launcher not in manifest.files:
                known = re.findall(r"(?m)^bin/(?!crossfleet-)([^/\n]+)$", "\n".join(manifest.files))
                raise Refused(
                    f"A service of {manifest.stack} runs {launcher.partition('/')[2]}, and the release has only "
                    f"{some_of(known, 20) or 'data'}. Set that service's program, or add it to the app's programs."
                )

    def _settings(self, manifest: Manifest, revisions: Mapping[str, str]) -> Settings | None:
        if manifest.stack in self.apps:
            return self.apps[manifest.stack].settings_beside(revisions)
        if manifest.has_settings:
            raise Refused(
                f"The app {manifest.stack} has settings for each board, and this play does not define it. "
                "Give the play the same crossfleet_apps as the build had."
            )
        if manifest.service is None:
            return None
        return make_settings(manifest.stack, {manifest.stack: Service(arguments=manifest.service)}, {})

    def new_result(self) -> BoardResult:
        result = BoardResult(self.name, Status.PASSED, target=self.target, emulated=self.emulated)
        result.seconds["probe"] = self.seconds
        if isinstance(self.found, Probe):
            result.model = self.found.model
            result.vitals, result.last_seen = self.found.vitals, self.found.answered
            note_states(result, self.found.stacks)
            result.notes += [_recovery_note(stack, it) for stack, it in self.found.stacks.items() if it.recovered]
            note_boots(result, self.found.system)
        return result


def note_states(result: BoardResult, states: Mapping[str, StackState]) -> None:
    for stack, state in states.items():
        entry = result.stacks.setdefault(stack, StackResult(state.live))
        entry.live, entry.previous = state.live, release_of(state.previous)
        entry.live_version = state.versions.get(state.live, "")
        entry.version = entry.version or state.versions.get(entry.release, "")
        note_services(entry, state.services)


def note_services(entry: StackResult, services: Mapping[str, ServiceState]) -> None:
    entry.service = overall(services)
    entry.services = {name: str(service.condition) for name, service in services.items()}
    entry.restarts = {name: service.restarts for name, service in services.items() if service.restarts is not None}


def note_boots(result: BoardResult, system: Mapping[str, SystemFacts]) -> None:
    subjects = [subject for facts in system.values() for subject in facts.awaiting_a_boot]
    result.needs_boot = bool(subjects)
    result.notes[:] = [note for note in result.notes if not note.startswith(_NEEDS_A_BOOT)]
    if subjects:
        result.notes.append(f"{_NEEDS_A_BOOT} {names_of(subjects)}. Run the playbook reboot.")


def _recovery_note(stack: str, state: StackState) -> str:
    outcome = f"went back to {state.live}" if state.live else "left no release live"
    return (
        f"The board restarted before {stack} {release_of(state.recovered)} was confirmed, "
        f"and so it rolled back by itself and {outcome}."
    )
