"""A Python app's programs: its entry points and scripts, and whether they have what they import."""

from __future__ import annotations

import dataclasses
import importlib.metadata
import json
import re
from pathlib import Path
from typing import Sequence

from ...app_format import BoardsPython
from ...errors import CrossfleetError, some_of
from ...files import read_json, write_json
from ...plain import from_plain, to_plain
from ..planned import BOARDS_PYTHON, HIDDEN, ProjectStep
from ..sandbox.folders import Folders
from . import layout
from .builders_python import BuildersPython

_NO_PROGRAM = re.compile(r"(setup|conftest|noxfile|__init__|test_.*|.*_test)\.py")
# Debian's policy names a package after its module. These are the usual ones that differ.
_PACKAGES = {"PIL": "pil", "cv2": "opencv", "RPi": "rpi.gpio", "tkinter": "tk", "hailo_platform": "hailort"}


def choose(folders: Folders, step: ProjectStep, entry_points: Sequence[str]) -> dict[str, str]:
    """Each program's path in the release, by its name."""
    of_dependencies = folders.directory.required("python_release") / layout.PREFIX / "bin"
    chosen = {name: f"{layout.PREFIX}/bin/{name}" for name in entry_points}
    for name in step.programs or ([] if entry_points else [_main_script(folders, step.app)]):
        if name in entry_points or name in ("python", "python3"):
            continue
        if (folders.source / name).is_file():
            chosen[Path(name).name] = f"{layout.SCRIPTS}/{name}"
        elif (of_dependencies / name).is_file():
            chosen[name] = f"{layout.PREFIX}/bin/{name}"
        else:
            raise CrossfleetError(
                f"crossfleet_apps.{step.app}.programs names {name}, which is neither a file of the project nor an "
                f"entry point. It has {some_of([*entry_points, *_scripts(folders)]) or 'none'}"
            )
    return chosen


def _scripts(folders: Folders) -> list[str]:
    return sorted(path.name for path in folders.source.glob("*.py") if not _NO_PROGRAM.fullmatch(path.name))


def _main_script(folders: Folders, app: str) -> str:
    scripts = _scripts(folders)
    own = [name for name in scripts if name.lower().replace("-", "_") == f"{app.replace('-', '_')}.py"]
    for candidates in (own, [name for name in scripts if name == "main.py"], scripts):
        if len(candidates) == 1:
            return candidates[0]
    raise CrossfleetError(
        f"it has no entry point, and {f'the scripts {some_of(scripts)}' if scripts else 'no script at its top'}. "
        f"Name its programs in crossfleet_apps.{app}.programs, the main one first"
    )


def require_imports(folders: Folders, python: BuildersPython, scripts: Sequence[Path]) -> None:
    """Stop if a program would not even start. What the board's own Python must have is noted, for its admission.

    The release has only the project's own files so far.
    """
    top, others = folders.directory.prefix, folders.directory.required("python_release")
    site = Path(layout.PREFIX, layout.SITE)
    entry_points = [
        each for own in importlib.metadata.distributions(path=[str(top / site)]) for each in own.entry_points
    ]
    modules = [each.value.partition(":")[0].strip() for each in entry_points if each.group.endswith("_scripts")]
    asked = {"folders": [str(top / site)], "scripts": list(map(str, scripts)), "modules": modules}
    imported = json.loads(python.run([python.support / "find_imports.py", json.dumps(asked)]))

    listed = others / HIDDEN / BOARDS_PYTHON
    board = from_plain(BoardsPython, read_json(listed)) if listed.exists() else None
    standard = (python.packages / "usr" if board else others / layout.PREFIX) / "lib" / python.name
    available = _modules_in([others / site, standard, standard / "lib-dynload"])
    lacking = {name: importer.replace(f"{top}/", "") for name, importer in imported.items() if name not in available}
    name = min((name for name in lacking if "." in name), default="")
    if name:
        raise CrossfleetError(
            f"{_as_in_the_project(lacking[name])} imports {name}, which is not in the release. If the project has it, "
            "add it to the packages that its build backend takes"
        )
    if board:
        guessed = {name: "python3-" + _PACKAGES.get(name, name.lower().replace("_", "-")) for name in lacking}
        write_json(
            top / HIDDEN / BOARDS_PYTHON, to_plain(dataclasses.replace(board, modules={**guessed, **board.modules}))
        )
    elif lacking:
        name, importer = min(lacking.items())
        raise CrossfleetError(
            f"{_as_in_the_project(importer)} imports {name}, which neither the project nor its "
            "requirements have. Add its distribution to the requirements, or Debian's package to the app's packages. "
            "If it is one of the board's own, as picamera2 is, set board_python: true"
        )
    _require_metadata_met(folders, python, [top / site, others / site], board)


def _as_in_the_project(path: str) -> str:
    return re.sub(f"^({layout.PREFIX}/{layout.SITE}|{layout.SCRIPTS})/", "", path)


def _modules_in(folders: Sequence[Path]) -> set[str]:
    """A .pth file may add a folder, and that of setuptools adds distutils."""
    lines = [(path.parent, line) for folder in folders for path in folder.glob("*.pth") for line in _lines(path)]
    added = [folder / line for folder, line in lines if re.fullmatch(r"[\w.-][\w./-]*", line)]
    names = {path.name.partition(".")[0] for folder in (*folders, *added) for path in folder.glob("*")}
    return names | ({"distutils"} if "_distutils_hack" in names else set())


def _lines(path: Path) -> list[str]:
    return path.read_text(errors="replace").splitlines()


def _require_metadata_met(
    folders: Folders, python: BuildersPython, sites: Sequence[Path], board: BoardsPython | None
) -> None:
    """A source may ask for more once it is built on the board, and a lock may be older than the project."""
    command = [f"{python.support}/for_board.py", "unmet", json.dumps(board.distributions if board else {})]
    unmet = python.run([*command, *sites], env=python.as_the_board(folders.directory.library.target)).splitlines()
    if unmet:
        raise CrossfleetError(f"{some_of(unmet)}, which its requirements do not bring. Add that to them")
