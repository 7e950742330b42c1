"""All that the controller can ask of a builder. The module `_builder` carries one request there, and its reply back."""

from __future__ import annotations

import abc
import os
import shutil
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Dict, Generic, List, Optional, TypeVar

from .. import languages, security_updates
from ..errors import CrossfleetError
from ..files import read_json
from ..origins.debian_libraries import DebianLibraries, LockedPackage
from ..origins.fetcher import Fetcher
from ..plain import from_plain
from ..signatures import read_keys
from ..toolchain import setup
from ..toolchain.target import Target, ToolchainFacts
from . import assembly, board_tools, downloads, facts, farm, housekeeping, imitation, logs, record
from .jobs import BackgroundJob, JobResult, wait_for_any
from .planned import Library
from .python import resolver
from .python.resolution import Resolution
from .sandbox import rust_and_go
from .shared_store import KEY_VARIABLES, SharedStore
from .store import Store

Reply = TypeVar("Reply")


@dataclass(frozen=True)
class RequestContext:
    check_mode: bool
    warn: Callable[[str], None]


class Request(abc.ABC, Generic[Reply]):
    """An implementation is a dataclass. Its reply is read by the return annotation of `answer`."""

    @abc.abstractmethod
    def answer(self, call: RequestContext) -> Reply:
        """Runs on the builder."""


@dataclass(frozen=True)
class Describe(Request[facts.Builder]):
    cache_dir: str = ""
    packages: List[str] = field(default_factory=list)
    targets: List[Target] = field(default_factory=list)

    def answer(self, call: RequestContext) -> facts.Builder:
        return facts.describe(_absolute(self.cache_dir), self.packages, self.targets)


@dataclass(frozen=True)
class ExamineBuilder(Request[facts.BuilderHealth]):
    cache: Path

    def answer(self, call: RequestContext) -> facts.BuilderHealth:
        return facts.condition(self.cache)


@dataclass(frozen=True)
class TryImitating(Request[Optional[imitation.Obstacle]]):
    cache: Path
    targets: List[Target]

    def answer(self, call: RequestContext) -> Optional[imitation.Obstacle]:
        return imitation.obstacle(self.cache, self.targets)


@dataclass(frozen=True)
class ChoosePackages(Request[List[LockedPackage]]):
    wanted: DebianLibraries
    fetcher: Fetcher
    offline_dir: str = ""

    def answer(self, call: RequestContext) -> List[LockedPackage]:
        if self.offline_dir:
            return self.wanted.choose_offline(_absolute(self.offline_dir))
        return self.wanted.choose(self.fetcher.network, self.fetcher.folder)


@dataclass(frozen=True)
class ResolvePython(Request[Resolution]):
    question: resolver.Question
    bundle: Path  # of the project
    fetcher: Fetcher

    def answer(self, call: RequestContext) -> Resolution:
        return resolver.resolve(self.question, self.bundle, self.fetcher)


@dataclass(frozen=True)
class ReadResolution(Request[Resolution]):
    offline_dir: str
    name: str

    def answer(self, call: RequestContext) -> Resolution:
        path = _absolute(self.offline_dir) / self.name
        if not path.exists():
            raise CrossfleetError(
                f"the offline folder {path.parent} lacks its requirements. Run the gather playbook with this inventory "
                "on a machine with a network, and copy its folder again"
            )
        return from_plain(Resolution, read_json(path))


@dataclass(frozen=True)
class FindToolchain(Request[str]):
    """The reply is the version of the builder's own Rust or Go, or nothing if it has none for the target."""

    language: str
    target: Target
    channel: str = ""

    def answer(self, call: RequestContext) -> str:
        triple = rust_and_go.rust_triple(self.target)
        found = (
            languages.builders_go() if self.language == languages.GO else languages.builders_rust(triple, self.channel)
        )
        return found.version if found else ""


