"""The commands by which each build system builds a project, and installs it in the stage."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from typing import Callable, Dict

from .. import logs, planned
from ..directory import StepFailed
from ..planned import ProjectStep
from . import reads, tools
from .shell import Shell

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
# Ninja must be told of each file that a command makes, and reads a command more strictly.
_NEEDS_MAKE = re.compile(r"(ninja: error: .*|.*Running\s*$|.*'ninja' '--version'|.*\$\(MAKE\)|.*MAKE: .*not found)")
_NO_INSTALL_RULE = re.compile(r"(\S*make: \*\*\* No rule to make target 'install')")
_NO_PREFIX_OPTION = re.compile(r"(?i)(.*(?:unknown|unrecogni[sz]ed|invalid|illegal).*--prefix)")
# Install rules take it for granted that a prefix has these.
_MANUALS = [f"{top}man/man{section}" for top in ("", "share/") for section in "15678"]
_USUAL_FOLDERS = ("bin", "sbin", "games", "lib", "include", "etc", *_MANUALS)
_PREFIX_DEFAULT = re.compile(r"(?mi)^\s*(?:export\s+)?(prefix)\s*[:?]*=\s*(?:/|\$[({]HOME|~)")


def build(shell: Shell, step: ProjectStep) -> None:
    _SYSTEMS[step.system](shell, step)


def _cmake(shell: Shell, step: ProjectStep) -> None:
    folders = shell.folders
    start = _log_size(shell)
    try:
        _cmake_with(shell, step, "Ninja")
    except StepFailed:
        if not logs.matches(folders.directory.log, start, _NEEDS_MAKE):
            raise
        print(f"{logs.RETRY_MARK}, with Make in place of Ninja", flush=True)
        shutil.rmtree(folders.build)
        _cmake_with(shell, step, "Unix Makefiles")
    if not step.targets:
        shell.run(["cmake", "--install", folders.build], DESTDIR=str(folders.stage))


def _cmake_with(shell: Shell, step: ProjectStep, generator: str) -> None:
    folders = shell.folders
    defaults = {
        "CMAKE_TOOLCHAIN_FILE": shell.variables["CMAKE_TOOLCHAIN_FILE"],  # before 3.21 CMake ignores the variable
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": step.prefix,
        "CMAKE_INSTALL_LIBDIR": "lib",
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",
    }
    options = [*(f"-D{name}={value}" for name, value in defaults.items()), *step.arguments]
    where = ["-S", folders.source, "-B", folders.build]
    configure: list[object] = ["cmake", "-G", generator, "-Wno-dev", "--no-warn-unused-cli", *where, *options]
    if generator == "Ninja":
        _configure_once(shell, configure)
        shell.run(["ninja", "-C", folders.build, _jobs(shell), *step.targets])
    else:
        shell.run(configure)
        _run_make(shell, ["-C", str(folders.build), *step.targets])


def _configure_once(shell: Shell, command: list[object]) -> None:
    if not shell.kept.is_configured:
        shell.run(command, None, **reads.CONFIGURING)
    shell.kept.note_configured()


def _meson(shell: Shell, step: ProjectStep) -> None:
    folders = shell.folders
    cross = [] if step.imitates_board else [f"--cross-file={_cross_file(shell)}"]
    defaults = {"prefix": step.prefix, "libdir": "lib", "buildtype": "release"}
    options = [*(f"-D{name}={value}" for name, value in defaults.items()), *step.arguments]
    _configure_once(shell, ["meson", "setup", *cross, *options, folders.build])
    shell.run(["meson", "compile", "-C", folders.build, _jobs(shell), *step.targets])
    if not step.targets:
        shell.run(["meson", "install", "-C", folders.build, "--no-rebuild"], DESTDIR=str(folders.stage))


def _cross_file(shell: Shell) -> Path:
    target, folder = shell.folders.directory.library.target, tools.prefixed(shell.folders)
    programs = {"c": "gcc", "cpp": "g++", "ar": "ar", "strip": "strip", "pkgconfig": "pkg-config"}
    lines = ["[binaries]", *(f"{key} = '{target.triplet}-{name}'" for key, name in programs.items())]
    if (folder / "crossfleet-emulate").exists():
        lines.append("exe_wrapper = 'crossfleet-emulate'")
    lines += ["[host_machine]", "system = 'linux'", "endian = 'little'"]
    lines += [f"cpu_family = '{target.machine}'", f"cpu = '{target.uname}'"]
    (folder / "cross.ini").write_text("\n".join(lines) + "\n")
    return folder / "cross.ini"


def _autotools(shell: Shell, step: ProjectStep) -> None:
    """In the project's own folder, which is the only place that every project has tried."""
    source = shell.folders.source
    if not (source / "configure").exists():
        if (source / "autogen.sh").exists():
            shell.run(_script(source / "autogen.sh"), NOCONFIGURE="1")
        else:
            shell.run(["autoreconf", "--force", "--install"])
    is_generated = b"Autoconf" in (source / "configure").read_bytes()
    host = [f"--host={shell.variables['TRIPLET']}"] if is_generated and not step.imitates_board else []
    configure = [*_script(source / "configure"), *host]
    start = _log_size(shell)
    try:
        shell.run([*configure, f"--prefix={step.prefix}", *step.arguments])
    except StepFailed:
        if is_generated or not logs.matches(shell.folders.directory.log, start, _NO_PREFIX_OPTION):
            raise
        print(f"{logs.RETRY_MARK}, without --prefix", flush=True)
        shell.run([*configure, *step.arguments])
    _run_make(shell, step.targets)
    _make_install(shell, step, [])


