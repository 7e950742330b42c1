"""Go."""

from __future__ import annotations

from ...app_format import Test
from ...languages import GO
from ..planned import SystemStep
from ..sandbox.shell import Shell
from .base import BuildSystem, Values, joined

_WITH_TESTS = "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}} {{.Dir}}{{end}}"


class GoSystem(BuildSystem):
    name = "go"
    build_files = ("go.mod",)
    language = GO
    prefix_option = ""
    test_commands = ("go", "go test")
    installs_all_programs = True

    def words(self, name: str, values: Values) -> list[str]:
        return [f"-{name}={joined(values, ',' if name == 'tags' else ' ', 'true', 'false')}"]

    def build(self, shell: Shell, step: SystemStep) -> None:
        programs = shell.folders.staged_prefix / "bin"
        shell.run(["go", "build", *step.arguments, "-o", f"{programs}/", *(step.targets or ["./..."])])

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        listed, tests = shell.folders.work / "listed", []
        shell.run(["go", "list", *step.arguments, "-f", _WITH_TESTS, "./..."], output=listed)
        for number, line in enumerate(listed.read_text().splitlines()):
            package, _, folder = line.partition(" ")
            program = shell.folders.build / f"{number}.test"
            shell.run(["go", "test", *step.arguments, "-c", "-o", program, package])
            tests.append(Test(package, [str(program), "-test.v", "-test.paniconexit0"], folder, runner="go"))
        return tests
