"""For each kind of step: its title, what of it goes into the key, and how it is run."""

from __future__ import annotations

from ...plain import to_plain
from .. import environment
from ..directory import BuildDirectory
from ..planned import (
    CMakeStep,
    PackagesStep,
    ProjectStep,
    PythonStep,
    RelocateStep,
    RunStep,
    SConsStep,
    ScriptStep,
    Step,
    SystemStep,
    ToolsStep,
)
from ..sandbox import packages
from . import cmake, project, python, relocation, scons

_BASH = ("bash", "-e", "-o", "pipefail", "-c")
_TITLES = {
    CMakeStep: "cmake",
    SConsStep: "scons",
    RunStep: "run",
    PackagesStep: "packages",
    ToolsStep: "tools",
    PythonStep: "python",
    RelocateStep: "relocate",
}


def title(step: Step) -> str:
    if isinstance(step, ProjectStep):
        return step.build.system
    if isinstance(step, SystemStep):
        return step.system
    return step.script if isinstance(step, ScriptStep) else _TITLES[type(step)]


def inputs(step: Step, variables: dict[str, str]) -> object:
    """The step, and what we add to it, given the build's variables."""
    if isinstance(step, CMakeStep):
        return [to_plain(step), cmake.inputs(step, variables)]
    if isinstance(step, RunStep):
        return [_BASH, step.commands, environment.for_plain_commands(variables)]
    return to_plain(step)


def run(step: Step, directory: BuildDirectory) -> None:
    if isinstance(step, CMakeStep):
        cmake.build(directory, step)
    elif isinstance(step, SConsStep):
        scons.build(directory, step)
    elif isinstance(step, ScriptStep):
        directory.run_script(step.script)
    elif isinstance(step, RunStep):
        variables = environment.for_plain_commands(directory.environment)
        directory.run([*_BASH, step.commands], name="its commands", env=variables)
    elif isinstance(step, ProjectStep):
        project.build_app(directory, step)
    elif isinstance(step, SystemStep):
        project.build_library(directory, step)
    elif isinstance(step, PackagesStep):
        packages.unpack(directory)
    elif isinstance(step, ToolsStep):
        python.unpack_tools(directory)
    elif isinstance(step, PythonStep):
        python.install(directory, step)
    else:
        relocation.relocate(directory.prefix, directory.deps)
