"""Running a user's build so that it sees only its inputs and the builder's own tools.

supervise.c enforces the rules that are made here. All else is absent to the build, as on another builder, so the result
depends on the key alone. Its log tells the controller what the build looked for, which may exist there.
"""

from __future__ import annotations

import collections
import contextlib
import enum
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Mapping, NamedTuple, Sequence

from ..board_models import MODELS
from ..commands import capture
from ..files import file_sha256, replacing


class PathRule(enum.Enum):
    """What a build may do with a path and all below it. The longest path that has a rule counts."""

    HIDDEN = "h"
    ON_THE_WAY = "o"  # a folder that leads to what is visible. Its other entries stay hidden
    READ_ONLY = "r"
    SYSTEM = "s"  # may be written, and its links may lead anywhere
    SCRATCH = "w"  # may be written
    LOGGED = "l"  # may be written, and each use is logged


class AccessKind(enum.Enum):
    LOOK = "l"
    READ = "r"
    WRITE = "w"
    LIST = "d"


class Access(NamedTuple):
    use: AccessKind
    exists: bool  # for the build, just before
    program: str
    path: Path


class Making(NamedTuple):
    """One file that one process has read."""

    program: str
    output: str  # the last file that the process has written. Empty if it has left none, as in a pipe
    input: str


