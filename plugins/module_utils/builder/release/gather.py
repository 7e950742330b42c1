"""From what a user's project has built and installed to the files of its release."""

from __future__ import annotations

import dataclasses
import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterable, Sequence

from ... import trees
from ...app_format import TESTS, Test
from ...errors import CrossfleetError
from ..planned import HIDDEN, INTERPRETED, PRIVATE, SYMBOLS, ProjectStep
from ..python import layout
from ..record import Lookups, ProjectRecord
from ..sandbox import rust_and_go
from ..sandbox.folders import Folders
from ..sandbox.withheld import Withheld
from ..systems.table import SYSTEMS
from . import (
    duplicates,
    elf,
    installed,
    interpreted,
    linking,
    lock_policy,
    package_data,
    programs,
    scripts,
    shipped_packages,
    state,
    tests,
)
from .libraries import Libraries
from .programs import Program
from .project_files import ProjectFiles

_SCRIPTS = ("loads.sh", "relocation.sh", "start.sh", "state.sh")


@dataclass(frozen=True)
class Gathered:
    record: ProjectRecord
    libraries: Libraries | None = None
    finish: Callable[[Sequence[Path]], None] = field(default=lambda paths: None)  # strips and relinks binaries

    @property
    def binaries(self) -> dict[Path, elf.Elf]:
        return {path: each.facts for path, each in self.libraries.binaries.items()} if self.libraries else {}

    def replace(self, path: Path, built: Path) -> bool:
        """Put a binary that was linked again in the place of its copy. It fails if more than that file would change."""
        if not self.libraries:
            return False
        binary, facts, known = self.libraries.binaries[path], elf.read(built), len(self.libraries.binaries)
        if facts.needed != binary.facts.needed:
            return False
        binary.facts = dataclasses.replace(facts, search_path=binary.facts.search_path or facts.search_path)
        path.unlink()  # it may be linked to a twin
        shutil.copy(built, path)
        self.finish([path])
        return len(self.libraries.binaries) == known


def gather(folders: Folders, step: ProjectStep, found_tests: list[Test]) -> Gathered:
    directory = folders.directory
    top = directory.prefix
    (directory.entry / SYMBOLS).mkdir(parents=True)
    system = SYSTEMS[step.build.system]
    if not system.has_programs:
        return Gathered(_gather_data(folders))
    installation = installed.lay_out(folders, step.asked_prefix, system.default_prefix(folders))
    notes = [*installation.notes, *_special_modes(top)]
    kept = state.choose(folders, installation.folders)
    program_folders = installed.for_the_compiler(top, installation)
    interpreted.list_module_folders(top)
    scripts.mend_line_ends(top)
    scripts.redirect_paths(top, folders.prefix, [path for each in kept for path in each.paths])
    chosen = programs.place(folders, step, {Path(test.command[0]) for test in found_tests})
    libraries = _take_libraries(folders, step, chosen.values())
    uninstalled = ProjectFiles(folders, libraries, chosen.values())
    if system.ships_its_folder:
        uninstalled.check_ready_made()
    if system.interpreters:
        uninstalled.check_python(top / layout.SCRIPTS)
    uninstalled.take_neighbours()
    uninstalled.take_absolute()
    notes += package_data.take(folders, libraries, step.packages)
    _drop_dangling_links(top / installed.ROOT)
    kept = state.with_unmade_var(folders, kept)
    state.move_out(folders, kept)
    notes += state.notes(folders, kept)
    static = [path for path, binary in libraries.binaries.items() if binary.facts.is_static_program]
    notes += state.notes_on_static_programs(folders, kept, static)

    carries_python = bool(system.interpreters) and not (top / layout.INTERPRETER).is_symlink()
    loaded = [] if carries_python else interpreted.find(folders, libraries)
    on_the_boards_runtime = interpreted.with_their_needs(loaded, libraries)
    helpers = [linking.build_helper(folders, linking.CRASH)]
    if kept or carries_python or (top / installed.ROOT).exists():
        helpers.append(linking.build_helper(folders, linking.PATHS, state.for_the_compiler(kept), program_folders))

    def finish(binaries: Sequence[Path]) -> None:
        linking.finish(folders, libraries, helpers, binaries, on_the_boards_runtime)
        uninstalled.take_named(binaries)

    finished: set[Path] = set()
    while new := [path for path in libraries.binaries if path not in finished]:  # a program may name a plugin
        finish(new)
        finished.update(new)
    lock_policy.require_one(folders, libraries, is_compiled_here=not system.ships_its_folder)
    notes += _take_files(folders)
    scripts.mend_line_ends(top)
    duplicates.link(top)
    interpreted.link_by_name(top, loaded)
    system.finish(folders)
    on_the_boards_runtime += interpreted.listed(top)

    _write_lists(folders, libraries, chosen.values(), on_the_boards_runtime)
    if found_tests:
        _gather_tests(folders, step, found_tests, helpers, uninstalled.withheld)
    if step.runner:
        shutil.copy(directory.deps / step.runner / "bin/crossfleet-model", top / "bin")
    notes += uninstalled.withheld.notes()
    packages = shipped_packages.find(folders, libraries, step.packages)
    lookups, dependencies = Lookups(named=sorted(uninstalled.lacking)), rust_and_go.dependencies(folders)
    record = ProjectRecord(lookups, notes, sorted(uninstalled.shipped), packages, dependencies=dependencies)
    return Gathered(record, libraries, finish)


