"""Whether a project needs Rust or Go, and the files from which those fetch its dependencies."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ...module_utils.builder.systems.base import BuildSystem
from ...module_utils.errors import CrossfleetError
from ...module_utils.languages import GO, PYTHON, RUST
from ...module_utils.origins.vendored import Crates, GoModules
from ..schema.apps import App

_BUILD_FILE = re.compile(r"(GNUm|[Mm])akefile.*|.*\.(mk|cmake)|CMakeLists\.txt|meson\.build|build\.sh")
_CALLS_RUST = re.compile(r"(?im)^[^#\n]*\b(cargo|rustc)\b")
_CALLS_GO = re.compile(r"(?m)^[^#\n]*(\bgo|GO\w*[)}])\s+(build|install)\b|^\s*GO\w*\s*[:?]?=\s*go\b")
_CARGO_FILE = re.compile(r"(.*/)?(Cargo\.(toml|lock)|\.cargo/config(\.toml)?)")
_HAS_OWN_CRATES = re.compile(r"(?m)^\s*(directory|local-registry)\s*=")
_GO_EMBEDS = re.compile(r"(?m)^\s*//go:embed (.*)")
_RUST_EMBEDS = re.compile(r"""(?:#\[folder\s*=|include_dir!\()\s*"(?:\$CARGO_MANIFEST_DIR/)?([^"]+)""")
_CHANNEL = re.compile(r"""(?m)^\s*channel\s*=\s*["']([\w.-]+)|\A\s*([\w.-]+)\s*\Z""")


@dataclass(frozen=True)
class RustProject:
    crates: Crates | None  # unless it has all that it needs
    channel: str  # that it pins


@dataclass(frozen=True)
class GoProject:
    modules: GoModules | None
    least_version: list[int]


def read_rust(app: App, system: BuildSystem, files: Mapping[str, Path], project: str) -> RustProject | None:
    """`files` has the inputs by their paths from their top, and `project` is one such path."""
    has_rust = any(name.endswith(".rs") for name in files)
    is_built_with_it = system.language in (RUST, PYTHON) or (has_rust and _calls(system, files, _CALLS_RUST))
    if not (has_rust and is_built_with_it) or (system.language == PYTHON and not _named(files, "Cargo.toml")):
        return None
    vendored = tuple(name.removesuffix(".cargo-checksum.json") for name in _named(files, ".cargo-checksum.json"))
    own = {name: path for name, path in files.items() if not name.startswith(vendored)}
    texts = {name: _text(path) if _CARGO_FILE.fullmatch(name) else "" for name, path in own.items()}
    texts = {name: text for name, text in texts.items() if text or name.endswith(".rs")}
    locks = [name for name in _nearest(_named(own, "Cargo.lock"), project, system) if "\nsource = " in texts[name]]
    has_own = any(_HAS_OWN_CRATES.search(text) for name, text in texts.items() if ".cargo/" in name)
    has_debians = any(name.startswith("librust-") for name in app.packages)
    pinning = _nearest([*_named(own, "rust-toolchain.toml"), *_named(own, "rust-toolchain")], project, system)
    channels = ["".join(found) for name in pinning for found in _CHANNEL.findall(_text(own[name]))]
    crates = Crates(texts, locks) if locks and not (has_own or has_debians) else None
    return RustProject(crates, next((each for each in channels if each != "stable"), ""))


def read_go(system: BuildSystem, files: Mapping[str, Path], project: str) -> GoProject | None:
    if not (
        system.language == GO or (any(name.endswith(".go") for name in files) and _calls(system, files, _CALLS_GO))
    ):
        return None
    own = {name: path for name, path in files.items() if {"vendor", "testdata"}.isdisjoint(Path(name).parts)}
    texts = {name: _text(own[name]) for each in ("go.mod", "go.sum", "go.work") for name in _named(own, each)}
    modules = _nearest(_named(own, "go.mod"), project, system)
    unvendored = [name for name in modules if name.replace("go.mod", "vendor/modules.txt") not in files]
    with_sums = [name for name in unvendored if texts.get(name.replace("go.mod", "go.sum"), "").strip()]
    locks = [each for name in with_sums for each in (name, name.replace("go.mod", "go.sum"))]
    versions = [found for name in modules for found in re.findall(r"(?m)^go +([\d.]+)", texts[name])]
    least = max(([int(part) for part in version.split(".")] for version in versions), default=[])
    return GoProject(GoModules(texts, locks) if locks else None, least)


def require_embedded_files(files: Mapping[str, Path], left_out: list[str]) -> None:
    """A program that embeds a folder builds well without those of its files that git ignores.

    Both have paths from the project.
    """
    patterns = []
    for name, path in files.items() if left_out else ():
        if name.endswith(".go"):
            words = [word for line in _GO_EMBEDS.findall(_text(path)) for word in line.split()]
            patterns += [Path(name).parent / word.strip('"`').removeprefix("all:") for word in words]
        elif name.endswith(".rs"):
            patterns += [Path(folder) for folder in _RUST_EMBEDS.findall(_text(path))]
    for name in left_out:
        places = [Path(name), *Path(name).parents]
        is_hidden = Path(name).name.startswith(".")
        if not is_hidden and any(fnmatch.fnmatchcase(str(place), str(each)) for place in places for each in patterns):
            raise CrossfleetError(
                f"it embeds {name}, which git ignores. Add to the app: inputs: [{name}], or else put that in exclude."
            )


def _calls(system: BuildSystem, files: Mapping[str, Path], pattern: re.Pattern[str]) -> bool:
    build_files = (path for path in files.values() if _BUILD_FILE.fullmatch(path.name))
    return system.can_imitate_board and not system.language and any(pattern.search(_text(each)) for each in build_files)


def _named(files: Mapping[str, Path], name: str) -> list[str]:
    return [each for each in files if PurePosixPath(each).name == name]


def _nearest(names: list[str], project: str, system: BuildSystem) -> list[str]:
    """Cargo and Go take the first that they find on their way up. Another build system may call them anywhere."""
    if system.language not in (RUST, GO):
        return names
    above = [name for name in names if PurePosixPath(project).is_relative_to(PurePosixPath(name).parent)]
    return sorted(above, key=len)[-1:]


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
