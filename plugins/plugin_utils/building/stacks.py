"""What goes into a release, whether it is one of our stacks or a user's app."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..manifest import Check
from ..schema import stacks
from ..schema.stacks import Compile, ModelSupport


@dataclass(frozen=True)
class ShippedFiles:
    library: str
    patterns: list[str]
    to: str = "."


RUNTIME_FILES = (ShippedFiles("runtime", ["runtime"]), ShippedFiles("runtime", ["licenses/*"], to="licenses/runtime"))


@dataclass(frozen=True)
class StackDefinition:
    """The fields that have no comment are those of a stack's file."""

    name: str
    description: str
    libraries: list[str]
    folder: str
    memory_mb: int
    files: list[ShippedFiles]
    checks: list[Check]
    # For each architecture and check, the tests that may fail, with their reasons.
    expected_failures: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)
    needs_neon: bool = False
    compile: Compile | None = None
    models: ModelSupport | None = None
    # Only an app has the rest.
    uses: str = ""  # the stack that it is built against
    service: list[str] | None = None  # the main program's arguments
    has_settings: bool = False
    has_programs: bool = True

    @property
    def library_dir(self) -> str:
        return self.compile.library_dir if self.compile else "lib"


def of(name: str, written: stacks.Stack) -> StackDefinition:
    checks = [
        Check(
            name=check.name,
            run=check.run,
            judge=check.judged_by,
            stdin=check.stdin,
            expect=check.expect,
            runner=check.runner or "",
            requires=check.requires,
            after=check.after,
            uses=check.uses,
            timeout=check.timeout,
        )
        for check in written.checks
    ]
    expected_failures = {
        (architecture, check.name): tests
        for check in written.checks
        for architecture, tests in check.expected_failures.items()
    }
    return StackDefinition(
        name=name,
        description=written.description,
        libraries=written.libraries,
        folder=written.folder,
        memory_mb=written.memory_mb,
        files=[ShippedFiles(rule.library, rule.patterns, rule.to) for rule in written.files],
        checks=checks,
        expected_failures=expected_failures,
        needs_neon=written.needs_neon,
        compile=written.compile,
        models=written.models,
    )
