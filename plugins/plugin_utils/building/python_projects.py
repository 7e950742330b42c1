"""What a Python project asks for, read from its files. pip itself reads the requirements, on the builder."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils import web
from ...module_utils.app_format import normal_name
from ...module_utils.builder.python.resolution import COMPILED_ENDINGS, PROJECT, OwnLock, PythonWish
from ...module_utils.errors import CrossfleetError
from ...module_utils.files import value_sha256
from ...module_utils.plain import to_plain
from ..schema.apps import App
from . import python_locks

PACKAGE = re.compile(r"(lib)?python3(\.\d+)?(-.*)?")  # those of Debian's that belong to Python itself, or hold modules
_INCLUDE = re.compile(r"(?m)^\s*(?:-[rc]|--requirement|--constraint)[ =]*([^\s#]+)")
_INDEX_LINE = re.compile(r"(?m)^\s*((?:-[if]|--(?:extra-)?index-url|--find-links|--trusted-host)[ =]*\S+|--no-index)")
_INDEX_URL = re.compile(r"(?:-i|--(?:extra-)?index-url)[ =]*(\S+)")
_FOR_TESTS = ("test", "tests", "testing")
_MOST_FILES = 100


@dataclass(frozen=True)
class PythonProject:
    wish: PythonWish
    digest: str  # while it stays the same, so does what is locked
    requires_python: str


def read(app: App, files: Mapping[str, Path]) -> PythonProject:
    """`files` has the inputs, by their paths from the project."""
    pyproject = _toml(files, "pyproject.toml")
    project = pyproject.get("project", {})
    is_package = _is_package(pyproject, files)
    is_dynamic = is_package and (not project or "dependencies" in project.get("dynamic", []))
    declared = [PROJECT] if is_dynamic else project.get("dependencies", [])

    lock_name = next((name for name in python_locks.NAMES if name in files), "")
    lock = python_locks.read(lock_name, _toml(files, lock_name)) if lock_name else python_locks.NONE
    if not lock_name and pyproject.get("tool", {}).get("uv", {}).get("sources"):
        raise CrossfleetError("its pyproject.toml has sources for uv, and it has no uv.lock. Run `uv lock`.")
    has_listed = "requirements.txt" in files and not (lock_name and declared)
    texts = dict(_with_included(files, "requirements.txt")) if has_listed else {}
    has_hashes = any("--hash" in text for text in texts.values())
    listed = ["-r requirements.txt"] if has_listed else []
    index_lines = [_expanded(line) for text in texts.values() for line in _INDEX_LINE.findall(text)]
    indexes = [found[1] for found in map(_INDEX_URL.fullmatch, index_lines) if found]
    _require_protected(indexes, index_lines)

    has_tests = any(check.test_command for check in app.checks)
    wish = PythonWish(
        requirements=listed if has_hashes else [*declared, *listed, *lock.requirements],
        for_tests=_for_tests(pyproject, files) if has_tests else [],
        index_lines=[web.without_password(line) for line in [*index_lines, *lock.index_lines]],
        indexes=[url for url in (*app.python_indexes, *indexes) if not url.startswith("file:")],
        lock=OwnLock(lock_name, lock.constraints, lock.hashes),
        has_hashes=has_hashes,
        is_package=is_package,
        compiles=is_package and any(name.endswith(COMPILED_ENDINGS) for name in files),
        packages=[name for name in app.packages if name.startswith("python3-")],
        uses_boards_python=app.board_python,
    )
    wish.index_lines.extend(f"--extra-index-url {url}" for url in app.python_indexes if url.startswith("file:"))
    others = [name for name in files if re.fullmatch(r"setup\.(py|cfg)|requirements[^/]*\.(txt|in)", name)]
    deciding = [to_plain(wish), texts, [_text(files[name]) for name in others], pyproject.get("build-system")]
    deciding += [pyproject] if is_dynamic else []
    digest = value_sha256(web.without_password(json.dumps(deciding, default=str)))[:16]
    return PythonProject(wish, digest, project.get("requires-python", ""))


def _is_package(pyproject: dict[str, Any], files: Mapping[str, Path]) -> bool:
    tools = pyproject.get("tool", {})
    if False in (tools.get("uv", {}).get("package"), tools.get("poetry", {}).get("package-mode")):
        return False
    return "setup.py" in files or "build-system" in pyproject or "scripts" in pyproject.get("project", {})


def _text(path: Path) -> str:
    """PowerShell saves the output of `pip freeze` as UTF-16."""
    data = path.read_bytes()
    return "\n".join(data.decode(json.detect_encoding(data), errors="replace").splitlines())


def _toml(files: Mapping[str, Path], name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(_text(files[name])) if name in files else {}
    except tomllib.TOMLDecodeError as error:
        raise CrossfleetError(f"its {name} is no valid TOML: {error}.") from None


def _with_included(files: Mapping[str, Path], first: str) -> Iterator[tuple[str, str]]:
    names = [first]
    for name in names:
        if name not in files:
            raise CrossfleetError(f"its requirements name the file {name}, which it lacks. Add that to its inputs.")
        if len(names) > _MOST_FILES:
            raise CrossfleetError(f"its requirements lie in more than {_MOST_FILES} files. Join them.")
        text = _text(files[name])
        included = [os.path.normpath(Path(name).parent / each) for each in _INCLUDE.findall(text) if "://" not in each]
        names += [each for each in dict.fromkeys(included) if each not in names]
        yield name, text


def _expanded(line: str) -> str:
    expanded = os.path.expandvars(line)
    if unset := re.findall(r"\$\{(\w+)\}", expanded):
        raise CrossfleetError(f"its requirements use the variable {unset[0]}. Set that on the controller.")
    return expanded


def _require_protected(indexes: list[str], lines: list[str]) -> None:
    """pip would pass over such an index."""
    trusted = " ".join(line for line in lines if line.startswith("--trusted-host"))
    for url in indexes:
        host = re.split(r"[:/]", web.without_password(url).partition("//")[2])[0]
        if url.startswith("http:") and not (web.is_protected(url) or host in trusted):
            raise CrossfleetError(f"its index {web.without_password(url)} has plain HTTP. Use https.")


def _for_tests(pyproject: dict[str, Any], files: Mapping[str, Path]) -> list[str]:
    """Of the lists for all development only pytest's plugins count, since the rest is for the builder."""
    project = pyproject.get("project", {})
    lists = [*project.get("optional-dependencies", {}).items(), *pyproject.get("dependency-groups", {}).items()]
    for name in (*_FOR_TESTS, "dev"):
        paths = [files[each] for each in (f"requirements-{name}.txt", f"requirements_{name}.txt") if each in files]
        lists += [(name, re.findall(r"(?m)^\s*(\w[^#\\\n]*)", _text(path))) for path in paths]
    lines = [(name, line.strip()) for name, own in lists for line in own if isinstance(line, str)]
    wanted = [line for name, line in lines if name in _FOR_TESTS or (name == "dev" and line.startswith("pytest"))]
    itself = normal_name(project.get("name", ""))
    return ["pytest", *(line for line in wanted if normal_name(re.split(r"[^\w.-]", line)[0]) != itself)]