@dataclass(frozen=True)
class FindUpdates(Request[security_updates.Updates]):
    packages: List[security_updates.DebianPackage]
    fetcher: Fetcher
    max_age_seconds: float

    def answer(self, call: RequestContext) -> security_updates.Updates:
        network = self.fetcher.network
        return security_updates.find(network.apt_state, network.debian_mirror, self.packages, self.max_age_seconds)


@dataclass(frozen=True)
class SetUpTarget(Request[setup.SetupResult]):
    plan: setup.SetupPlan
    only_look: bool = False

    def answer(self, call: RequestContext) -> setup.SetupResult:
        return setup.dry_run(self.plan) if call.check_mode or self.only_look else setup.apply(self.plan)


@dataclass(frozen=True)
class TryTarget(Request[None]):
    """Sets a target up even in check mode, since its plan is for a scratch folder."""

    plan: setup.SetupPlan

    def answer(self, call: RequestContext) -> None:
        setup.apply(self.plan)


@dataclass(frozen=True)
class Sharing:
    location: str = ""
    public_keys: List[str] = field(default_factory=list)
    signing_key: str = ""

    def open(self, store: Store, call: RequestContext) -> SharedStore:
        return SharedStore(
            self.location, store, call.warn, read_keys(KEY_VARIABLES, self.public_keys, self.signing_key)
        )


@dataclass(frozen=True)
class FindMissing(Request[List[str]]):
    """Takes what it can from the shared store. The reply has the entries that must be built."""

    libraries: List[Library]
    cache: Path
    sharing: Sharing

    def answer(self, call: RequestContext) -> List[str]:
        store = Store(self.cache)
        shared = self.sharing.open(store, call)
        if call.check_mode:
            return [each.entry for each in self.libraries if not (store.has(each.entry) or shared.offers(each.entry))]
        missing = [each for each in self.libraries if not downloads.has_intact_entry(store, each.entry, call.warn)]
        downloads.check_disk_space(self.cache, missing)
        for each in missing:
            shared.pull(each.entry)
        return [each.entry for each in self.libraries if not store.has(each.entry)]


@dataclass(frozen=True)
class FetchSources(Request[Dict[str, List[Path]]]):
    libraries: List[Library]
    fetcher: Fetcher
    offline_dir: str = ""

    def answer(self, call: RequestContext) -> Dict[str, List[Path]]:
        if self.offline_dir:
            return downloads.find_offline(self.libraries, _absolute(self.offline_dir))
        return downloads.fetch(self.libraries, self.fetcher)


@dataclass(frozen=True)
class Progress:
    log: Path
    text: str = ""  # while it runs
    share: float = 0  # of the work that is done, roughly
    result: Optional[JobResult] = None  # once it has ended
    excerpt: str = ""  # of the log, if it failed
    lookups: record.Lookups = field(default_factory=record.Lookups)  # of a user's build, if it failed


@dataclass(frozen=True)
class Start:
    library: Library
    bundle: Path
    downloads: List[Path]


@dataclass(frozen=True)
class BuildLibraries(Request[List[Progress]]):
    """Starts builds, detached, since a module cannot stream. It replies when one of those watched has ended."""

    starts: List[Start]
    watched: List[str]  # by their entries
    cache: Path
    compilers: farm.Compilers
    wait_seconds: int

    def answer(self, call: RequestContext) -> List[Progress]:
        for start in self.starts:
            self._start(start)
        jobs = [self._job(entry) for entry in self.watched]
        return [_progress(job, result) for job, result in zip(jobs, wait_for_any(jobs, self.wait_seconds))]

    def _job(self, entry: str) -> BackgroundJob:
        return BackgroundJob(self.cache / "logs" / entry)

    def _start(self, start: Start) -> None:
        from . import library  # slow to load, and a run with no change builds nothing

        # Ansible removes its own copy when the task ends, and the job may outlive that.
        job = self._job(start.library.entry)
        bundle = job.folder / f"bundle-{uuid.uuid4().hex}"
        job.folder.mkdir(parents=True, exist_ok=True)
        shutil.move(str(start.bundle), bundle)
        if not job.start(
            lambda: library.build(start.library, self.cache, self.compilers, bundle, start.downloads, job.log)
        ):
            bundle.unlink()


