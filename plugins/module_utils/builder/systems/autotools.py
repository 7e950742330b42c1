"""Autotools, and any other script named configure that writes a Makefile."""

from __future__ import annotations

import re
from pathlib import Path

from ...app_format import Test
from .. import logs
from ..directory import StepFailed
from ..planned import SystemStep
from ..sandbox.kept import CONFIGURE
from ..sandbox.shell import Shell
from . import make, make_tests
from .base import C_CODE, BuildSystem, Values, joined

_NO_PREFIX_OPTION = re.compile(
    r"(?i)(.*(?:unknown|unidentified|unexpected|unsupported|unrecogni[sz]ed|invalid|illegal).*--prefix)"
)


class AutotoolsSystem(BuildSystem):
    name = "autotools"
    build_files = ("configure", "configure.ac", "configure.in")
    builder_packages = ("make", "autoconf", "automake", "autopoint", "gettext", "libtool")
    test_commands = make_tests.COMMANDS
    goes_by_file_times = True
    code_suffixes = C_CODE
    may_miss_an_edit = True

    def words(self, name: str, values: Values) -> list[str]:
        text = joined(values, " ", "yes", "no")
        if not re.match(r"(enable|disable|with|without)_|[a-z0-9.+]+(-|$)", name):  # a variable, such as CFLAGS
            return [f"{name}={text}"]
        if values == [False] and name.startswith(("disable", "without")):
            return []
        return [f"--{name}" if values in ([True], [""]) else f"--{name}={text}"]

    def build(self, shell: Shell, step: SystemStep) -> None:
        """Build in the project's own folder, which is the only place that every project has tried."""
        if not (shell.folders.source / "configure").exists():
            _generate(shell)
        _configure(shell, step)
        make.run(shell, step.targets)
        if not step.targets:
            make.install(shell, [])

    def rebuild(self, shell: Shell, step: SystemStep) -> None:
        make.run(shell, step.targets)

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        return make_tests.prepare(shell, command, [])


def _generate(shell: Shell) -> None:
    script = shell.folders.source / "autogen.sh"
    if script.exists():
        shell.run(_script(script), phase=CONFIGURE, NOCONFIGURE="1")
    else:
        shell.run(["autoreconf", "--force", "--install"], phase=CONFIGURE)


def _configure(shell: Shell, step: SystemStep) -> None:
    script = shell.folders.source / "configure"
    is_generated = b"Autoconf" in script.read_bytes()
    host = [f"--host={shell.variables['TRIPLET']}"] if is_generated and not step.imitates_board else []
    configure = [*_script(script), *host]
    start = shell.mark()
    try:
        shell.run([*configure, f"--prefix={shell.folders.prefix}", *step.arguments], phase=CONFIGURE)
    except StepFailed:
        if is_generated or not shell.printed(_NO_PREFIX_OPTION, start):
            raise
    if not is_generated and shell.printed(_NO_PREFIX_OPTION, start):  # which may not even count as its failure
        print(f"{logs.RETRY_MARK}, without --prefix", flush=True)
        shell.run([*configure, *step.arguments], phase=CONFIGURE)


def _script(path: Path) -> list[str]:
    """A zip file or a Windows disk loses the executable bit."""
    path.chmod(0o755)
    return [f"./{path.name}"] if path.read_bytes().startswith(b"#!") else ["sh", f"./{path.name}"]
