"""Choosing each distribution that a Python project needs on a target: to run, for its tests, and to build wheels."""

from __future__ import annotations

import dataclasses
import re
import shutil
import tempfile
from pathlib import Path
from typing import Mapping, Sequence

from ... import apt, archives, debian_tools, trees
from ...errors import CrossfleetError, some_of
from ...files import read_json
from ...origins.debian_libraries import DebianLibraries
from ...origins.fetcher import Fetcher
from ...origins.python import PythonDistribution, Supply, source_origin
from ...toolchain.target import Target
from .. import facts
from ..planned import REPOSITORIES, UNKEYED, ProjectInputs
from ..sandbox.folders import add_repository
from . import indexes
from .builders_python import BuildersPython
from .debian_index import DebianIndex
from .pip_runs import Pip
from .resolution import COMPILED_ENDINGS, PROJECT, PythonWish, Resolution, WheelBuild

_WITHOUT_REPORTS = ("bullseye",)  # the suites whose pip is too old
_BUILDERS_OWN = re.compile(r"(?i)(cmake|ninja|patchelf)(?![\w.-])")  # which would be ten times slower under QEMU
_FOR_OUR_SCRIPT = 'tomli; python_version < "3.11"'


@dataclasses.dataclass(frozen=True)
class Question:
    wish: PythonWish
    target: Target
    tools: DebianLibraries  # Python and pip, for the builder
    debian: DebianLibraries  # the suite and the repositories, for the target
    inputs: ProjectInputs
    earlier: Resolution  # whose versions are kept where they can be


def resolve(question: Question, bundle: Path, fetcher: Fetcher) -> Resolution:
    wish, debian, network = question.wish, question.debian, fetcher.network
    fetcher.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".download-", dir=fetcher.folder) as name:
        scratch = Path(name)
        indexes.require_answers(wish.indexes, scratch)
        project = _unpack_project(bundle, scratch / "bundle", question.inputs)
        debian_tools.unpack(_tools(question.tools, fetcher), scratch / "tools")
        python = BuildersPython(scratch / "tools", scratch / "python", scratch / "bundle/support")
        mirror = apt.debian_mirror(network.debian_mirror)
        signed = apt.signed(network.apt_state, mirror, debian.suite, debian.architecture, debian.repositories)
        with signed as options, indexes.netrc(wish.indexes) as logins:
            variables = {
                "PIP_CACHE_DIR": str(fetcher.cache / "pip"),
                "PIP_REQUIRE_VIRTUALENV": "0",
                "PYTHONDONTWRITEBYTECODE": "",
                "GIT_TERMINAL_PROMPT": "0",
                "GIT_CEILING_DIRECTORIES": name,
                **logins,
            }
            index = DebianIndex(options, scratch)
            with index.served() as url:
                pip = Pip(python, wish, question.target, index, url, project, scratch, variables)
                return _Resolver(pip, fetcher, question.earlier).resolve()


def _unpack_project(bundle: Path, folder: Path, inputs: ProjectInputs) -> Path:
    archives.unpack(bundle, folder, "The project", check_links=False)
    for number, name in enumerate(inputs.repositories):
        add_repository(folder / UNKEYED / REPOSITORIES / str(number), folder / "source" / name)
    return (folder / "source" / inputs.project).resolve()


def _tools(wanted: DebianLibraries, fetcher: Fetcher) -> list[Path]:
    requests = [wanted]
    if wanted.suite in _WITHOUT_REPORTS:
        pip = DebianLibraries(["python3-pip"], "bookworm", wanted.architecture, with_dependencies=False)
        requests = [dataclasses.replace(wanted, debian_libraries=["python3", "python3-distutils"]), pip]
    return [path for each in requests for path in each.todays_files(fetcher.network, fetcher.folder)]


