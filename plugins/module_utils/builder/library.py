"""The one way to build a library: unpack, patch, run the recipe's steps, publish."""

from __future__ import annotations

import contextlib
import dataclasses
import shutil
from pathlib import Path
from typing import Iterator

from .. import archives, trees
from ..errors import CrossfleetError
from ..files import locked
from ..toolchain.own import OwnToolchain
from . import ccache, environment, logs, record, slots, supervisor
from .directory import BuildDirectory, StepFailed
from .farm import Compilers
from .planned import UNKEYED, Library, PackagesStep, PythonStep, ToolsStep
from .sandbox import identity
from .steps import kinds, project
from .store import Store, seal


def build(library: Library, cache: Path, compilers: Compilers, bundle: Path, downloads: list[Path], log: Path) -> None:
    """Build from nothing each time. What an earlier or interrupted build compiled comes from ccache."""
    store = Store(cache)
    folder = environment.work_folder(library, cache)
    with locked(folder.with_suffix(".lock")) as lock, store.in_use():
        if store.has(library.entry):
            bundle.unlink()
            return
        if library.own_toolchain:  # which the workers lack
            compilers = Compilers(compilers.local_jobs)
        directory = BuildDirectory(library, cache, compilers, log, lock, downloads)
        clear(directory)
        _run_steps(directory, bundle)
        if (directory.build / ".ninja_log").exists():
            shutil.copyfile(directory.build / ".ninja_log", log.with_name("ninja_log"))
        shutil.rmtree(folder)


def clear(directory: BuildDirectory) -> None:
    """Remove what the last build has left, and write the scripts that every build needs."""
    shutil.rmtree(directory.folder, ignore_errors=True)
    (directory.cache / "distcc").mkdir(exist_ok=True)
    slots.prepare(directory.cache)
    ccache.prepare(directory.cache)
    for name in ("ccache", record.NAME):
        directory.log.with_name(name).unlink(missing_ok=True)


def unpack(directory: BuildDirectory, bundle: Path, checks_digest: bool = True) -> None:
    _unpack_bundle(directory, bundle)
    if checks_digest:
        _require_planned_files(directory)
    _unpack_source(directory)
    _make_folders(directory)
    _patch(directory)


def _run_steps(directory: BuildDirectory, bundle: Path) -> None:
    steps = directory.library.steps
    total = len(steps) + 2

    def announce(number: int, title: str) -> None:
        print(f"{logs.STEP_MARK}{number} of {total}: {title}", flush=True)

    _check_toolchain(directory)
    announce(1, "unpack")
    unpack(directory, bundle)
    with _recording(directory) if directory.library.is_supervised else contextlib.nullcontext():
        for number, step in enumerate(steps, 2):
            announce(number, kinds.title(step))
            kinds.run(step, directory)
        if directory.library.is_supervised:
            identity.record_if_asked(directory)
    announce(total, "publish")
    _check_toolchain(directory)
    _publish(directory)


@contextlib.contextmanager
def _recording(directory: BuildDirectory) -> Iterator[None]:
    """Add what a user's build looked for to its entry's record. A copy beside the log serves if the build fails."""
    try:
        with supervisor.clearing_temporary_files(directory.supervisor):
            yield
    finally:
        so_far = record.read(directory.entry)
        found = record.lookups(directory.supervisor.accesses(), project.folders_of(directory).users_name)
        whole = dataclasses.replace(so_far, lookups=dataclasses.replace(found, named=so_far.lookups.named))
        whole.write(directory.entry)
        whole.write(directory.log.parent)


def _unpack_bundle(directory: BuildDirectory, bundle: Path) -> None:
    library = directory.library
    directory.bundle.mkdir(parents=True)
    archives.unpack(bundle, directory.bundle, f"The local source of {library.name}", check_links=False)
    bundle.unlink()


def _require_planned_files(directory: BuildDirectory) -> None:
    library = directory.library
    keyed = trees.listing(directory.bundle, lambda path: path == directory.bundle / UNKEYED)
    if trees.digest(keyed) != library.bundle_digest:
        raise CrossfleetError(f"the local files of {library.name} changed during the run. Run again")


def _unpack_source(directory: BuildDirectory) -> None:
    library = directory.library
    if any(isinstance(step, (PackagesStep, ToolsStep, PythonStep)) for step in library.steps):  # which unpacks them
        directory.source.mkdir()
        return
    if (directory.bundle / "source").is_dir():
        (directory.bundle / "source").rename(directory.source)
        return
    unpacked = directory.folder / "unpacked"
    unpacked.mkdir()
    for archive in directory.downloads or directory.bundle.glob("source"):
        archives.unpack(archive, unpacked, f"The source of {library.name}", library.exclude)
    tops = list(unpacked.iterdir())
    has_one_top = len(tops) == 1 and tops[0].is_dir() and tops[0].name != "usr"
    (tops[0] if has_one_top else unpacked).rename(directory.source)


def _make_folders(directory: BuildDirectory) -> None:
    for folder in (directory.build, directory.prefix, directory.deps, directory.folder / "tmp"):
        folder.mkdir(parents=True)
    for needed, entry in directory.library.needs.items():
        (directory.deps / needed).symlink_to(Store(directory.cache).use(entry) / "files")


def _patch(directory: BuildDirectory) -> None:
    for patch in sorted(directory.bundle.glob("patches/*")):
        try:
            directory.run(["patch", "--strip=1", "--batch", "--forward", "--no-backup-if-mismatch", f"--input={patch}"])
        except StepFailed:
            name = patch.name.partition("-")[2]
            raise StepFailed(
                f"the patch {name} does not apply. Make it against this version, for `patch -p1`"
            ) from None


def _check_toolchain(directory: BuildDirectory) -> None:
    library = directory.library
    if library.own_toolchain and OwnToolchain(library.target, directory.cache).facts() != library.own_toolchain:
        raise CrossfleetError(f"another run has changed the target {library.target.name}. Run again")


def _publish(directory: BuildDirectory) -> None:
    library = directory.library
    for pattern in library.license_files:
        for path in directory.source.glob(pattern):
            copy = directory.entry / "licenses" / path.relative_to(directory.source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    seal(directory.entry, library.entry, {"name": library.name, "version": library.version})
    Store(directory.cache).publish(directory.entry, library.entry)
