"""An app's build for the playbook `dev`, in a folder that lasts. Nothing of it enters the store.

A whole build is that of `site`. After an edit, only the build system's compile step runs again, and each binary that
it has linked takes the place of its earlier copy in the release.
"""

from __future__ import annotations

import contextlib
import dataclasses
import fcntl
import filecmp
import os
import re
import shutil
from pathlib import Path
from typing import ContextManager, Iterable, Iterator, Mapping

from .. import trees
from ..errors import CrossfleetError
from ..files import locked
from . import environment, library, preambles
from .directory import BuildDirectory
from .farm import Compilers
from .planned import Library
from .readers import Readers
from .release import elf
from .release.gather import Gathered
from .sandbox.folders import Folders
from .sandbox.shell import Shell
from .steps import project
from .systems.base import BuildSystem
from .systems.table import SYSTEMS

_ENDING = "+dev"  # no user's name has a plus
# A Python app ships these beside its scripts, though they are read when it is built.
_DECIDES_A_BUILD = re.compile(r"requirements|constraints|^MANIFEST\.in$|^setup\.cfg$|^py.*\.toml$|\.(lock|pyx|pxd)$")


def lock(app: Library, cache: Path) -> ContextManager[int]:
    """Raise BlockingIOError if another run has the app's folder."""
    return locked(Path(f"{environment.work_folder(app, cache)}{_ENDING}.lock"), fcntl.LOCK_EX | fcntl.LOCK_NB)


