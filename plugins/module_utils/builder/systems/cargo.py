"""Cargo."""

from __future__ import annotations

import json
import re
import shutil
from pathlib import Path
from typing import Any

from ... import trees
from ...app_format import Test
from ...languages import RUST
from ..planned import SystemStep
from ..sandbox.shell import Shell
from .base import BuildSystem, Values, joined


class CargoSystem(BuildSystem):
    name = "cargo"
    build_files = ("Cargo.toml",)
    language = RUST
    prefix_option = ""
    test_commands = ("cargo", "cargo test")
    installs_all_programs = True
    code_suffixes = (".rs",)

    def words(self, name: str, values: Values) -> list[str]:
        if all(isinstance(value, bool) for value in values):
            return [f"--{name}"] if all(values) else []
        return [f"--{name}={joined(values, ',', 'true', 'false')}"]

    def build(self, shell: Shell, step: SystemStep) -> None:
        has_profile = any(word.startswith(("--profile=", "--release")) for word in step.arguments)
        targets = [f"--bin={name}" for name in step.targets]
        profile = [] if has_profile else ["--release"]
        made = _programs(shell, ["build", *profile, *_with_all_members(shell, step), *targets])
        (shell.folders.staged_prefix / "bin").mkdir(parents=True, exist_ok=True)
        for each in made:
            shutil.copy(each["executable"], shell.folders.staged_prefix / "bin")

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        made = _programs(shell, ["test", "--no-run", *_with_all_members(shell, step)])
        _remove_all_but([Path(each["executable"]) for each in made], shell.folders.build)
        if any("```" in path.read_text(errors="replace") for path in shell.folders.source.glob("src/**/*.rs")):
            shell.notes.append("The examples in its documentation are not tested, since a board compiles nothing.")
        return [_test(each) for each in made if each["profile"]["test"]]


def _with_all_members(shell: Shell, step: SystemStep) -> list[str]:
    """The step's arguments. Left to itself, Cargo takes only the package at the top of a workspace."""
    text = (shell.folders.source / "Cargo.toml").read_text(errors="replace")
    is_chosen = "default-members" in text or any(
        word.startswith(("--workspace", "--package")) for word in step.arguments
    )
    is_a_workspace = re.search(r"(?m)^\s*\[workspace\]", text)
    return [*step.arguments, "--workspace"] if is_a_workspace and not is_chosen else step.arguments


def _programs(shell: Shell, arguments: list[str]) -> list[dict[str, Any]]:
    """Run Cargo, and return what it says of each program that it has made."""
    said = shell.folders.work / "cargo.json"
    command = ["cargo", *arguments, "--message-format=json-render-diagnostics"]
    shell.run(command, output=said, CARGO_TARGET_DIR=shell.folders.build)
    messages = [json.loads(line) for line in said.read_bytes().splitlines() if line.startswith(b"{")]
    return sorted((each for each in messages if each.get("executable")), key=lambda each: each["executable"])


def _remove_all_but(programs: list[Path], folder: Path) -> None:
    """The tests take the build folder along."""
    kept = {each for program in programs for each in (program, *program.parents)}
    for path in reversed(list(trees.listing(folder).values())):
        if path in kept:
            continue
        if path.is_dir() and not path.is_symlink():
            path.rmdir()
        else:
            path.unlink()


def _test(made: dict[str, Any]) -> Test:
    """One thread, so that a crash is that of the last test to start."""
    source, package = Path(made["target"]["src_path"]), Path(made["manifest_path"]).parent
    return Test(
        name=f"{made['target']['name']} ({source.name})",
        command=[made["executable"]],
        folder=str(package),
        environment={"CARGO_MANIFEST_DIR": str(package), "RUST_TEST_THREADS": "1"},
        runner="cargo",
    )
