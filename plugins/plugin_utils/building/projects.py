"""Looking at an app's project on the controller: its build system, and what of it the build takes."""

from __future__ import annotations

import codecs
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.builder.planned import ProjectInputs
from ...module_utils.builder.systems import table
from ...module_utils.builder.systems.base import BuildSystem
from ...module_utils.builder.systems.data import DataSystem
from ...module_utils.builder.systems.ready_made import ReadyMadeSystem
from ...module_utils.errors import CrossfleetError
from ...module_utils.languages import PYTHON
from ..schema.apps import App
from . import checkouts, project_inputs, python_projects, rust_and_go_projects
from .builds import Bundle, Languages
from .project_inputs import from_project


@dataclass(frozen=True)
class Project:
    app: App
    system: BuildSystem
    bundle: Bundle
    inputs: ProjectInputs
    left_out: list[str]  # as ignored by git or made by a tool
    languages: Languages


def read(name: str, app: App, output_dir: Path, lock_file: Path, of_ansible: Collection[Path] = ()) -> Project:
    """`of_ansible` has the run's inventories, and its files of passwords."""
    folder = checkouts.folder_of(name, app, output_dir)
    try:
        system = _build_system(app, folder)
        _check_keys(app, system)
        skip = (output_dir, lock_file, *_excluded(app, folder))
        bundle = Bundle(source=folder, files=_files(app, folder), skip=skip, is_checkout=not app.path)
        bundle, found = project_inputs.with_inputs(
            bundle, folder, app.inputs, follows_links=not system.ships_its_folder
        )
        if app.build == ReadyMadeSystem.name and _is_only_data(app, found.entries):
            system = table.SYSTEMS[DataSystem.name]
        _check_inputs(bundle, folder, system)
        inputs = project_inputs.describe(bundle, found, of_ansible, with_times=system.goes_by_file_times)
        left_out = project_inputs.left_out(bundle, found)
        languages = _languages(app, system, found.entries, inputs.project, left_out)
    except CrossfleetError as error:
        raise CrossfleetError(f"crossfleet_apps.{name}: {error}") from None
    return Project(app, system, bundle, inputs, left_out, languages)


def _is_only_data(app: App, entries: Mapping[str, Path]) -> bool:
    """A file that looks like a program which cannot run is a fault to tell of, and not data."""
    if DataSystem().refusal(_set_keys(app)):
        return False
    own = [path for name, path in entries.items() if name.startswith("source/") and path.is_file()]
    return not any(map(_may_be_a_program, own))


def _may_be_a_program(path: Path) -> bool:
    with path.open("rb") as stream:
        start = stream.read(8).removeprefix(codecs.BOM_UTF8)
    return start.startswith((b"#!", b"\x7fELF")) or path.suffix.lower() in (".sh", ".py", ".exe")


def _set_keys(app: App) -> list[str]:
    return [key for key, value in app if value]


def _languages(
    app: App, system: BuildSystem, entries: Mapping[str, Path], project: str, left_out: list[str]
) -> Languages:
    own = {name: path for name, path in entries.items() if name.startswith("source/") and path.is_file()}
    files = {name.removeprefix("source/"): path for name, path in own.items()}
    from_the_project = {os.path.relpath(name, project): path for name, path in files.items()}
    rust_and_go_projects.require_embedded_files(from_the_project, left_out)
    python = None
    if system.language == PYTHON:
        python = python_projects.read(app, from_the_project)
    builds_with_others = not python or python.wish.is_package
    rust = rust_and_go_projects.read_rust(app, system, files, project) if builds_with_others else None
    at_its_top = [other for other in table.SYSTEMS.values() if other.language and other is not system]
    others = [
        it.name for it in at_its_top if any(os.path.normpath(f"{project}/{each}") in files for each in it.build_files)
    ]
    return Languages(python, rust, rust_and_go_projects.read_go(system, files, project), [] if app.build else others)


