"""The manifest: all that the fleet half knows of a distribution."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from ..module_utils.app_format import BoardsPython
from ..module_utils.errors import CrossfleetError
from ..module_utils.files import read_json, value_sha256, write_json
from ..module_utils.security_updates import DebianPackage

HALF = "_fp16"  # the ending of a backend that computes in half precision
FORMAT = 1
# An app's check has the launchers on its PATH, and a data folder that is not the live release's.
APP_CHECK_SETUP = 'export PATH="$CROSSFLEET_RELEASE/bin:$PATH" CROSSFLEET_DATA="$PWD/data"\n'
# The command of a check with the judge "project". Whoever runs it must do so in a folder NAME.scratch, and put a script
# at NAME.tests/run that runs the tests. Stored manifests hold this text, and it counts in their releases' hashes.
RUN_PROJECT_TESTS = 'exec sh "${PWD%.scratch}.tests/run" "$@"'


class Judge(StrEnum):
    """What decides whether a check has passed, beside its exit code."""

    EXIT = "exit"
    OUTPUT = "output"
    TESTS = "tests"
    MODELS = "models"
    PROJECT = "project"  # its own tests, which travel beside the release


@dataclass(frozen=True)
class ReleaseArchive:
    name: str  # a gzipped tar file beside the manifest
    folder: str  # its one top folder; the paths in `files` are below it
    sha256: str
    size: int


@dataclass(frozen=True)
class Entry:
    type: Literal["file", "link", "dir"]
    sha256: str = ""
    size: int = 0
    executable: bool = False
    target: str = ""  # of a link, which may dangle
    private: bool = False  # whether only the login may read it

    @property
    def hashed(self) -> dict[str, object]:
        """A release's hash takes the values in this order."""
        return _hashed_fields(self, always=["type", "sha256", "size", "executable", "target"], if_set=["private"])


@dataclass(frozen=True)
class Needs:
    """What a board must have. What the distribution brings along is left out."""

    machine: str  # "arm" or "aarch64"
    bits: int
    float_abi: str  # "hard" or "soft"
    cpu_architecture: int  # 7 for ARMv7
    cpu_features: list[str]  # by their names in a 32-bit /proc/cpuinfo: "vfpv3", "neon", "vfpv4"
    kernel: str  # the oldest, such as "3.2.0"
    page_alignment: int  # the largest page size at which every file loads
    libraries: dict[str, list[str]]  # the symbol versions needed of each soname
    memory_mb: int
    # The board's libraries must agree with `time_bits` and `lock_policy`. A manifest of 1.0.0 has neither.
    time_bits: int = 32  # the width of time_t, which matters only in a 32-bit system
    lock_policy: str = ""  # of the C++ library's shared_ptr: "atomic" or "mutex"
    family: str = ""  # with which the board's model must start, if the build has asked for the model
    python: BoardsPython | None = None  # if it uses the board's own


@dataclass(frozen=True)
class ModelRun:
    """One model on one backend. The check's command gets BACKEND FOLDER RUNS TOLERANCE... as its arguments.

    In a release of 1.0.0, the runner takes no options beside those arguments.
    """

    name: str
    backend: str
    folder: str  # below the release
    runs: int
    tolerances: list[str]  # "DTYPE:ABSOLUTE:RELATIVE" for each output
    max_latency_ms: float = 0  # of the median; 0 for no budget
    max_memory_mb: float = 0
    optional: bool = False  # a runtime may lack its operators, as for the known-answer pack
    fallback: str = ""  # the backend that may run it, if `backend` is a delegate that takes none of its operators
    threads: int = 0  # 0 for the runtime's own number
    note: str = ""  # what the check leaves out
    dataset: str = ""  # the name of its archive
    min_accuracy: float = 0
    max_accuracy_drop: float = 1

    @property
    def hashed(self) -> dict[str, object]:
        return _hashed_fields(
            self,
            always=["name", "backend", "folder", "runs", "tolerances", "max_latency_ms", "max_memory_mb", "optional"],
            if_set=["fallback", "threads", "note", "dataset", "min_accuracy", "max_accuracy_drop"],
        )

    @property
    def is_in_half(self) -> bool:
        return self.backend.endswith(HALF)

    def in_floats(self) -> ModelRun:
        """The run that must pass beside one in half precision, whose judge is too loose to vouch for the model."""
        plain = ModelRun(self.name, self.backend.removesuffix(HALF), self.folder, 1, self.tolerances)
        return dataclasses.replace(plain, note=self.note, threads=self.threads)

    @classmethod
    def of(cls, mapping: Mapping[str, Any]) -> ModelRun:
        """A manifest of 1.1.0 says `advisory` of a run on xnnpack that the user did not ask for: it may fall back."""
        fields = dict(mapping)
        if fields.pop("advisory", False) and not fields["optional"]:
            fields["fallback"] = "cpu"
        return cls(**fields)