class LastingBuild:
    def __init__(self, app: Library, cache: Path, jobs: int, held_lock: int) -> None:
        """Its own tests are left to `site`."""
        if not app.project_step:
            raise CrossfleetError(f"{app.name} is no app")
        self.step = dataclasses.replace(app.project_step, test_command="")
        self.system: BuildSystem = SYSTEMS[self.step.build.system]
        own = dataclasses.replace(app, name=app.name + _ENDING, steps=[self.step])
        log = cache / "logs" / f"{own.name}-{own.target.name}" / "build.log"
        self.directory = BuildDirectory(own, cache, Compilers(jobs), log, held_lock)
        self.folders: Folders = project.folders_of(self.directory)
        self._whole: tuple[Shell, Gathered] | None = None
        self._linked: dict[Path, Path] = {}  # where the linker writes each of the release's binaries
        self._made: dict[Path, int] = {}  # when each of the build's files was written, as of the last success
        self._readers: Readers | None = None  # None if the build system misses no edit

    @property
    def _for_the_compiler(self) -> Path:
        return self.directory.folder / "tmp/dev"

    @property
    def compiler_calls(self) -> Path:
        """The folder in which compile.sh notes each of its calls."""
        return self._for_the_compiler / "calls"

    def build(self, bundle: Path) -> list[str]:
        """Build from nothing. Return notes for the user."""
        with self._logging():
            library.clear(self.directory)
            library.unpack(self.directory, bundle, checks_digest=False)  # the next save follows
            self.compiler_calls.mkdir(parents=True)
            shell = project.prepare(self.directory, self.step.build)
            shell.variables = {**shell.variables, "CROSSFLEET_DEV_FOLDER": str(self._for_the_compiler)}
            gathered = project.build_and_gather(shell, self.step)
        # An edited file is in no cache, and looking it up would preprocess it once more.
        shell.variables = {**shell.variables, "CCACHE_DISABLE": "1"}
        self._whole, self._linked = (shell, gathered), self._find_linked(gathered)
        self._made = self._times()
        if self.system.may_miss_an_edit:
            self._readers = Readers(self.directory.supervisor, self.compiler_calls)
        return [*shell.notes, *gathered.record.notes]

    def can_take_in(self, edited: Path, is_shipped: bool) -> bool:
        """Whether an edit of this file may do without a whole build. `is_shipped` says that the release has a copy."""
        if edited.name in self.system.build_files or _DECIDES_A_BUILD.search(edited.name):
            return False
        return is_shipped or edited.suffix in self.system.code_suffixes

    def replace_copy(self, name: str, edited: Path) -> None:
        copy = self.directory.prefix / name
        mode = copy.stat().st_mode
        copy.unlink()  # it may be linked to a twin, or to a file of the store
        shutil.copyfile(edited, copy)
        copy.chmod(mode)

    def rebuild(self, edited: Mapping[str, Path]) -> list[Path] | None:
        """Take in these files, which are by their names below the sources' top. Return the binaries that are new.

        None means that only a whole build would give the right release.
        """
        copies = {(self.folders.top / name).resolve() for name in edited}
        if not self._whole or (self._readers and self._readers.has_configured_with(copies)):
            return None
        shell, gathered = self._whole
        for name, path in edited.items():
            shutil.copyfile(path, self.folders.top / name)
        if not (edited and self.system.code_suffixes):
            return []
        with self._logging():
            if not self._compile_again(shell, copies):
                return None
            times = self._times()
            new = {path for path, time in times.items() if self._made.get(path) != time}
            relinked = {path: built for path, built in self._linked.items() if built in new}
            has_code = any(Path(name).suffix in self.system.code_suffixes for name in edited)
            if (has_code and not relinked) or self._has_other_shipped_files(new, edited):
                return None
            if not all(gathered.replace(path, built) for path, built in relinked.items()):
                return None
        self._made = times
        return list(relinked)

    def prepare_for_more_edits(self, names: Iterable[str]) -> None:
        """Make the next compile of these files quicker. They are named as for `rebuild`."""
        if self._whole and self.system.code_suffixes:
            edited = {(self.folders.top / name).resolve() for name in names}
            with self._logging():
                preambles.precompile(self._whole[0], self.compiler_calls, self._for_the_compiler / "preambles", edited)

    def _compile_again(self, shell: Shell, copies: set[Path]) -> bool:
        """Return whether that has taken the edits in."""
        if self._readers:
            self._readers.note_edits(copies)
        self.system.rebuild(shell, project.with_inputs_in_place(self.step.build, self.folders))
        return not self._readers or self._readers.have_all_run_again()

    def _find_linked(self, gathered: Gathered) -> dict[Path, Path]:
        """A binary's build ID outlasts installing and stripping. Go links straight into the prefix."""
        made: dict[str, list[Path]] = {}
        for path in self.folders.made() if self.system.code_suffixes else []:
            if elf.is_for(self.directory.library.target, path):
                made.setdefault(elf.read(path).build_id, []).append(path)
        linked = {}
        for path, facts in gathered.binaries.items():
            if same := made.get(facts.build_id or "none"):
                linked[path] = min(same, key=lambda each: (each.name != path.name, len(each.parts)))
            elif self.system.installs_all_programs and path.parent.name == "libexec":
                linked[path] = self.folders.staged_prefix / "bin" / path.name
        return linked

    def _times(self) -> dict[Path, int]:
        paths = [*self.folders.made(), *filter(Path.exists, self._linked.values())]
        return {path: path.stat().st_mtime_ns for path in paths}

    def _has_other_shipped_files(self, new: set[Path], edited: Mapping[str, Path]) -> bool:
        """As when a program of the build writes data, or libtool links a program again as it installs it."""
        own = {*self._linked.values(), *(self.folders.top / name for name in edited)}
        names = {path.name for path in new - own if not self._is_copy_of_a_binary(path)}
        return any(path.name in names for path in trees.listing(self.directory.prefix).values())

    def _is_copy_of_a_binary(self, path: Path) -> bool:
        """Cargo keeps each program in several places."""
        namesakes = (built for built in self._linked.values() if built.name == path.name)
        return any(filecmp.cmp(path, built, shallow=False) for built in namesakes)

    @contextlib.contextmanager
    def _logging(self) -> Iterator[None]:
        """A build's commands write to this process's own output, as they do in a detached build."""
        self.directory.log.parent.mkdir(parents=True, exist_ok=True)
        self.directory.log.write_bytes(b"")
        saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
        try:
            with self.directory.log.open("a", buffering=1) as log, contextlib.redirect_stdout(log):
                for descriptor in saved:
                    os.dup2(log.fileno(), descriptor)
                yield
        finally:
            for descriptor, earlier in saved.items():
                os.dup2(earlier, descriptor)
                os.close(earlier)
