"""An app's build folder, kept from one build to the next, so that only what an edit touches is compiled.

A clean build must give the same release, and the supervisor's logs show when it would. The build must have run
nothing but compilers and linkers, and written only in its build folder. All that differs must be the text of C or C++
files that the compiler alone has read. In every other case the build starts from nothing, and ccache has the rest.
"""

from __future__ import annotations

import dataclasses
import os
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Dict

from ... import trees
from ...commands import capture
from ...files import read_json, value_sha256, write_json
from ...plain import from_plain, to_plain
from ...unity.grouping import HEADERS, SOURCES
from .. import ninja_deps, record
from ..planned import UNKEYED, ProjectStep
from ..supervisor import COMPILERS, Access, AccessKind, Making, Supervisor
from . import view
from .folders import Folders

FORMAT = 5
# The supervisor keeps a log for each phase of a build.
CONFIGURE, COMPILE, FINISH, TEST = "configure", "compile", "finish", "test"
_NOT_BUILT = (UNKEYED, "files")
_LINK_RULE = re.compile(r"_LINKER(_|$)|^(CMAKE_SYMLINK_\w+|SHSYM)$")
_PLAIN_RULE = re.compile(rf"{_LINK_RULE.pattern}|_(COMPILER|PCH)(_|$)|^(VERIFY_GLOBS|RERUN_CMAKE|phony)$")
_COMMAND_BESIDE_A_LINK = re.compile(r"(?m)^ +(PRE_LINK|POST_BUILD) = (?!:$)")
_ONLY_LOGS = re.compile(r"install_manifest.*|meson-logs|Testing")


@dataclass(frozen=True)
class KeptState:
    setting: str  # a hash of all the build's inputs but `code` and `repositories`
    code: Dict[str, str]  # the hash of each C or C++ file
    repositories: Dict[str, str]  # which count only if the build has looked at one
    sizes: str = ""  # a hash of those of the kept files, of which a power cut may empty some


class KeptBuild:
    def __init__(self, folders: Folders) -> None:
        """The project must have been put in place, and not yet built."""
        self._folders = folders
        self._saved = folders.work.with_name(f"{folders.work.name}.kept")
        self._last_logs = Supervisor(folders.directory.supervisor.program, self._saved)
        files = trees.listing(folders.top, lambda path: path.name == ".git" or path == folders.build.parent)
        code = {name: trees.digest({"": path}) for name, path in files.items() if _is_code(path)}
        others = {name: path for name, path in files.items() if name not in code}
        self._state = KeptState(_setting(folders, others), code, folders.inputs.repositories)
        self._can_be_kept = False

    def restore(self) -> bool:
        """Put the last build's folder in place of the new one, if it serves. Nothing stays saved."""
        supervisor = self._folders.directory.supervisor
        last = self._last_state()
        edited = self._edited(last) if last else None
        if edited is not None and (objects := self._objects_to_redo(edited)) is not None:
            names = ", ".join(self._folders.users_name(path) for path in sorted(edited))
            print(f"The last build's folder is taken up again. Edited: {names or 'nothing'}", flush=True)
            (self._saved / "state.json").unlink()
            for path in objects:
                path.unlink(missing_ok=True)
            (self._saved / "build").replace(self._folders.build)
            for phase in (CONFIGURE, COMPILE):
                (self._saved / supervisor.log(phase).name).replace(supervisor.log(phase))
            self._can_be_kept = True
        shutil.rmtree(self._saved, ignore_errors=True)
        return self._can_be_kept

    def note_configured(self) -> None:
        """What the configure step installs would be lacking next time."""
        roots = [root for root in (view.installed(self._folders), self._folders.stage) if root.exists()]
        self._can_be_kept = all(path.is_dir() for root in roots for path in trees.listing(root).values())

    def save(self) -> None:
        """Keep the build folder for the next build.

        That is done after a failure too, since the next edit is likely to mend it.
        """
        folders, supervisor = self._folders, self._folders.directory.supervisor
        # Ninja is not told all that a project's own commands read and write.
        rules = _rules_by_output(folders) if self._can_be_kept else None
        if rules is None or not all(map(_PLAIN_RULE.search, rules.values())) or not _stays_in_its_folder(folders):
            return
        made = {folders.build / output for output in rules}
        linked = {folders.build / output for output, rule in rules.items() if _LINK_RULE.search(rule)}
        if _holds_a_built_file(supervisor.makings(COMPILE), made, objects=made - linked):
            return
        for path in linked:  # Ninja need not know all that a link reads, so each runs again
            path.unlink(missing_ok=True)
        self._saved.mkdir()
        folders.build.rename(self._saved / "build")
        for phase in (CONFIGURE, COMPILE):
            records = supervisor.records(phase)
            (self._saved / supervisor.log(phase).name).write_bytes(b"".join(each + b"\0" for each in records))
        write_json(self._saved / "state.json", to_plain(dataclasses.replace(self._state, sizes=self._sizes())))

    def _sizes(self) -> str:
        kept = trees.listing(self._saved, lambda path: path == self._saved / "state.json")
        return value_sha256({name: path.lstat().st_size for name, path in kept.items() if not path.is_dir()})

    def _last_state(self) -> KeptState | None:
        try:
            return from_plain(KeptState, read_json(self._saved / "state.json"))
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def _edited(self, last: KeptState) -> set[Path] | None:
        """The C and C++ files that differ from the last build's. None if anything else does."""
        now = self._state
        if last.setting != now.setting or last.code.keys() != now.code.keys() or last.sizes != self._sizes():
            return None
        if last.repositories != now.repositories and any(_is_gits(each) for each in self._last_logs.accesses("*")):
            return None
        return {self._folders.top / name for name, digest in now.code.items() if last.code[name] != digest}

    def _objects_to_redo(self, edited: set[Path]) -> set[Path] | None:
        """The objects that were compiled from edited files.

        None if an edited file has reached the build in another way too.
        """
        if any(path in edited for _, path in self._last_logs.reads(CONFIGURE)):
            return None
        readers = {(program, path) for program, path in self._last_logs.reads(COMPILE) if path in edited}
        if any(program not in COMPILERS for program, _ in readers):
            return None
        by_file = self._last_logs.sources_by_file(COMPILE)
        if any(str(path) not in by_file for _, path in readers):
            return None
        sources = {source for path in edited for source in by_file.get(str(path), ())}
        objects = _objects_by_source(self._saved / "build", self._folders)
        return {each for source in sources for each in objects[source]} if sources <= objects.keys() else None


