"""Go."""

from __future__ import annotations

import re

from ...app_format import Test
from ...errors import CrossfleetError
from ...languages import GO
from ..planned import SystemStep
from ..sandbox.shell import Shell
from .base import BuildSystem, Values, joined

_PROGRAMS = '{{if eq .Name "main"}}{{.ImportPath}}{{end}}'
_WITH_TESTS = "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}} {{.Dir}}{{end}}"


class GoSystem(BuildSystem):
    name = "go"
    build_files = ("go.mod",)
    language = GO
    prefix_option = ""
    test_commands = ("go", "go test")
    installs_all_programs = True
    code_suffixes = (".go",)

    def words(self, name: str, values: Values) -> list[str]:
        return [f"-{name}={joined(values, ',' if name == 'tags' else ' ', 'true', 'false')}"]

    def build(self, shell: Shell, step: SystemStep) -> None:
        programs = shell.folders.staged_prefix / "bin"
        packages = step.targets or ["./..."]
        _require_distinct_names(shell, [*step.arguments, *packages])
        shell.run(["go", "build", *step.arguments, "-o", f"{programs}/", *packages])

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        listed, tests = shell.folders.work / "listed", []
        shell.run(["go", "list", *step.arguments, "-f", _WITH_TESTS, "./..."], output=listed)
        for number, line in enumerate(listed.read_text().splitlines()):
            package, _, folder = line.partition(" ")
            program = shell.folders.build / f"{number}.test"
            shell.run(["go", "test", *step.arguments, "-c", "-o", program, package])
            tests.append(Test(package, [str(program), "-test.v", "-test.paniconexit0"], folder, runner="go"))
        return tests


def _require_distinct_names(shell: Shell, arguments: list[str]) -> None:
    """Go names a program after its folder, and writes a second of that name over the first."""
    listed = shell.folders.work / "listed"
    shell.run(["go", "list", "-e", "-f", _PROGRAMS, *arguments], output=listed)
    seen: dict[str, str] = {}
    for package in listed.read_text().split():
        name = re.sub(r"/v[0-9]+$", "", package).rpartition("/")[2]
        if seen.setdefault(name, package) != package:
            raise CrossfleetError(f"{seen[name]} and {package} are both called {name}. Name one in the app's targets")