def _gather_data(folders: Folders) -> ProjectRecord:
    notes = _take_files(folders)
    if not any(path.is_file() for path in trees.listing(folders.directory.prefix).values()):
        raise CrossfleetError("it has no file to ship. If git ignores its data, name that in the app's inputs")
    return ProjectRecord(notes=notes)


def _take_files(folders: Folders) -> list[str]:
    """Ship the app's `files`. Return notes for the user."""
    withheld, given = Withheld(folders), folders.directory.bundle / "files"
    if given.exists():
        withheld.copy_folder(given, folders.directory.prefix / "files", with_source_code=True)
    return withheld.notes("files")


def _take_libraries(folders: Folders, step: ProjectStep, chosen: Iterable[Program]) -> Libraries:
    directory = folders.directory
    for name in step.board_libraries:
        (directory.prefix / "lib" / name).unlink(missing_ok=True)
    libraries = Libraries(folders, directory.prefix, step.board_libraries)
    for program in chosen:
        if not programs.is_script(program.path):
            libraries.add(program.path.resolve(), program.built_at or program.path.resolve())
    for name in step.plugins:
        libraries.add_by_name(name)
    if step.runner:
        libraries.add_needs_of(directory.deps / step.runner / "bin/crossfleet-model")
    libraries.add_all()
    return libraries


def _gather_tests(
    folders: Folders, step: ProjectStep, found: list[Test], helpers: list[str], withheld: Withheld
) -> None:
    """The release has only their hash, so that it changes when they do."""
    top = folders.directory.entry / TESTS
    originals = tests.copy_files(folders, found, withheld)
    libraries = Libraries(folders, top, step.board_libraries)
    libraries.add_all(originals)
    linking.finish(folders, libraries, helpers, list(libraries.binaries))
    tests.write_list(folders, found)
    (folders.directory.prefix / HIDDEN / TESTS).write_text(f"{trees.digest(trees.listing(top))}\n")


def _special_modes(top: Path) -> list[str]:
    names = [name for name, path in trees.listing(top).items() if path.is_file() and path.stat().st_mode & 0o6000]
    return [f"{', '.join(names)} lose their setuid or setgid bit: a release belongs to the login."] if names else []


def _drop_dangling_links(root: Path) -> None:
    """Remove the links that we made to files which then proved to be only for building."""
    for path in trees.listing(root).values() if root.exists() else []:
        if path.is_symlink() and not path.exists() and "/lib/" in os.readlink(path):
            path.unlink()


def _write_lists(
    folders: Folders, libraries: Libraries, chosen: Iterable[Program], on_the_boards_runtime: list[Path]
) -> None:
    """Write the lists that relocation.sh, start.sh, loads.sh and the manifest are made from."""
    directory = folders.directory
    top = directory.prefix
    files = {name: path for name, path in trees.listing(top).items() if path.is_file() and not path.is_symlink()}
    built = {name: path for name, path in files.items() if not name.startswith("files/")}
    launched = [program.path for program in chosen]
    with_a_loader = {path for path, binary in libraries.binaries.items() if binary.facts.has_loader}
    linked = [path for path in launched if path.resolve() in with_a_loader]
    lists = {
        "relocated": [name for name, path in built.items() if folders.prefix.encode() in path.read_bytes()],
        "located": [name for name, path in built.items() if _finds_files_by_its_path(folders, path)],
        "linked": [_name(top, path) for path in linked],
        INTERPRETED: [_name(top, path) for path in on_the_boards_runtime],
        PRIVATE: [name for name, path in files.items() if not path.stat().st_mode & 0o044],
    }
    (top / HIDDEN).mkdir(exist_ok=True)
    for name, paths in lists.items():
        (top / HIDDEN / name).unlink(missing_ok=True)  # it may be a link to a file of the store
        (top / HIDDEN / name).write_bytes(b"".join(os.fsencode(path) + b"\0" for path in paths))
    names = [_name(top, path) for path in launched if programs.is_script(path)]
    (top / HIDDEN / "scripts").write_text("".join(f"{name}\n" for name in names))
    (top / HIDDEN / "placeholder").write_text(f"{folders.prefix} {directory.library.target.loader}\n")
    for name in _SCRIPTS:
        shutil.copyfile(directory.support / name, top / HIDDEN / name)


def _finds_files_by_its_path(folders: Folders, path: Path) -> bool:
    """Every program holds the prefix in the names of its loader and its runtime, which can be had in another way."""
    data = path.read_bytes().replace(f"{folders.prefix}/{linking.HERE}".encode(), b"")
    asks_for_its_path = data.startswith(b"\x7fELF") and re.search(rb"/proc/(self|%\w+)/exe", data)
    return folders.prefix.encode() in data or bool(asks_for_its_path)


def _name(top: Path, path: Path) -> str:
    return str(path.relative_to(top))