def find_system(name: str, app: App, output_dir: Path) -> BuildSystem | None:
    """An app's build system, or None if its project has no build file or is not cloned yet."""
    return table.SYSTEMS[app.build] if app.build else table.find(checkouts.folder_of(name, app, output_dir))


def imitates_board(name: str, app: App, output_dir: Path) -> bool:
    system = find_system(name, app, output_dir)
    return bool(app.imitate_board) and (system.can_imitate_board if system else not app.path)


def builder_packages(name: str, app: App, output_dir: Path) -> list[str]:
    """The Debian packages that an app's build needs."""
    system = find_system(name, app, output_dir)
    emulator = ["qemu-user"] if imitates_board(name, app, output_dir) or app.packages else []
    for_certificates = ["openssl"] if app.packages or (system and system.language == PYTHON) else []
    return ["patchelf", *(system.builder_packages if system else []), *emulator, *for_certificates]


def _build_system(app: App, folder: Path) -> BuildSystem:
    if not folder.is_dir():
        raise CrossfleetError(f"{folder} is no folder. Set path to the folder that holds the project.")
    systems = [table.SYSTEMS[app.build]] if app.build else list(table.SYSTEMS.values())
    for system in systems:
        if system.is_in(folder) or (app.build and not system.needs_build_file):
            return system
    names = [name for system in systems for name in system.build_files]
    below = [path.parent for name in names for path in folder.glob(f"*/{name}")]
    remedy = "Name a folder that has one or, for ready programs, scripts or data, set build: none, or build: python."
    if below and app.path:
        remedy = f"There is one in {below[0]}; set path to that."
    raise CrossfleetError(
        f"{checkouts.shown_url(app) or folder} has no build file: none of {', '.join(names)}. {remedy}"
    )


def _check_keys(app: App, system: BuildSystem) -> None:
    if refusal := system.refusal(_set_keys(app)):
        raise CrossfleetError(refusal)
    if (app.board_python or app.python_indexes) and system.language != PYTHON:
        raise CrossfleetError(
            f"board_python and python_indexes are for Python, and it is built with {system.name}. Set build: python."
        )
    for check in app.checks:
        if check.test_command not in ("", *system.test_commands):
            own = f", or {system.test_commands[0]}," if system.test_commands else ""
            raise CrossfleetError(
                f"its check {check.test_command} is for another build system than its own, which is {system.name}. "
                f"Give a command{own} in its place."
            )
    if len(commands := {check.test_command for check in app.checks} - {""}) > 1:
        raise CrossfleetError(f"it has the checks {' and '.join(sorted(commands))}, and can have one of those.")


def _check_inputs(bundle: Bundle, folder: Path, system: BuildSystem) -> None:
    for path in bundle.inputs:
        if path in bundle.skip:
            raise CrossfleetError(f"{path} is in its inputs, and is excluded too. Remove it from one of the two.")
        if system.ships_its_folder and not path.is_relative_to(folder):
            raise CrossfleetError(f"with build: {system.name}, nothing reads {path}. To ship it, move it to files.")


def _files(app: App, folder: Path) -> tuple[Path, ...]:
    paths: dict[str, Path] = {}
    for typed in app.files:
        path = from_project(folder, typed)
        if not os.path.lexists(path):
            raise CrossfleetError(f"there is no file or folder {path}. A relative path in files starts at the project.")
        if paths.setdefault(path.name, path) != path:
            raise CrossfleetError(f"two of its files are named {path.name}. Name a folder that holds them instead.")
    return tuple(paths.values())


def _excluded(app: App, folder: Path) -> list[Path]:
    paths = []
    for typed in app.exclude:
        path = from_project(folder, typed)
        if path == folder or set(typed) & set("*?"):
            raise CrossfleetError(
                f"{typed!r} cannot stand in exclude. Give a file's or a folder's path, with no * or ?."
            )
        paths.append(Path(os.path.realpath(path.parent), path.name))
    return paths
