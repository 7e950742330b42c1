"""The one step of an app's build."""

from __future__ import annotations

import os

from ...errors import CrossfleetError
from ..directory import BuildDirectory
from ..planned import ProjectStep
from . import reads, release, shell, systems, tests
from .folders import Folders, arrange
from .kept import KeptBuild
from .record import ProjectRecord


def run(directory: BuildDirectory, step: ProjectStep) -> None:
    os.umask(0o022)  # so that only the project makes a file private
    folders = Folders(directory, step.prefix)
    arrange(folders, step.private_files)
    kept = KeptBuild(folders)
    prepared = shell.prepare(folders, step, kept)
    kept.take_up()
    try:
        _build(prepared, step)
    finally:
        kept.put_away()


def _build(prepared: shell.Shell, step: ProjectStep) -> None:
    folders = prepared.folders
    systems.build(prepared, step)
    found_tests = tests.find(prepared, step.system) if step.runs_tests else []
    read = reads.collect(folders)
    try:
        notes = release.gather(folders, step, found_tests)
    except CrossfleetError as error:
        raise CrossfleetError(folders.as_at_home(str(error))) from None
    ProjectRecord(read, notes).write(folders.directory.entry)