def with_floats(runs: list[ModelRun]) -> list[ModelRun]:
    """One model's runs, and one in floats if they have half precision alone."""
    backends = {run.backend for run in runs}
    lacking = [run.in_floats() for run in runs if run.is_in_half and run.in_floats().backend not in backends]
    return [*runs, *lacking[:1]]


@dataclass(frozen=True)
class Check:
    """A command for sh. It runs in a scratch folder, with CROSSFLEET_RELEASE naming the release's folder."""

    name: str
    run: str
    judge: Judge = Judge.EXIT
    stdin: str = ""
    expect: str = ""  # for the judge "output": text that the output must hold, beside exit status 0
    runner: str = ""  # for the judge "tests": "boost", "doctest" or "gtest"; `run` passes "$@" on to it
    requires: str = ""  # a command; if it fails the check is skipped, with its output as the reason
    after: list[str] = field(default_factory=list)  # earlier checks whose files in the scratch folder it reads
    uses: list[str] = field(default_factory=list)  # the files and folders that decide its result; empty for all
    timeout: int = 600  # seconds
    expected_failures: dict[str, str] = field(default_factory=dict)  # the reason for each test's name
    models: list[ModelRun] = field(default_factory=list)  # for the judge "models"

    @property
    def hashed(self) -> dict[str, object]:
        command = ["name", "run", "stdin", "requires", "after", "uses", "timeout"]
        judging = ["judge", "expect", "runner", "expected_failures"]
        return {**_hashed_fields(self, always=command + judging), "models": [run.hashed for run in self.models]}

    @classmethod
    def of_app(cls, name: str, command: str) -> Check:
        return cls(name, APP_CHECK_SETUP + command)

    @classmethod
    def of_project_tests(cls, name: str, timeout: int) -> Check:
        return cls(name, APP_CHECK_SETUP + RUN_PROJECT_TESTS, Judge.PROJECT, timeout=timeout)

    @classmethod
    def of(cls, mapping: Mapping[str, Any]) -> Check:
        runs = [ModelRun.of(run) for run in mapping.get("models", [])]
        return cls(**{**mapping, "judge": Judge(mapping.get("judge", "exit")), "models": runs})


@dataclass(frozen=True)
class Manifest:
    stack: str
    target: str
    release: str  # 16 hex digits, from the files and the checks
    inputs: str  # a hash of all that went into the build
    archive: ReleaseArchive
    needs: Needs
    checks: list[Check]
    files: dict[str, Entry]  # each folder comes before what it holds
    # For a play that deploys an app and does not define it. Neither counts in the release's hash.
    service: list[str] | None = None  # None unless it has one. Only a manifest from before 2.0.0 lists arguments here
    has_settings: bool = False  # whether it has any settings beside that, which that play would lose
    packages: list[DebianPackage] | None = None  # those that it carries. Before 2.0.0 they were not noted

    def write(self, path: Path) -> None:
        value = dataclasses.asdict(self)
        value["files"] = {name: {k: v for k, v in entry.items() if v} for name, entry in value["files"].items()}
        write_json(path, {"format": FORMAT, **value})


def release_hash(files: Mapping[str, Entry], checks: Sequence[Check]) -> str:
    entries = {path: list(entry.hashed.values()) for path, entry in files.items()}
    return value_sha256([entries, [check.hashed for check in checks]])[:16]


def _hashed_fields(
    value: Entry | ModelRun | Check, always: Sequence[str], if_set: Sequence[str] = ()
) -> dict[str, object]:
    """The named fields, in that order. Those of `if_set` are left out while they have their defaults.

    Boards store these hashes. So a new field goes at the end of `if_set`, where it changes no hash that exists.
    """
    defaults = {each.name: each.default for each in dataclasses.fields(value)}
    are_set = [name for name in if_set if getattr(value, name) != defaults[name]]
    return {name: getattr(value, name) for name in [*always, *are_set]}


def read_manifest(path: Path) -> Manifest:
    try:
        value: dict[str, Any] = read_json(path)
        found = value.pop("format")
        if found != FORMAT:
            raise CrossfleetError(f"{path} has format {found}, and this crossfleet reads {FORMAT}. Upgrade crossfleet.")
        value["archive"] = ReleaseArchive(**value["archive"])
        if python := value["needs"].get("python"):
            value["needs"]["python"] = BoardsPython(**python)
        value["needs"] = Needs(**value["needs"])
        value["checks"] = [Check.of(check) for check in value["checks"]]
        value["files"] = {name: Entry(**entry) for name, entry in value["files"].items()}
        if value.get("packages"):
            value["packages"] = [DebianPackage(**package) for package in value["packages"]]
        return Manifest(**value)
    except FileNotFoundError:
        raise CrossfleetError(
            f"There is no distribution at {path}. Run the build playbook, or point crossfleet_output_dir at its output."
        ) from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CrossfleetError(f"The manifest {path} is damaged ({error!r}). Run the build playbook again.") from None
