"""Make, by itself and as the second half of autotools and CMake."""

from __future__ import annotations

import re
from pathlib import Path

from ... import trees
from ...app_format import Test
from .. import logs
from ..directory import StepFailed
from ..planned import SystemStep
from ..sandbox import shell as shells
from ..sandbox.folders import LOCAL_PREFIX, USUAL_FOLDERS, Folders
from ..sandbox.kept import COMPILE
from ..sandbox.shell import Shell
from . import make_tests
from .base import C_CODE, BuildSystem, Values, joined

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_NO_INSTALL_RULE = re.compile(r"(\S*make: \*\*\* No rule to make target 'install')")
_COMPILE_ERROR = re.compile(r"(\S.*?:\d+:(?:\d+:)? (?:error|Error): )")
_MISSING_HEADER = re.compile(r"\S.*?:\d+:\d+: fatal error: (.+): No such file")
# One of /local goes with a DESTDIR of /usr, as in wiringPi, and is left as it is.
_PREFIX_DEFAULT = re.compile(r"(?mi)^\s*(?:export\s+)?(prefix)\s*[:?]*=\s*(?:(?!/local\b)(/[\w./+-]*)|\$[({]HOME|~)")


class MakeSystem(BuildSystem):
    name = "make"
    build_files = _MAKEFILES
    builder_packages = ("make",)
    test_commands = make_tests.COMMANDS
    goes_by_file_times = True
    code_suffixes = C_CODE
    may_miss_an_edit = True

    def words(self, name: str, values: Values) -> list[str]:
        return [f"{name}={joined(values, ' ', '1', '0')}"]

    def shell(self, folders: Folders, step: SystemStep) -> Shell:
        """Other build systems take a bare gcc for the builder's own, and need it."""
        return shells.with_compilers(folders, step.imitates_board, calls_plain_gcc=True)

    def default_prefix(self, folders: Folders) -> str:
        paths = (path.rstrip("/") for _, path in _PREFIX_DEFAULT.findall(_makefiles(folders)))
        return next(filter(None, paths), LOCAL_PREFIX)

    def build(self, shell: Shell, step: SystemStep) -> None:
        variables = _variables(shell.folders, step)
        run(shell, [*variables, *step.targets])
        if not step.targets:
            install(shell, variables)

    def rebuild(self, shell: Shell, step: SystemStep) -> None:
        run(shell, [*_variables(shell.folders, step), *step.targets])

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        return make_tests.prepare(shell, command, _variables(shell.folders, step))


def _variables(folders: Folders, step: SystemStep) -> list[str]:
    prefixes = sorted({name for name, _ in _PREFIX_DEFAULT.findall(_makefiles(folders))})
    return [*(f"{name}={folders.prefix}" for name in prefixes), *step.arguments]


def run(shell: Shell, arguments: list[str]) -> None:
    start = shell.mark()
    try:
        shell.run(["make", shell.jobs, *arguments], phase=COMPILE)
    except StepFailed:
        if shell.jobs == "-j1" or _is_a_compile_error(shell, start):
            raise
        print(f"{logs.RETRY_MARK}, one command at a time, since a Makefile may leave out a dependency", flush=True)
        shell.run(["make", *arguments], phase=COMPILE)


def _is_a_compile_error(shell: Shell, start: int) -> bool:
    """A missing header is one too, unless the build has made it since, or may yet."""
    missing = {Path(name).name for name in shell.printed(_MISSING_HEADER, start)}
    if not missing:
        return bool(shell.printed(_COMPILE_ERROR, start))
    present = {path.name for path in trees.listing(shell.folders.tree).values()}
    stems = {name.partition(".")[0] for name in present}  # as parser.y gives parser.tab.h
    makefiles = _makefiles(shell.folders)
    return not any(name in makefiles or name.partition(".")[0] in stems for name in missing)


def install(shell: Shell, variables: list[str]) -> None:
    """Only the imitated board has a place for a rule that ignores DESTDIR, or puts it in the wrong place."""
    folders = shell.folders
    with_destdir = ["make", "install", *variables, f"DESTDIR={folders.stage}"]
    has_destdir = "DESTDIR" in _makefiles(shell.folders)
    if not (shell.imitates_board or has_destdir):
        if re.search(r"(?m)^install\s*:", _makefiles(shell.folders)):
            shell.notes.append("Its install rule is not run, since it has no DESTDIR. Add that, or use imitate_board.")
        return
    start = shell.mark()
    try:
        if shell.imitates_board:
            shell.run(["mkdir", "-p", *(f"{folders.prefix}/{name}" for name in USUAL_FOLDERS)])
            shell.run(["make", "install", *variables])
            shell.run(["ldconfig"])  # as its user would
        else:
            shell.run(with_destdir)
    except StepFailed:
        if shell.printed(_NO_INSTALL_RULE, start):
            return
        if not (shell.imitates_board and has_destdir):
            raise
        shell.run(with_destdir)


def _makefiles(folders: Folders) -> str:
    """The text of those at the top, and of those that they are likely to call or include."""
    patterns = [top + name for top in ("", "*/") for name in (*_MAKEFILES, "Makefile.*", "*.mk", "*.mak")]
    paths = [path for pattern in patterns for path in folders.source.glob(pattern) if path.is_file()]
    return "\n".join(path.read_text(errors="replace") for path in paths)
