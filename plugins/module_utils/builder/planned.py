"""One library's build, as the controller plans it and a builder carries it out."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from typing import Dict, List, Optional, Union

from ..board_models import DEFAULT_MODELS, MODELS, BoardModel
from ..origins.kinds import AnyOrigin
from ..origins.python import PythonDistribution
from ..toolchain.target import OwnFacts, Target

UNKEYED = "unkeyed"  # the folder of a bundle that its digest leaves out, since it follows from the key
REPOSITORIES = "git"  # there: a replica of each git repository, by its number
BATCHES = "batches.json"  # a build's unity batches: there if they are known, and afterwards beside its log
SYMBOLS = "symbols"  # a folder of an app's store entry, beside its files and its tests
# The folder of an app's release that is for our own use, and the list there of what only the login may read.
HIDDEN, PRIVATE = ".crossfleet", "private"
INTERPRETED = "interpreted"  # there too: the list of the libraries that one of the board's interpreters loads
BOARDS_PYTHON = "boards-python.json"  # there too: what it needs of the board's own Python, if it uses that


@dataclass(frozen=True)
class BatchRule:
    size: int
    folders: List[str]
    targets: List[str] = field(default_factory=list)  # CMake's


@dataclass(frozen=True)
class Batching:
    """How a step's files are put in unity batches. Its fields mean the same as in a recipe."""

    rules: List[BatchRule] = field(default_factory=list)
    alone: List[str] = field(default_factory=list)
    after_each: str = ""
    shared: List[str] = field(default_factory=list)
    renamed: List[str] = field(default_factory=list)


@dataclass(frozen=True)
class CMakeStep:
    source: str = "$SOURCE"
    options: Dict[str, str] = field(default_factory=dict)
    targets: List[str] = field(default_factory=list)
    install: bool = True
    batching: Batching = field(default_factory=Batching)


@dataclass(frozen=True)
class SConsStep:
    script: str
    batching: Batching = field(default_factory=Batching)


@dataclass(frozen=True)
class ScriptStep:
    script: str  # among the recipe's files


@dataclass(frozen=True)
class RunStep:
    commands: str


@dataclass(frozen=True)
class SystemStep:
    """Builds and installs a project with one of the build systems."""

    system: str
    arguments: List[str] = field(default_factory=list)
    targets: List[str] = field(default_factory=list)
    imitates_board: bool = False
    model: str = ""  # that it is shown, if not its target's usual one


@dataclass(frozen=True)
class ProjectInputs:
    """What a build knows of an app's inputs beside their contents. A path starts at the bundle's source."""

    project: str = "."
    named: List[str] = field(default_factory=list)  # by the app's `inputs`
    linked: List[str] = field(default_factory=list)  # the folders that are inputs since a link leads to them
    absolute: Dict[str, str] = field(default_factory=dict)  # the named ones with absolute paths, by those
    at_home: Dict[str, str] = field(default_factory=dict)  # the named ones that start with ~, by the rest
    repositories: Dict[str, str] = field(default_factory=dict)  # for each git repository's top, a hash of its state
    generations: Dict[str, int] = field(default_factory=dict)  # the order in which the files were changed, for Make
    # These have paths from the bundle's top.
    owner_only: List[str] = field(default_factory=list)  # the files that only their owner may read
    named_files: List[str] = field(default_factory=list)  # what the app's `files` names, in each place where it lies
    of_ansible: List[str] = field(default_factory=list)  # the run's inventories, and its files of passwords
    real_names: Dict[str, str] = field(default_factory=dict)  # of what stands in place of a link to it


@dataclass(frozen=True)
class ProjectStep:
    """Builds an app's project, and turns what it made into the files of its release."""

    app: str
    build: SystemStep
    inputs: ProjectInputs
    asked_prefix: str  # by the app's options. We build with our own, and show the files at this one too
    test_command: str  # the check that asks for its own tests, if it has one
    programs: List[str]
    needs_main: bool  # whether one of them must be the main one
    packages: List[str]  # that the app names
    board_libraries: List[str]
    plugins: List[str]  # libraries that are opened at run time
    runner: str  # the library that holds the model runner, if any


def placeholder_prefix(app: str) -> str:
    """What an app is built for. It has room for the release's path in a home folder of 40 bytes.

    In a longer home, relocation.sh writes the path of a short link. A longer placeholder would not fit in a socket's
    address, nor in the small buffers that old programs have for a path.
    """
    return "/usr/crossfleet_prefix".ljust(78 + len(app), "_")


@dataclass(frozen=True)
class PackagesStep:
    """Unpacks an app's Debian packages."""

    version: int = 2  # raise this when the same packages come to be unpacked in another way


@dataclass(frozen=True)
class ToolsStep:
    """Unpacks Debian's packages of a language's tools."""


class PythonUse(str, enum.Enum):
    RELEASE = "release"  # with the standard library
    BOARDS_PYTHON = "boards_python"  # in a release that carries no interpreter
    TESTS = "tests"
    COMPILING = "compiling"  # to build a wheel with the board's Python, and so with the standard library
    PACKING = "packing"  # to build a wheel of pure Python with the builder's


@dataclass(frozen=True)
class PythonStep:
    """Installs Python's distributions in one prefix."""

    app: str
    use: PythonUse
    distributions: List[PythonDistribution]
    board_libraries: List[str] = field(default_factory=list)


@dataclass(frozen=True)
class RelocateStep:
    """Makes what was installed work from any folder."""


Step = Union[
    CMakeStep,
    SConsStep,
    ScriptStep,
    RunStep,
    SystemStep,
    ProjectStep,
    PackagesStep,
    ToolsStep,
    PythonStep,
    RelocateStep,
]


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    target: Target
    steps: List[Step]
    entry: str = ""  # NAME-KEY, its folder in the store
    for_host: bool = False
    source_name: str = ""  # its own, unless it shares another library's source
    origins: List[AnyOrigin] = field(default_factory=list)
    exclude: List[str] = field(default_factory=list)
    bundle_digest: str = ""  # of the files that it takes from the controller
    needs: Dict[str, str] = field(default_factory=dict)  # the entry of each library that it sees in $DEPS
    searched: List[str] = field(default_factory=list)  # those of `needs` that build tools are told of
    options: Dict[str, str] = field(default_factory=dict)
    license_files: List[str] = field(default_factory=list)
    tuning: bool = False
    compiler: str = ""  # a hash of its versions
    own_toolchain: Optional[OwnFacts] = None
    disk_mb: int = 0
    is_supervised: bool = False  # whether its commands are the user's, and so may see only its inputs

    @property
    def title(self) -> str:
        return f"{self.name} for {'the builder' if self.for_host else self.target.name}"

    @property
    def project_step(self) -> ProjectStep | None:
        return next((step for step in self.steps if isinstance(step, ProjectStep)), None)

    @property
    def system_steps(self) -> list[SystemStep]:
        steps = [step.build if isinstance(step, ProjectStep) else step for step in self.steps]
        return [step for step in steps if isinstance(step, SystemStep)]

    @property
    def model(self) -> BoardModel:
        """The board for which a user's build is made."""
        named = (step.model for step in self.system_steps if step.model)
        return MODELS[next(named, DEFAULT_MODELS[self.target.architecture])]

    @property
    def instruction_set_flags(self) -> list[str]:
        """What makes Debian's compiler choose between Arm and Thumb code as the board's own does."""
        is_32_bit = self.target.machine == "arm" and not self.for_host
        has_chosen = "-mthumb" in self.target.flags.split()
        return ["-marm"] if self.is_supervised and is_32_bit and self.model.compiles_arm_mode and not has_chosen else []
