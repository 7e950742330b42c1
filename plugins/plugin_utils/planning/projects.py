"""Looking at an app's project on the controller: its build system, and what of it the build takes."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.builder.planned import Whereabouts
from ...module_utils.builder.project.folders import identity
from ...module_utils.errors import CrossfleetError
from ..schema.apps import App, BuildSystem
from . import bundles, git_replica
from .builds import Bundle

# Of a project that has several, the first counts: a Makefile is often only a front for one of the others.
_BUILD_FILES = {
    BuildSystem.CMAKE: ("CMakeLists.txt",),
    BuildSystem.BAZEL: ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"),
    BuildSystem.MESON: ("meson.build",),
    BuildSystem.AUTOTOOLS: ("configure", "configure.ac", "configure.in"),
    BuildSystem.MAKE: ("GNUmakefile", "makefile", "Makefile"),
}
# What the builder needs for each, beside the toolchain.
_PACKAGES = {
    BuildSystem.CMAKE: ["make"],
    BuildSystem.MESON: ["meson"],
    BuildSystem.AUTOTOOLS: ["make", "autoconf", "automake", "autopoint", "gettext", "libtool"],
    BuildSystem.MAKE: ["make"],
}


@dataclass(frozen=True)
class Project:
    app: App
    build_system: BuildSystem
    bundle: Bundle
    whereabouts: Whereabouts = field(default_factory=Whereabouts)
    private_files: list[str] = field(default_factory=list)  # by their names in the bundle


def checkout(name: str, output_dir: Path) -> Path:
    """Where an app from git is cloned."""
    return output_dir.resolve() / "checkouts" / name


def read(name: str, app: App, output_dir: Path, lock_file: Path) -> Project:
    folder = app.path or checkout(name, output_dir)
    try:
        system = _build_system(app, folder)
        _check_keys(app, system)
        skip = (output_dir, lock_file, *_excluded(app, folder))
        bundle = Bundle(source=folder, files=_files(app, folder), skip=skip, is_checkout=not app.path, is_project=True)
    except CrossfleetError as error:
        raise CrossfleetError(f"crossfleet_apps.{name}: {error}") from None
    is_top = git_replica.top_of(folder) == folder
    whereabouts = Whereabouts(str(folder), identity(folder), git_replica.state(folder), is_top)
    return Project(app, system, bundle, whereabouts, bundles.private_files(bundle))


def builder_packages(name: str, app: App, output_dir: Path) -> list[str]:
    """The Debian packages that its build needs. An app that is not cloned yet may need any."""
    try:
        systems = [app.build or _build_system(app, app.path or checkout(name, output_dir))]
    except CrossfleetError:
        systems = [] if app.path else list(_PACKAGES)
    tools = [package for system in systems for package in _PACKAGES.get(system, [])]
    return ["patchelf", *tools, *(["qemu-user"] if tools and app.imitate_board else [])]


def _build_system(app: App, folder: Path) -> BuildSystem:
    if app.build == BuildSystem.NONE:
        if not folder.is_dir():
            raise CrossfleetError(f"{folder} is no folder. Set path to the folder that holds the programs.")
        return app.build
    systems = [app.build] if app.build else list(_BUILD_FILES)
    for system in systems:
        if any((folder / name).is_file() for name in _BUILD_FILES[system]):
            return system
    names = [name for system in systems for name in _BUILD_FILES[system]]
    below = [path.parent for name in names for path in folder.glob(f"*/{name}")]
    remedy = "Name a folder that has one or, for ready programs and scripts, set build: none."
    if below and app.path:
        remedy = f"There is one in {below[0]}; set path to that."
    raise CrossfleetError(f"{app.git or folder} has no build file: none of {', '.join(names)}. {remedy}")


def _check_keys(app: App, system: BuildSystem) -> None:
    if system == BuildSystem.BAZEL and (app.packages or app.libraries):
        key = "packages" if app.packages else "libraries"
        raise CrossfleetError(f"{key} are not for Bazel projects. Declare them in the Bazel workspace instead.")
    if system == BuildSystem.NONE and (app.options or app.targets):
        raise CrossfleetError("with build: none, nothing takes options or targets. Remove them.")
    for check in app.checks:
        if check.tests_of not in ("", system):
            raise CrossfleetError(
                f"its check {check.name} is for a project that {check.tests_of} builds, and its build is {system}. "
                "Give a command in its place."
            )


def _from_project(folder: Path, typed: str) -> Path:
    """Links are not resolved, so that each is shipped or excluded under its own name."""
    return Path(os.path.abspath(folder / os.path.expanduser(typed)))


def _files(app: App, folder: Path) -> tuple[Path, ...]:
    paths: dict[str, Path] = {}
    for typed in app.files:
        path = _from_project(folder, typed)
        if not os.path.lexists(path):
            raise CrossfleetError(f"there is no file or folder {path}. A relative path in files starts at the project.")
        if paths.setdefault(path.name, path) != path:
            raise CrossfleetError(f"two of its files are named {path.name}. Name a folder that holds them instead.")
    return tuple(paths.values())


def _excluded(app: App, folder: Path) -> list[Path]:
    paths = []
    for typed in app.exclude:
        path = _from_project(folder, typed)
        if folder not in path.parents or set(typed) & set("*?"):
            raise CrossfleetError(f"{typed!r} cannot stand in exclude. Give a path within the project, with no * or ?.")
        paths.append(path.parent.resolve() / path.name)
    return paths
