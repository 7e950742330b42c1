"""The libraries that an app gets for Rust or Go: Debian's toolchain if the builder has none, and its dependencies.

Their names have a +, which no user's library can have.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field

from ...module_utils.builder.planned import RunStep, ToolsStep
from ...module_utils.builder.sandbox.rust_and_go import rust_triple
from ...module_utils.debian_tools import RUNTIME_PACKAGES
from ...module_utils.errors import CrossfleetError
from ...module_utils.languages import GO, RUST
from ...module_utils.origins.debian_libraries import DebianLibraries
from ...module_utils.origins.vendored import Crates, GoModules
from ...module_utils.toolchain.target import Target
from .builds import BuildDefinition, SourceDefinition
from .rust_and_go_projects import GoProject, RustProject

# Debian keeps this Rust up to date, for its browsers. Go needs no library, so the newest suite serves all builders.
_RUST_SUITE, _RUST, _RUST_LIBRARY = "bookworm", ["cargo-web", "rustc-web"], ["libstd-rust-web-dev"]
_GO_SUITE, _GO = "trixie", ["golang-1.24-go", "golang-1.24-src"]


@dataclass
class Additions:
    """What an app's build gains on one target."""

    builds: dict[str, BuildDefinition] = field(default_factory=dict)
    needs: dict[str, str] = field(default_factory=dict)  # the libraries that it sees, by the options that name them
    settings: dict[str, str] = field(default_factory=dict)

    def need(self, option: str, name: str, build: BuildDefinition) -> None:
        self.builds[name] = build
        self.needs[option] = name

    def added_to(self, build: BuildDefinition) -> BuildDefinition:
        needs = list(dict.fromkeys([*build.needs, *filter(None, self.needs.values())]))
        return dataclasses.replace(build, needs=needs, settings=build.settings | self.needs | self.settings)


def tools(section: str, wanted: DebianLibraries, *, host: bool = True) -> BuildDefinition:
    source = SourceDefinition("debian", origins=[wanted], is_own=False)
    return BuildDefinition([ToolsStep()], source=source, host=host, disk_mb=1000, lock_section=section)


def add_rust(to: Additions, app: str, project: RustProject, target: Target, builders: str, architecture: str) -> None:
    """`builders` is the version of the builder's own toolchain, if that serves. `architecture` is the builder's."""
    debians = None if builders else DebianLibraries(_RUST, _RUST_SUITE, architecture, kept=RUNTIME_PACKAGES)
    if debians and target.cpu_architecture < 7:
        raise CrossfleetError(
            f"Debian's Rust cannot build for {target.name}. Install rustup on the builder, and run there: "
            f"rustup target add {rust_triple(target)}"
        )
    if debians:
        library = DebianLibraries(_RUST_LIBRARY, _RUST_SUITE, target.architecture, with_dependencies=False)
        to.need(RUST, "debian+rust", tools("_rust", debians))
        to.need("rust_library", "debian+rust_library", tools("_rust_library", library, host=False))
    else:
        to.settings.update({RUST: "", "rust_version": builders, "rust_channel": project.channel})
    if project.crates:
        crates = dataclasses.replace(project.crates, debians_tools=debians, channel=project.channel)
        to.need("crates", f"{app}+crates", _fetched(crates))


def add_go(to: Additions, app: str, project: GoProject, builders: str, architecture: str) -> None:
    debians = None if builders else DebianLibraries(_GO, _GO_SUITE, architecture, with_dependencies=False)
    if debians:
        to.need(GO, "debian+go", tools("_go", debians))
    else:
        to.settings.update({GO: "", "go_version": builders})
    if project.modules:
        to.need("go_modules", f"{app}+modules", _fetched(dataclasses.replace(project.modules, debians_tools=debians)))


def _fetched(origin: Crates | GoModules) -> BuildDefinition:
    source = SourceDefinition("locked", origins=[origin])
    return BuildDefinition([RunStep('cp -al . "$PREFIX"')], source=source, host=True, is_own=True)