class _Resolver:
    def __init__(self, pip: Pip, fetcher: Fetcher, earlier: Resolution) -> None:
        self._pip, self._fetcher, self._earlier = pip, fetcher, earlier
        self._wish, self._debian = pip.wish, pip.debian
        self._builds: dict[str, WheelBuild] = {}

    def resolve(self) -> Resolution:
        wish = self._wish
        release = self._for_the_release()
        kept = [each.pin for each in release if not (each.path or each.commit)]
        preferred = _versions(self._earlier.tests)
        for_tests = self._pip.resolve(wish.for_tests, [*kept, *wish.lock.constraints], preferred, for_the_board=True)
        tests = [each for each in for_tests if each.name not in _versions(release)]
        if wish.is_package:
            self._add_build(PROJECT, self._pip.project, wish.compiles, release)
        self._add_sources([*release, *tests], release)
        python = self._debian.packages["python3"].version.partition("-")[0]
        found = Resolution(python, [*release, *self._named_packages()], tests, dict(sorted(self._builds.items())))
        indexes.require_private_ones_first(wish.indexes, found.everything, self._pip.scratch)
        native = [each for build in self._builds.values() if not build.compiles for each in build.needs]
        is_portable = all(each.filename.endswith("-none-any.whl") for each in native)
        return dataclasses.replace(found, builder="" if is_portable else facts.architecture())

    def _for_the_release(self) -> list[PythonDistribution]:
        """With the board's Python, what the app's packages bring is the board's, and so is what Debian has compiled."""
        wish, offers = self._wish, self._debian.offers
        named = self._debian.brought_by(wish.packages)
        named = [name for name in named if self._debian.read(name) or name in offers]
        usual = self._debian.compiled() if wish.uses_boards_python else []
        constraints = [*wish.lock.constraints, *(f"{name}=={offers[name].version}" for name in named)]
        preferred = {**_versions(self._earlier.release), **{name: offers[name].version for name in usual}}
        has_hashes = any(wish.lock.hashes.values()) or wish.has_hashes  # none of which is that of Debian's package
        pip = dataclasses.replace(self._pip, offers_debians=wish.uses_boards_python or not has_hashes)
        chosen = pip.resolve(wish.requirements, constraints, {} if wish.has_hashes else preferred, for_the_board=True)

        def is_the_boards(each: PythonDistribution) -> bool:
            is_debians = each.name in offers and each.version == offers[each.name].version
            return wish.uses_boards_python and is_debians and (bool(each.package) or each.name in (*named, *usual))

        of_the_board = [
            PythonDistribution(each.name, each.version, Supply.BOARD, package=offers[each.name].package.name)
            for each in chosen
            if is_the_boards(each)
        ]
        shipped = [each for each in chosen if not is_the_boards(each)]
        self._require_locked(shipped)
        return sorted([*shipped, *of_the_board], key=lambda each: each.name)

    def _named_packages(self) -> list[PythonDistribution]:
        """The app's own packages. Those that a board must have are known by what they let one import."""
        if unknown := [name for name in self._wish.packages if name not in self._debian.packages]:
            raise CrossfleetError(f"no repository of the app has {some_of(unknown)}. Check its packages and its suite")
        if not self._wish.uses_boards_python:
            return [PythonDistribution(name, "", Supply.DEBIAN, package=name) for name in self._wish.packages]
        return [
            PythonDistribution(name, "", Supply.BOARD, package=name, modules=self._debian.modules(name))
            for name in self._wish.packages
        ]

    def _require_locked(self, chosen: Sequence[PythonDistribution]) -> None:
        lock = self._wish.lock
        for each in chosen if lock.name else []:
            if each.name not in lock.hashes:
                raise CrossfleetError(f"it needs {each.name}, which its {lock.name} lacks. Bring that up to date")
            if lock.hashes[each.name] and not each.path and each.sha256 not in lock.hashes[each.name]:
                raise CrossfleetError(
                    f"{each.filename or each.package} is not among the files that its {lock.name} has for {each.pin}. "
                    "Lock it again, with the indexes that the app has"
                )

    def _add_sources(self, chosen: Sequence[PythonDistribution], release: Sequence[PythonDistribution]) -> None:
        for each in chosen:
            if each.supply == Supply.SOURCE and each.pin not in self._builds:
                source = self._unpacked(each)
                compiles = any(path.suffix in COMPILED_ENDINGS for path in trees.listing(source).values())
                self._add_build(each.pin, source, compiles, release)

    def _unpacked(self, source: PythonDistribution) -> Path:
        file = self._pip.project / source.path
        if source.path and file.is_dir():
            return file
        if not source.path:
            [file] = self._fetcher.fetch(source.name, [source_origin(source, self._wish.indexes)])
        folder = self._pip.scratch / "sources" / source.pin
        archives.unpack(file, folder, f"The source of {source.name}")
        tops = list(folder.iterdir())
        return tops[0] if len(tops) == 1 else folder

    def _add_build(self, key: str, source: Path, compiles: bool, release: Sequence[PythonDistribution]) -> None:
        """A build gets the release's own versions where it can, as it must for numpy's headers."""
        earlier = self._earlier.builds.get(key, WheelBuild(compiles, []))
        preferred = _versions([*earlier.needs, *(release if compiles else [])])
        try:
            needs = self._pip.resolve(self._build_requirements(source), [], preferred, for_the_board=compiles)
        except CrossfleetError as error:
            what = "the project" if key == PROJECT else f"{key}, which has no wheel that serves"
            raise CrossfleetError(f"for the build of {what}: {error}") from None
        self._builds[key] = WheelBuild(compiles, needs)
        self._add_sources(needs, release)

    def _build_requirements(self, source: Path) -> list[str]:
        """Only a backend that runs can tell of those in setup.py, so it runs here, on the builder's Python."""
        python, tools = self._pip.python, self._pip.scratch / "backend"
        script, listed = python.support / "build_wheel.py", self._pip.scratch / "requirements.json"
        shutil.rmtree(tools, ignore_errors=True)
        vendored = python.packages / "usr/lib/python3/dist-packages/pip/_vendor"  # for tomli
        python.run([script, "static", listed], cwd=source, env={"PYTHONPATH": str(vendored)})
        static = [line for line in (*read_json(listed), _FOR_OUR_SCRIPT) if not _BUILDERS_OWN.match(line)]
        self._pip.install_for_the_builder(static, tools)
        variables = {
            **self._pip.variables,
            "PYTHONPATH": str(tools),
            "PATH": f"{tools}/bin:/usr/local/bin:/usr/bin:/bin",
        }
        try:
            python.run([script, "dynamic", listed], cwd=source, env=variables)
        except CrossfleetError as error:
            raise CrossfleetError("\n".join(["its backend has failed.", *str(error).splitlines()[-12:]])) from None
        return [*static, *(line for line in read_json(listed) if not _BUILDERS_OWN.match(line))]


def _versions(distributions: Sequence[PythonDistribution]) -> Mapping[str, str]:
    return {each.name: each.version for each in distributions if each.version}
