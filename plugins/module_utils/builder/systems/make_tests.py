"""`make check` on a board that compiles nothing.

A Makefile builds its tests and runs them in one go. So the builder goes through that once, whatever comes of it, and
replay.sh records each call of a compiler. The board then runs the same Make on the files as they were before, and
replay.sh stands for its compilers.
"""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Iterator

from ... import trees
from ...app_format import Test
from ...commands import capture
from ...errors import CrossfleetError
from ..directory import StepFailed
from ..sandbox import tools, view
from ..sandbox.folders import Folders
from ..sandbox.kept import TEST
from ..sandbox.shell import Shell
from ..sandbox.withheld import files_read_by_tests
from ..supervisor import AccessKind

COMMANDS = ("make", "make check", "make test")
MOST_SECONDS = 600
_HELPERS = ("libtool", "depcomp", "compile", "missing", "install-sh", "config.status", "mkinstalldirs", "ylwrap")
# The tests are the user's to run on a board, so the builder gives them a network with nothing but itself on it.
_OFFLINE = ("unshare", "--net", "sh", "-c", 'ip link set lo up 2>/dev/null; exec "$@" </dev/null', "make")
_MAKE = (*_OFFLINE, "timeout", "-k", "5", str(MOST_SECONDS), "make", "--keep-going")
_DRY_RUN = "dry-run"  # the supervisor's log of what Make runs merely by reading its files
_ALL_SKIPPED = r"(?m)\A(?!.*^(X?PASS|X?FAIL|ERROR): ).*^SKIP: "  # as Automake says it


def prepare(shell: Shell, command: str, variables: list[str]) -> list[Test]:
    """The one test that stands for them all, or none if Make would run no program of the project."""
    if not shell.imitates_board:
        raise CrossfleetError(f"its check {command} needs imitate_board. Turn that on, or give a command in its place")
    folders = shell.folders
    _keep_path_in_libtools_wrappers(folders)
    for goal in command.split()[1:] or ["check", "test"]:
        calls = folders.work / "tools" / f"calls-{goal}"
        with _undone_afterwards(folders), contextlib.suppress(StepFailed):
            shell.run([*_MAKE, "--dry-run", goal, *variables], phase=_DRY_RUN)
        with _undone_afterwards(folders):
            before = _times(folders)
            _record(shell, calls, [goal, *variables])
            after = _times(folders)
            has_tests = _has_run_a_program(folders, calls)
        if has_tests:
            calls.rename(folders.calls)
            _write_script(folders, [goal, *variables], [name for name in before if after.get(name) != before[name]])
            script = ["sh", str(folders.calls / "run")]
            return [
                Test(f"make {goal}", script, str(folders.source), fails_with=["(?m)^FAIL: "], skips_with=[_ALL_SKIPPED])
            ]
    return []


def _keep_path_in_libtools_wrappers(folders: Folders) -> None:
    """Such a wrapper links its program again as it first runs, with the PATH of the build, which lacks replay.sh."""
    for path in folders.made():
        if (path.parent / ".libs" / path.name).is_file() and (text := path.read_bytes()).startswith(b"#!"):
            times = path.stat()
            path.write_bytes(re.sub(rb"\bPATH=[^;\n]*; export PATH; ", b"", text))
            os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@contextlib.contextmanager
def _undone_afterwards(folders: Folders) -> Iterator[None]:
    """Nothing that the tests write on the builder may reach the release, or count as done on a board."""
    copies = {
        each: each.with_name(f"{each.name}.before") for each in (folders.tree, folders.stage, view.installed(folders))
    }
    for folder, copy in copies.items():
        capture(["cp", "-a", folder, copy])
    yield
    for folder, copy in copies.items():
        capture(["chmod", "-R", "u+rwX", folder])
        shutil.rmtree(folder)
        copy.rename(folder)


def _times(folders: Folders) -> dict[str, int]:
    files = trees.listing(folders.tree, lambda path: path.name == ".git")
    return {name: path.stat().st_mtime_ns for name, path in files.items() if path.is_file() and not path.is_symlink()}


def _record(shell: Shell, calls: Path, arguments: list[str]) -> None:
    folders = shell.folders
    triplet = folders.directory.library.target.triplet
    (calls / "bin").mkdir(parents=True)
    shutil.copy(folders.directory.support / "replay.sh", calls)
    (calls / "replay.sh").chmod(0o755)
    names = [*tools.bare_names(folders), "ccache", "pkg-config", "pkgconf"]
    for name in (*names, *(f"{triplet}-{name}" for name in names)):
        (calls / "bin" / name).symlink_to("../replay.sh")
    path = shell.variables["PATH"]
    make = [*_MAKE, "--ignore-errors", *arguments]
    shell.run(["echo", "The tests are built, and tried on the builder. Only their results on a board count."])
    with contextlib.suppress(StepFailed):  # what is lacking for a test fails on the board, with its reason
        shell.run(make, phase=TEST, PATH=f"{calls}/bin:{path}", CROSSFLEET_RECORDED_PATH=path)


def _has_run_a_program(folders: Folders, calls: Path) -> bool:
    """Automake gives every project the rule `check`, which may well do nothing. A test may remove its program."""
    linked = {path.name for path in calls.glob("*.*/output/*")}
    anyway = {
        each.path
        for each in folders.directory.supervisor.accesses(_DRY_RUN)
        if each.use == AccessKind.READ and each.exists
    }
    used = (path for path in files_read_by_tests(folders) - anyway if path.name not in _HELPERS)
    return any(path.name in linked or _is_a_program(path) for path in used)


def _is_a_program(path: Path) -> bool:
    return path.is_file() and (os.access(path, os.X_OK) or path.suffix in (".sh", ".test", ".py", ".pl", ".t"))


def _write_script(folders: Folders, arguments: list[str], rewritten: list[str]) -> None:
    """An archive has no times. So all files are made equally old, but for those that Make has found out of date."""
    (folders.calls / "outdated").write_bytes(b"".join(os.fsencode(name) + b"\0" for name in rewritten))
    script = (folders.directory.support / "make_tests.sh").read_text()
    (folders.calls / "run").write_text(script.replace("@ARGUMENTS@", shlex.join(arguments)))