# As the log names them. The last three only check whether what the compilers read has changed.
COMPILERS = ("cc1", "cc1plus", "ccache", "b2sum", "cmp")
_COMPILED = b"c1"  # starts a record that has a source in place of the program
_MADE = b"m1"  # starts a record that is a Making
SYSTEM_FOLDERS = tuple(map(Path, ("/usr", "/etc", "/var", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")))
KERNEL_FOLDERS = tuple(map(Path, ("/dev", "/proc", "/sys", "/run")))
TEMPORARY_FOLDERS = (Path("/tmp"), Path("/var/tmp"))
# Nothing can be added to /proc, so supervise.c sends a program here for the device tree and cpuinfo.
BESIDE_PROC = Path("/Proc")
CPUINFO = (Path("/proc/cpuinfo"), BESIDE_PROC / "cpuinfo.txt")
_ABOUT_THE_BOARD = {
    *CPUINFO,
    *(Path("/proc/device-tree"), Path("/sys/firmware/devicetree")),
    *(Path("/etc", model.release_file) for model in MODELS.values() if model.release_file),
}
# Where people keep projects of their own among the system's folders.
_USERS_FOLDERS = ("/usr/src", "/usr/local/src", "/var/www", "/run/media", "/run/user")
_SIGNS_OF_AN_INSTALLATION = ("lib", "lib64", "libexec", "share")


@dataclass(frozen=True)
class Supervisor:
    program: Path
    folder: Path  # of its rules and logs

    @classmethod
    def prepare(cls, source: Path, cache: Path, folder: Path) -> Supervisor:
        program = cache / "bin" / f"supervise-{file_sha256(source)[:16]}"
        if not program.exists():
            with replacing(program) as scratch:
                capture(["gcc", "-O2", "-w", "-o", scratch, source])
        folder.mkdir(exist_ok=True)
        return cls(program, folder)

    def command(self, rules: Mapping[Path, PathRule], log: str, machine: str = "") -> list[str]:
        """The words that go before a command. With `machine`, that is what uname says."""
        visible = [path for path, rule in rules.items() if rule != PathRule.HIDDEN]
        leading = {
            parent: PathRule.ON_THE_WAY for path in visible for parent in path.parents if _is_hidden(parent, rules)
        }
        records = (f"{rule.value}{path}\0" for path, rule in {**rules, **leading}.items())
        (self.folder / "rules").write_bytes(os.fsencode("".join(records)))
        return [str(self.program), str(self.folder / "rules"), str(self.log(log)), machine]

    def log(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def accesses(self, name: str = "*") -> set[Access]:
        """The accesses in the named log, or in all logs."""
        own = (record for record in self.records(name) if not record.startswith((_COMPILED, _MADE)))
        return {_access(os.fsdecode(record)) for record in own}

    def reads(self, name: str = "*") -> set[tuple[str, Path]]:
        """Each program with each file that it has opened for reading."""
        return {(each.program, each.path) for each in self.accesses(name) if each.use == AccessKind.READ}

    def sources_by_file(self, name: str = "*") -> dict[str, set[str]]:
        """For each file that GCC has read, the sources that it was compiling. A build system may know of fewer."""
        sources = collections.defaultdict(set)
        for record in self.records(name):
            if record.startswith(_COMPILED):
                source, _, path = os.fsdecode(record[len(_COMPILED) :]).partition("\n")
                sources[path].add(source)
        return dict(sources)

    def makings(self, name: str = "*") -> set[Making]:
        """Those of every program but the COMPILERS."""
        texts = (os.fsdecode(record[len(_MADE) :]) for record in self.records(name) if record.startswith(_MADE))
        every = (Making(*text.split("\n", 2)) for text in texts)
        return {making for making in every if making.program not in COMPILERS}

    def clear_logs(self) -> None:
        for log in self.folder.glob("*.log"):
            log.unlink()

    def records(self, name: str) -> set[bytes]:
        """Each once, as supervise.c has written it."""
        return {record for log in self.folder.glob(f"{name}.log") for record in log.read_bytes().split(b"\0")[:-1]}


def _access(record: str) -> Access:
    program, _, path = record[2:].partition("\n")
    return Access(AccessKind(record[0]), record[1] == "1", program, Path(os.path.normpath(path)))


def _is_hidden(path: Path, rules: Mapping[Path, PathRule]) -> bool:
    return next((rules[each] for each in (path, *path.parents) if each in rules), PathRule.HIDDEN) == PathRule.HIDDEN


def system_rules() -> dict[Path, PathRule]:
    rules = dict.fromkeys((*SYSTEM_FOLDERS, *KERNEL_FOLDERS), PathRule.READ_ONLY)
    rules.update({Path("/dev"): PathRule.SYSTEM, Path("/proc"): PathRule.SYSTEM})
    rules.update(dict.fromkeys(sorted(_ABOUT_THE_BOARD), PathRule.LOGGED))
    rules.update({Path(folder): PathRule.HIDDEN for folder in (*_USERS_FOLDERS, *TEMPORARY_FOLDERS)})
    if Path("/var") in Path.home().parents:  # as a CI server's is
        rules[Path.home()] = PathRule.HIDDEN
    return rules


def is_about_the_board(path: Path) -> bool:
    """Whether a path is one by which a program asks what machine it is on."""
    return not _ABOUT_THE_BOARD.isdisjoint([path, *path.parents])


def tool_folders(toolchain: Path, others: Sequence[Path] = ()) -> list[Path]:
    """The builder's tools outside the system's folders: what is on its PATH, a user's own toolchain, and `others`."""
    on_the_path = [Path(folder) for folder in os.environ["PATH"].split(":") if os.path.isabs(folder)]
    on_the_path = [folder for folder in on_the_path if os.path.isdir(folder) and os.access(folder, os.R_OK)]
    searched = [folder for folder in on_the_path if folder.resolve().parent != Path("/usr")]
    linked = [Path(entry.path) for folder in searched for entry in os.scandir(folder) if entry.is_symlink()]
    folders = {*on_the_path, *(link.resolve().parent for link in linked if os.path.isfile(link))}
    found = {_installation(each) for folder in folders for each in (Path(os.path.normpath(folder)), folder.resolve())}
    found.update(others)
    if toolchain.is_symlink():
        found.add(toolchain.resolve())
    rules = system_rules()
    homes = (Path.home(), *Path.home().parents, *TEMPORARY_FOLDERS)
    return sorted(folder for folder in found if _is_hidden(folder, rules) and folder not in homes)


def _installation(programs: Path) -> Path:
    """The folder that holds a folder of programs, if that has their libraries too and is nobody's home."""
    top = programs.parent
    has_libraries = any(os.path.isdir(top / name) for name in _SIGNS_OF_AN_INSTALLATION)
    return top if has_libraries and top not in (Path.home(), *Path.home().parents) else programs


def temporary_rules() -> dict[Path, PathRule]:
    """The rules for a build that shares /tmp with the builder. It sees only what it puts there itself."""
    rules = dict.fromkeys(TEMPORARY_FOLDERS, PathRule.LOGGED)
    rules.update({path: PathRule.HIDDEN for folder in TEMPORARY_FOLDERS for path in folder.glob("*")})
    return rules


@contextlib.contextmanager
def clearing_temporary_files(supervisor: Supervisor) -> Iterator[None]:
    """What a build leaves in the builder's /tmp would be in the way of the next."""
    before = temporary_rules()
    try:
        yield
    finally:
        made = {each.path for each in supervisor.accesses() if each.use == AccessKind.WRITE and not each.exists}
        for path in made.intersection(temporary_rules()).difference(before):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