def _progress(job: BackgroundJob, result: Optional[JobResult]) -> Progress:
    if result is None:
        text = logs.progress(job.log)
        return Progress(job.log, text, logs.fraction_done(text))
    if not result.error:
        return Progress(job.log, result=result)
    return Progress(job.log, result=result, excerpt=logs.first_error(job.log), lookups=record.read(job.folder).lookups)


@dataclass(frozen=True)
class ReadRecords(Request[Dict[str, record.ProjectRecord]]):
    entries: List[str]
    cache: Path

    def answer(self, call: RequestContext) -> Dict[str, record.ProjectRecord]:
        return {entry: record.read(Store(self.cache).use(entry)) for entry in self.entries}


@dataclass(frozen=True)
class Pack(Request[None]):
    layouts: Dict[str, assembly.Layout]  # by the archive's path
    cache: Path

    def answer(self, call: RequestContext) -> None:
        for archive, layout in self.layouts.items():
            assembly.assemble(Store(self.cache), layout, Path(archive))


@dataclass(frozen=True)
class PackBoardTools(Request[None]):
    tools: List[str]
    architecture: str
    fetcher: Fetcher
    archive: Path

    def answer(self, call: RequestContext) -> None:
        board_tools.pack(self.tools, self.architecture, self.fetcher, self.archive)


@dataclass(frozen=True)
class PushToSharedStore(Request[List[str]]):
    """The reply has the entries that were put in the shared store."""

    entries: List[str]
    just_built: List[str]
    cache: Path
    sharing: Sharing

    def answer(self, call: RequestContext) -> List[str]:
        store = Store(self.cache)
        shared = self.sharing.open(store, call)
        here = [entry for entry in self.entries if store.has(entry)]
        # What was just built is either not there or damaged there.
        due = [entry for entry in here if entry in self.just_built or shared.lacks(entry)]
        return [entry for entry in due if shared.push(entry)]


@dataclass(frozen=True)
class Pruned:
    entries: List[str]
    table: List[str]


@dataclass(frozen=True)
class PruneStore(Request[Pruned]):
    cache_dir: str
    max_days: Optional[float]
    max_size: Optional[int]

    def answer(self, call: RequestContext) -> Pruned:
        cache = _absolute(self.cache_dir)
        usages = housekeeping.entries(cache)
        doomed = housekeeping.past_limits(usages, self.max_days, self.max_size)
        if doomed and not call.check_mode:
            housekeeping.prune(cache, doomed)
        return Pruned(doomed, housekeeping.table(cache, usages, doomed, call.check_mode))


@dataclass(frozen=True)
class StartWorker(Request[Optional[farm.Worker]]):
    """A worker that cannot serve is left out, with a warning."""

    name: str
    port: int
    targets: List[Target]
    toolchains: Dict[str, ToolchainFacts]  # the first builder's

    def answer(self, call: RequestContext) -> Optional[farm.Worker]:
        here = facts.describe(Path(), [], self.targets)
        try:
            farm.check_compilers(here.toolchains, self.toolchains)
            return farm.start(self.name, self.port, self.targets, here.jobs)
        except (CrossfleetError, OSError) as error:
            call.warn(f"The worker {self.name} is left out of the farm: {error}")
            return None


@dataclass(frozen=True)
class StopWorker(Request[str]):
    worker: farm.Worker

    def answer(self, call: RequestContext) -> str:
        return farm.stop(self.worker)


def _absolute(typed: str) -> Path:
    return Path(os.path.expandvars(typed)).expanduser().resolve()
