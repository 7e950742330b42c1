"""The libraries of a Python app on one target, from what is locked for it.

debian+python_SUITE    Python and pip, for the builder
APP_packages           Debian's packages for the board, with its Python
APP+wheel+NAME         a dependency that is built from source
APP+build+HASH         what one or more such builds need
APP+python             the release's standard library and dependencies
APP+pytest             what its tests need beside those
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from ...module_utils import debian_control
from ...module_utils.builder.planned import PythonStep, PythonUse, SystemStep
from ...module_utils.builder.python.resolution import PROJECT, Resolution
from ...module_utils.debian_tools import RUNTIME_PACKAGES
from ...module_utils.errors import CrossfleetError
from ...module_utils.files import value_sha256
from ...module_utils.languages import PYTHON
from ...module_utils.origins.debian_libraries import DebianLibraries
from ...module_utils.origins.python import PythonDistribution, PythonFiles, Supply, source_origin
from ...module_utils.plain import to_plain
from ...module_utils.toolchain.target import Target, ToolchainFacts
from ..schema.apps import App
from . import abi, app_stacks, language_builds, origins, python_projects
from .builds import BuildDefinition, Bundle, SourceDefinition
from .language_builds import Additions
from .project_inputs import from_project

_GLIBC = {"bullseye": [2, 31], "bookworm": [2, 36], "trixie": [2, 41]}
# What the wheels of much-used distributions have within them, and a build from source therefore needs.
_LIBRARIES_OF_SOURCES = {
    "cffi": ["libffi-dev"],
    "lxml": ["libxml2-dev", "libxslt1-dev"],
    "numpy": ["libopenblas-dev"],
    "pillow": ["libfreetype-dev", "libjpeg-dev", "libtiff-dev", "libwebp-dev", "zlib1g-dev"],
    "pyyaml": ["libyaml-dev"],
}


def builders_python(suite: str, architecture: str) -> DebianLibraries:
    kept = f"{RUNTIME_PACKAGES}|{debian_control.PYTHON.pattern}"
    return DebianLibraries(["python3", "python3-pip"], suite, architecture, kept=kept)


@dataclass(frozen=True)
class PythonApp:
    name: str
    app: App
    build: BuildDefinition  # the app's own
    target: Target
    suite: str
    resolution: Resolution
    indexes: list[str]

    @property
    def compiles(self) -> bool:
        return any(build.compiles for build in self.resolution.builds.values())


def add(to: Additions, app: PythonApp, toolchain: ToolchainFacts, builders_architecture: str) -> BuildDefinition:
    """Return the app's own build, without the packages that are now Python's business."""
    tools = language_builds.tools("_python", builders_python(app.suite, builders_architecture))
    to.need(PYTHON, f"debian+python_{app.suite}", tools)
    _add_packages(to, app, toolchain)
    maker = _Maker(app, to.builds, dict(to.needs))
    use = PythonUse.BOARDS_PYTHON if app.app.board_python else PythonUse.RELEASE
    to.needs["python_release"] = maker.prefix(f"{app.name}+python", use, app.resolution.release)
    step = app.build.project_step
    if step.test_command:
        to.needs["python_tests"] = maker.prefix(f"{app.name}+pytest", PythonUse.TESTS, app.resolution.tests)
    if PROJECT in app.resolution.builds:
        maker.add_build_needs(to, PROJECT)
    others = [name for name in step.packages if not python_projects.PACKAGE.fullmatch(name)]
    needs = [name for name in app.build.needs if name != app_stacks.packages_of(app.name)]
    return dataclasses.replace(app.build, steps=[dataclasses.replace(step, packages=others)], needs=needs)


def _add_packages(to: Additions, app: PythonApp, toolchain: ToolchainFacts) -> None:
    names = {name for name in app.app.packages if not python_projects.PACKAGE.fullmatch(name)}
    names.update(each.package for each in app.resolution.everything if each.supply == Supply.DEBIAN)
    sources = [each.name for each in app.resolution.everything if each.supply == Supply.SOURCE]
    names.update(package for name in sources for package in _LIBRARIES_OF_SOURCES.get(name, ()))
    names.update(() if app.app.board_python else ("python3", "ca-certificates"))
    names.update(("python3", "libpython3-dev") if app.compiles else ())
    names.update(("python3-distutils",) if app.compiles and app.suite in ("bullseye", "bookworm") else ())
    library = app_stacks.packages_of(app.name)
    if not names:
        to.needs["packages"] = ""
        return
    if "python3" in names:
        _require_c_library(app, toolchain)
    if app.target.float_abi != "soft":  # a Pi Zero runs armel's on the carried runtime
        abi.check_packages(library, app.suite, app.target, toolchain.abi(app.target))
    wanted = dataclasses.replace(
        app_stacks.wanted_packages(app.app),
        debian_libraries=sorted(names),
        suite=app.suite,
        architecture=app.target.architecture,
        kept=debian_control.PYTHON.pattern,
    )
    to.need("packages", library, app_stacks.packages_build(wanted))


def _require_c_library(app: PythonApp, toolchain: ToolchainFacts) -> None:
    has = origins.glibc_of(toolchain)
    if not (app.compiles or toolchain.own):  # then only the carried runtime counts
        has = max(has, _GLIBC["bookworm"])
    if has < _GLIBC.get(app.suite, has):
        base = app.target.base or app.target.name
        raise CrossfleetError(
            f"{'it has code to compile for' if app.compiles else 'it would carry'} the Python of {app.suite}, whose C "
            f"library is newer than that of the target {app.target.name}. Add crossfleet_targets: "
            f"{{{base}_{app.suite}: {{base: {base}, sysroot: {{suite: {app.suite}}}}}}} for all hosts, "
            f"and for its boards, crossfleet_target: {base}_{app.suite}"
        )


@dataclass(frozen=True)
class _Maker:
    app: PythonApp
    builds: dict[str, BuildDefinition]
    common: dict[str, str]  # what each of these builds needs

    def prefix(self, name: str, use: PythonUse, distributions: list[PythonDistribution]) -> str:
        built = [self._wheel(each) for each in distributions if each.supply == Supply.SOURCE]
        wheels = [each for each in distributions if each.supply == Supply.WHEEL]
        downloads = [each for each in wheels if not each.path]
        source = SourceDefinition(
            origins=[PythonFiles(downloads, self.app.indexes)] if downloads else [],
            bundle=Bundle(files=tuple(self._local(each) for each in wheels if each.path)),
        )
        step = PythonStep(self.app.name, use, distributions, self.app.app.board_libraries)
        needs = dict(self.common) | ({"packages": ""} if use == PythonUse.PACKING else {})
        is_shipped = use in (PythonUse.RELEASE, PythonUse.BOARDS_PYTHON)
        build = self._supervised(step, source, sees_libraries=is_shipped)
        build = dataclasses.replace(build, needs=[*build.needs, *built])
        self.builds[name] = Additions(needs=needs, settings={"python_wheels": " ".join(built)}).added_to(build)
        return name

    def add_build_needs(self, to: Additions, key: str) -> None:
        build = self.app.resolution.builds[key]
        use = PythonUse.COMPILING if build.compiles else PythonUse.PACKING
        name = f"{self.app.name}+build+{value_sha256(to_plain(build))[:8]}"
        to.needs["python_build"] = name if name in self.builds else self.prefix(name, use, build.needs)
        to.settings["python_compiles"] = "1" if build.compiles else ""

    def _wheel(self, source: PythonDistribution) -> str:
        name = f"{self.app.name}+wheel+{source.name}-{source.version}".replace(".", "_")
        if source.path:
            definition = SourceDefinition(source.version, bundle=Bundle(source=self._local(source)))
        else:
            definition = SourceDefinition(source.version, origins=[source_origin(source, self.app.indexes)])
        step = SystemStep("python", imitates_board=True, model=self.app.build.project_step.build.model)
        additions = Additions(needs=dict(self.common))
        if name not in self.builds:
            self.builds[name] = self._supervised(step, definition, sees_libraries=True)
            self.add_build_needs(additions, source.pin)
            self.builds[name] = additions.added_to(self.builds[name])
        return name

    def _supervised(
        self, step: PythonStep | SystemStep, source: SourceDefinition, *, sees_libraries: bool
    ) -> BuildDefinition:
        libraries = self.app.app.libraries if sees_libraries else []
        return BuildDefinition(
            [step], source=source, needs=libraries, searched=libraries, is_own=True, is_supervised=True
        )

    def _local(self, distribution: PythonDistribution) -> Path:
        path = from_project(Path(str(self.app.build.source.bundle.source)), distribution.path)
        if not path.exists():
            raise CrossfleetError(f"{distribution.path} has gone. Run once with -e crossfleet_update_packages=true")
        return path
