"""What a Python project asks for, read from its files. pip itself reads the requirements, on the builder."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils import web
from ...module_utils.builder.python.resolution import COMPILED_ENDINGS, PROJECT, OwnLock, PythonWish
from ...module_utils.errors import CrossfleetError
from ...module_utils.files import value_sha256
from ...module_utils.plain import to_plain
from ..schema.apps import App
from . import python_lists, python_locks
from .python_lists import name_in

PACKAGE = re.compile(r"(lib)?python3(\.\d+)?(-.*)?")  # those of Debian's that belong to Python itself, or hold modules
_INCLUDE = re.compile(r"(?m)^\s*(?:-[rc]|--requirement|--constraint)[ =]*([^\s#]+)")
_INDEX_LINE = re.compile(r"(?m)^\s*((?:-[if]|--(?:extra-)?index-url|--find-links|--trusted-host)[ =]*\S+|--no-index)")
_INDEX_URL = re.compile(r"(?:-i|--(?:extra-)?index-url)[ =]*(\S+)")
_COMMENT = re.compile(r"(?m)(^|\s)#.*")
_NAMED = re.compile(r"(?m)^\s*(\w[\w.-]*(?:[ \t\[<>=!~;@][^\\\n]*)?)\\?$")
_LISTS = re.compile(r"setup\.(py|cfg)|requirements[^/]*\.(txt|in)")
_PROSE = ("README", "LICEN", "VERSION", "CHANGE", "CMAKELISTS")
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

    lock_name = next((name for name in python_locks.NAMES if name in files), "")
    lock = python_locks.read(lock_name, _toml(files, lock_name)) if lock_name else python_locks.NONE
    if not lock_name and pyproject.get("tool", {}).get("uv", {}).get("sources"):
        raise CrossfleetError("its pyproject.toml has sources for uv, and it has no uv.lock. Run `uv lock`.")
    declared = [PROJECT] if is_dynamic else [lock.in_place(line) for line in _declared(pyproject, files, lock_name)]
    has_listed = "requirements.txt" in files and not (lock_name and declared)
    texts = dict(_with_included(files, "requirements.txt")) if "requirements.txt" in files else {}
    if not has_listed:  # it is usually an export of the lock
        _require_among(
            _lines(texts.values()), lock.hashes, f"its requirements.txt names {{}}, which its {lock_name} lacks"
        )
        texts = {}
    has_hashes = any("--hash" in _COMMENT.sub("", text) for text in texts.values())
    if has_hashes:
        hashed = [name_in(line) for line in _lines(texts.values())]
        _require_among(declared, hashed, "it needs {}, for which its requirements.txt has no hash")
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
    deciding = [to_plain(wish), texts, _other_lists(files, texts), pyproject.get("build-system")]
    deciding += [pyproject] if is_dynamic else [project.get("dependencies"), project.get("optional-dependencies")]
    digest = value_sha256(web.without_password(json.dumps(deciding, default=str)))[:16]
    return PythonProject(wish, digest, project.get("requires-python", ""))


def _declared(pyproject: dict[str, Any], files: Mapping[str, Path], lock_name: str) -> list[str]:
    """The dependencies of a project that no build backend is asked about."""
    project = pyproject.get("project", {})
    if "dependencies" in project:
        return list(project["dependencies"])
    if of_poetry := python_lists.of_poetry(pyproject.get("tool", {}).get("poetry", {})):
        if lock_name:
            return of_poetry
        if "requirements.txt" not in files:
            raise CrossfleetError("only Poetry reads the versions in its pyproject.toml. Run `poetry lock`.")
    if "requirements.txt" in files or lock_name == "pylock.toml":
        return []
    if "dependencies" in project.get("dynamic", []):
        raise CrossfleetError("its dependencies are dynamic, and no backend says what they are. Add a [build-system].")
    if "Pipfile" in files:
        raise CrossfleetError("only Pipenv reads its Pipfile. Run `pipenv requirements >requirements.txt`.")
    return []


def _lines(texts: Iterable[str]) -> list[str]:
    """Those of requirements files that name a distribution."""
    return [line.strip() for text in texts for line in _NAMED.findall(_COMMENT.sub("", text))]


def _require_among(lines: list[str], names: Collection[str], fault: str) -> None:
    """A line with a marker may be for another machine."""
    for line in lines:
        if line != PROJECT and ";" not in line and name_in(line) not in names:
            raise CrossfleetError(f"{fault.format(name_in(line))}. Bring the two into line, or exclude one.")


def _other_lists(files: Mapping[str, Path], requirements: Mapping[str, str]) -> dict[str, str]:
    """The files from which a backend may take dependencies: the project's, those that they name, and a folder's."""
    own = {name: _text(path) for name, path in files.items() if _LISTS.fullmatch(name)}
    said = "\n".join(
        [*own.values(), *requirements.values(), *(_text(files[name]) for name in files if name == "pyproject.toml")]
    )
    for name in files:
        folder, _, file = name.rpartition("/")
        is_a_list = file.endswith((".txt", ".in")) and file in said and not file.upper().startswith(_PROSE)
        is_a_dependency = bool(folder) and folder in said and file in ("pyproject.toml", "setup.py", "setup.cfg")
        if is_a_list or is_a_dependency:
            own[name] = _text(files[name])
    return dict(sorted(own.items()))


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
    in_files = {}
    for title in python_lists.FOR_DEVELOPMENT:
        for name in {f"requirements-{title}.txt", f"requirements_{title}.txt"} & files.keys():
            in_files[title] = _lines(text for each, text in _with_included(files, name) if each != "requirements.txt")
    return python_lists.for_tests(pyproject, in_files)