def _is_code(path: Path) -> bool:
    return path.suffix in SOURCES + HEADERS and path.is_file() and not path.is_symlink()


def _holds_a_built_file(makings: set[Making], made: set[Path], objects: set[Path]) -> bool:
    """Whether an object does, as by .incbin. The assembler's last output may be a listing."""
    readers = (each for each in makings if Path(each.input) in made)
    return any(each.program == "as" or Path(each.output) in objects for each in readers)


def _is_gits(access: Access) -> bool:
    return access.exists and ".git" in access.path.parts and access.use != AccessKind.LOOK


def _objects_by_source(saved: Path, folders: Folders) -> dict[str, list[Path]]:
    """Ninja notes an object's source first. Its list of headers may be wrong, and is not used."""
    objects: dict[str, list[Path]] = defaultdict(list)
    for name, files in ninja_deps.files_by_object(saved, folders.directory.environment).items():
        for source in files[:1]:
            objects[os.path.realpath(folders.build / source)].append(saved / name)
    return objects


def _setting(folders: Folders, other_files: dict[str, Path]) -> str:
    directory = folders.directory
    steps = [_without_git(step) if isinstance(step, ProjectStep) else step for step in directory.library.steps]
    same = dataclasses.replace(directory.library, entry="", bundle_digest="", version="", steps=steps)
    bundle = trees.listing(directory.bundle, lambda path: path.parent == directory.bundle and path.name in _NOT_BUILT)
    return value_sha256([FORMAT, to_plain(same), trees.digest(bundle), trees.digest(other_files), _tools(folders)])


def _without_git(step: ProjectStep) -> ProjectStep:
    """The step without the state of its repositories. Where they lie still counts."""
    places = dict.fromkeys(step.inputs.repositories, "")
    return dataclasses.replace(step, inputs=dataclasses.replace(step.inputs, repositories=places))


def _tools(folders: Folders) -> list[object]:
    """A build folder belongs to the CMake or Meson that made it."""
    found = [shutil.which(name, path=folders.directory.environment["PATH"]) for name in ("cmake", "meson", "ninja")]
    return [[path, os.stat(path).st_ctime_ns] for path in found if path]


def _rules_by_output(folders: Folders) -> dict[str, str] | None:
    """What Ninja has run. None if a link has a command of the project's own beside it."""
    log = folders.build / ".ninja_log"
    if not log.exists() or _COMMAND_BESIDE_A_LINK.search((folders.build / "build.ninja").read_text(errors="replace")):
        return None
    listed = capture(["ninja", "-C", folders.build, "-t", "targets", "all"], env=folders.directory.environment)
    pairs = (line.rpartition(": ") for line in listed.splitlines())
    rules = {output: rule for output, _, rule in pairs}
    outputs = [line.split("\t")[3] for line in log.read_text(errors="replace").splitlines()[1:]]
    return {output: rules.get(output, "") for output in outputs}


def _stays_in_its_folder(folders: Folders) -> bool:
    """Whether the build folder holds all that configuring and compiling have done, and nothing that came later."""
    supervisor = folders.directory.supervisor
    compiling = supervisor.accesses(COMPILE)
    written = _written(supervisor.accesses(CONFIGURE) | compiling)
    if any(folders.build not in (path, *path.parents) for path in written):
        return False
    later = [path for path in _written(supervisor.accesses(FINISH)) if folders.build in path.parents]
    if not all(_ONLY_LOGS.fullmatch(path.relative_to(folders.build).parts[0]) for path in later):
        return False
    # An edit may end the search for a file outside the inputs, and the log would still have it.
    inputs = tuple(f"{folders.users_name(path)}/" for path in folders.other_inputs)
    missed = record.lookups(compiling, folders.users_name).missed
    return not any(name.startswith(("..", "/", "~")) and not name.startswith(inputs) for name in missed)


def _written(accesses: set[Access]) -> set[Path]:
    """Making a folder that exists changes nothing."""
    return {each.path for each in accesses if each.use == AccessKind.WRITE and not (each.exists and each.path.is_dir())}
