"""Which files of a configured CMake project are compiled just as a batch in their target would be."""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from ..files import read_json
from .preprocessor import Command

_TARGET = re.compile(r"CMakeFiles/([^/]+)\.dir/")


class CMakeTarget(NamedTuple):
    command: Command
    files: list[Path]


def read(build: Path, probe: Path) -> dict[str, CMakeTarget]:
    """The targets that have the file `probe`, each with its files that get the same command and exist already."""
    commands = _commands(build)
    reply = build / ".cmake/api/v1/reply"
    model = read_json(next(reply.glob("codemodel-v2-*.json")))
    root = Path(model["paths"]["source"])
    found = {}
    for entry in model["configurations"][0]["targets"]:
        name = entry["name"]
        command = commands.get((name, probe))
        if command:
            sources = read_json(reply / entry["jsonFile"])["sources"]
            written = [root / source["path"] for source in sources if not source.get("isGenerated")]
            alike = [path for path in written if path != probe and commands.get((name, path)) == command]
            found[name] = CMakeTarget(command, alike)
    return found


def _commands(build: Path) -> dict[tuple[str, Path], Command]:
    """The command for each file of each target."""
    database = build / "compile_commands.json"
    commands = {}
    for entry in read_json(database) if database.exists() else []:
        *words, _source = shlex.split(entry["command"])
        output = words.pop(words.index("-o") + 1)
        target = _TARGET.search(output)
        if target:
            commands[target[1], Path(entry["file"])] = Command.of(words, Path(entry["directory"]))
    return commands
