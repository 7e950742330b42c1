"""What a run found, saved as each board finishes, so that a run that dies still has a report.

Each run has a folder of its own under OUTPUT/results. Runs that share an output folder, as
slices of one job do, therefore never touch each other's results.
"""

from __future__ import annotations

import dataclasses
import shutil
import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import value_sha256
from ...module_utils.plain import from_plain
from .folder import OutputFolder
from .results import BoardResult, Problem, Status, Timing
from .stored import file_name, read_stored, write_stored

SUPERSEDED_RUNS_KEPT = 5  # not none, since such a run may still be going

# Ansible loads an action plugin before it forks the task's worker, so all tasks of a run have the same name.
RUN_NAME = f"run-{uuid.uuid4().hex[:16]}"


@dataclass
class Run:
    folder: Path
    action: str
    started: float
    boards: list[str]
    finished: bool = False

    @property
    def output_dir(self) -> Path:
        return self.folder.parents[1]

    def board(self, name: str) -> BoardResult:
        return _board(self.folder, name)

    def problems(self) -> list[Problem]:
        return _problems(self.folder)

    def timings(self) -> list[Timing]:
        return [Timing(**value) for value in _entries(self.folder / "timings")]

    def last_saved(self) -> float:
        return max([self.started, *(path.stat().st_mtime for path in self.folder.glob("*/*.json"))])


def start_run(output_dir: Path, boards: Iterable[str], action: str) -> Run:
    """Begin this run's results, with every board `not_reached`."""
    folder = _own_folder(output_dir)
    if folder.exists():
        shutil.rmtree(folder)
    write_stored(folder / "run.json", {"action": action, "started": time.time(), "boards": list(boards)})
    _prune(output_dir)
    return _run(folder)


def has_started(output_dir: Path) -> bool:
    """Whether this run has begun its results, and so will end with a report."""
    return (_own_folder(output_dir) / "run.json").exists()


def finish_run(output_dir: Path) -> Run:
    path = _own_folder(output_dir) / "run.json"
    write_stored(path, {**read_stored(path), "finished": True})
    return _run(path.parent)


def save_board(output_dir: Path, result: BoardResult) -> None:
    write_stored(_board_path(_own_folder(output_dir), result.name), dataclasses.asdict(result))


def load_board(output_dir: Path, name: str) -> BoardResult:
    """What this run has saved of a board."""
    return _board(_own_folder(output_dir), name)


def save_problem(output_dir: Path, step: str, message: str, log: str = "") -> None:
    _append(_own_folder(output_dir) / "problems", {"step": step, "message": message, "log": log})


def problems(output_dir: Path) -> list[Problem]:
    return _problems(_own_folder(output_dir))


def save_timing(output_dir: Path, step: str, seconds: float) -> None:
    """Note a step's time for the report, if this run has one."""
    if _own_folder(output_dir).exists():
        _append(_own_folder(output_dir) / "timings", {"step": step, "seconds": seconds})


def saved_runs(output_dir: Path) -> list[Run]:
    """The runs whose results the folder holds, oldest first."""
    runs = [_run(folder) for folder in _run_folders(output_dir)]
    return sorted(runs, key=lambda run: run.started)


def own_name() -> str:
    """The name of this run, in the results and in the boards' histories."""
    return RUN_NAME


def _own_folder(output_dir: Path) -> Path:
    return OutputFolder(output_dir).run(RUN_NAME)


def _run_folders(output_dir: Path) -> list[Path]:
    return [path.parent for path in OutputFolder(output_dir).results.glob("*/run.json")]


def _prune(output_dir: Path) -> None:
    """Remove runs that hold no board's latest result. Runs that cannot be read are left for their owner."""
    superseded = []
    seen: set[str] = set()
    runs = []
    for folder in _run_folders(output_dir):
        try:
            runs.append(_run(folder))
        except (CrossfleetError, FileNotFoundError):
            continue
    for run in sorted(runs, key=lambda run: -run.started):
        if seen.issuperset(run.boards) and run.folder != _own_folder(output_dir):
            superseded.append(run.folder)
        seen.update(run.boards)
    for folder in superseded[SUPERSEDED_RUNS_KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)  # another slice may be pruning too


def _run(folder: Path) -> Run:
    return Run(folder, **read_stored(folder / "run.json"))


def _board(folder: Path, name: str) -> BoardResult:
    path = _board_path(folder, name)
    return from_plain(BoardResult, read_stored(path)) if path.exists() else BoardResult(name, Status.NOT_REACHED)


def _board_path(folder: Path, name: str) -> Path:
    return folder / "boards" / f"{file_name(name)}.json"


def _problems(folder: Path) -> list[Problem]:
    return [Problem(**value) for value in _entries(folder / "problems")]


def _append(folder: Path, value: dict[str, Any]) -> None:
    write_stored(folder / f"{time.time_ns()}-{value_sha256(value)[:12]}.json", value)


def _entries(folder: Path) -> list[dict[str, Any]]:
    return [read_stored(path) for path in sorted(folder.glob("*.json"))]
