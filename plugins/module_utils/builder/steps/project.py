"""The steps that run one of the build systems: that of an app, and that of a user's library."""

from __future__ import annotations

import dataclasses
import re

from ...errors import CrossfleetError
from .. import environment
from ..directory import BuildDirectory
from ..planned import ProjectStep, PythonStep, SystemStep, placeholder_prefix
from ..release import installed
from ..release.gather import Gathered, gather
from ..sandbox import system_commands
from ..sandbox.folders import Folders, arrange
from ..sandbox.shell import Shell
from ..systems.table import SYSTEMS


def folders_of(directory: BuildDirectory) -> Folders:
    for step in directory.library.steps:
        if isinstance(step, ProjectStep):
            return Folders(directory, placeholder_prefix(step.app), step.inputs)
        if isinstance(step, PythonStep):
            return Folders(directory, placeholder_prefix(step.app))
    return Folders(directory, str(directory.prefix))


def build_app(directory: BuildDirectory, step: ProjectStep) -> None:
    shell = prepare(directory, step.build)
    try:
        record = build_and_gather(shell, step).record
    finally:
        if shell.kept:
            shell.kept.save()
    dataclasses.replace(record, notes=[*shell.notes, *record.notes]).write(directory.entry)


def build_and_gather(shell: Shell, step: ProjectStep) -> Gathered:
    system = SYSTEMS[step.build.system]
    build = with_inputs_in_place(step.build, shell.folders)
    system.build(shell, build)
    shell.notes += system_commands.notes(shell.folders)
    tests = system.tests(shell, build, step.test_command) if step.test_command else []
    if step.test_command and not tests:
        raise CrossfleetError("its checks ask for its own tests, and it has none. Turn them on in its options")
    try:
        return gather(shell.folders, step, tests)
    except CrossfleetError as error:
        raise CrossfleetError(shell.folders.with_users_paths(str(error))) from None


def with_inputs_in_place(step: SystemStep, folders: Folders) -> SystemStep:
    """Only the imitated board has an input at its absolute path. Without that, an option leads to the input's copy."""
    copies = {path: str(folders.top / name) for path, name in folders.inputs.absolute.items()}
    if step.imitates_board or not copies:
        return step
    paths = re.compile(rf"({'|'.join(map(re.escape, copies))})(?![^/:;, ])")
    arguments = [paths.sub(lambda found: copies[found[1]], word) for word in step.arguments]
    return dataclasses.replace(step, arguments=arguments)


def build_library(directory: BuildDirectory, step: SystemStep) -> None:
    arguments = [environment.substituted(word, directory.environment) for word in step.arguments]
    shell = prepare(directory, step)
    SYSTEMS[step.system].build(shell, dataclasses.replace(step, arguments=arguments))
    installed.move_to_prefix(shell.folders)


def prepare(directory: BuildDirectory, step: SystemStep) -> Shell:
    folders = folders_of(directory)
    arrange(folders)
    return SYSTEMS[step.system].shell(folders, step)