def _script(path: Path) -> list[str]:
    """A zip file or a Windows disk loses the executable bit."""
    path.chmod(0o755)
    return [f"./{path.name}"] if path.read_bytes().startswith(b"#!") else ["sh", f"./{path.name}"]


def _make(shell: Shell, step: ProjectStep) -> None:
    prefixes = sorted(set(_PREFIX_DEFAULT.findall(_makefiles(shell))))
    variables = [*(f"{name}={step.prefix}" for name in prefixes), *step.arguments]
    _run_make(shell, [*variables, *step.targets])
    _make_install(shell, step, variables)


def _makefiles(shell: Shell) -> str:
    """The text of those at the top, and of those that they are likely to call or include."""
    patterns = [top + name for top in ("", "*/") for name in (*_MAKEFILES, "Makefile.*", "*.mk", "*.mak")]
    paths = [path for pattern in patterns for path in shell.folders.source.glob(pattern) if path.is_file()]
    return "\n".join(path.read_text(errors="replace") for path in paths)


def _run_make(shell: Shell, arguments: list[str]) -> None:
    try:
        shell.run(["make", _jobs(shell), *arguments])
    except StepFailed:
        print(f"{logs.RETRY_MARK}, one command at a time, since a Makefile may leave out a dependency", flush=True)
        shell.run(["make", *arguments])


def _make_install(shell: Shell, step: ProjectStep, variables: list[str]) -> None:
    """Only the imitated board is a safe place for a rule that ignores DESTDIR, or puts it in the wrong place."""
    if step.targets:
        return
    stage = shell.folders.stage
    if step.imitates_board:
        shell.run(["mkdir", "-p", *(f"{step.prefix}/{name}" for name in _USUAL_FOLDERS)])
    elif "DESTDIR" not in _makefiles(shell):
        print("Its install rule is not run, since it has no DESTDIR and would write to the builder.", flush=True)
        return
    start = _log_size(shell)
    try:
        shell.run(["make", "install", *variables, *([] if step.imitates_board else [f"DESTDIR={stage}"])])
    except StepFailed:
        if logs.matches(shell.folders.directory.log, start, _NO_INSTALL_RULE):
            return
        if not step.imitates_board or "DESTDIR" not in _makefiles(shell):
            raise
        shell.run(["make", "install", *variables, f"DESTDIR={stage}"])


def _bazel(shell: Shell, step: ProjectStep) -> None:
    shell.run(["bash", shell.folders.directory.recipe / "bazel.sh", *step.arguments, *(step.targets or ["//..."])])


def _ready_made(shell: Shell, step: ProjectStep) -> None:
    """A folder that has a bin is laid out as a prefix. Any other is a bin."""
    source, prefix = shell.folders.source, shell.folders.stage / step.prefix.lstrip("/")
    into = prefix if (source / "bin").is_dir() else prefix / "bin"
    shutil.copytree(source, into, symlinks=True, ignore=shutil.ignore_patterns(".git"))


def _jobs(shell: Shell) -> str:
    return f"-j{shell.folders.directory.compilers.jobs}"


def _log_size(shell: Shell) -> int:
    return shell.folders.directory.log.stat().st_size


_SYSTEMS: Dict[str, Callable[[Shell, ProjectStep], None]] = {
    planned.CMAKE: _cmake,
    planned.MESON: _meson,
    planned.AUTOTOOLS: _autotools,
    planned.MAKE: _make,
    planned.BAZEL: _bazel,
    planned.NONE: _ready_made,
}
