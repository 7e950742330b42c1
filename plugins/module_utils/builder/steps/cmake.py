"""A CMake build, in unity batches where the recipe asks for them."""

from __future__ import annotations

import collections
import re
from pathlib import Path
from typing import Mapping, Sequence

from ...files import without_comments
from ...unity import cmake_targets, grouping
from ...unity.planner import Planner, Pool
from ...unity.preprocessor import Command
from .. import environment, logs
from ..directory import BuildDirectory, StepFailed
from ..planned import Batching, CMakeStep
from ..systems.cmake import keeping_asserts
from . import batches, kept_objects

Batches = Mapping[Path, Mapping[Path, str]]  # for each batch's file, its members and the target of each

# Puts our changes after all of the project's own CMake code, which then needs no patch.
_HOOK = """
include_guard(GLOBAL)
function(crossfleet_replace_sources target batch)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  set(kept)
  foreach(source IN LISTS sources)
    get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${folder}")
    list(FIND ARGN "${path}" index)
    if(index EQUAL -1)
      list(APPEND kept "${source}")
    else()
      # Static objects are made in link order, so a batch stands where the earliest of its files stood.
      list(APPEND kept ${batch})
      set(batch "")
    endif()
  endforeach()
  # CMake refuses a target with nothing left to compile.
  set_property(TARGET ${target} PROPERTY SOURCES ${kept} "${CMAKE_BINARY_DIR}/batches/empty.cpp")
endfunction()
# At -O0 GCC places nops by source column, so it must read preprocessed text here as it does on a farm's worker.
function(crossfleet_do_not_optimise)
  set_property(TARGET ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O0 -no-integrated-cpp)
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL include "${CMAKE_BINARY_DIR}/crossfleet.cmake")
"""


def inputs(step: CMakeStep, variables: Mapping[str, str]) -> object:
    return [_arguments(step, variables, {}), without_comments(_HOOK)]


def build(directory: BuildDirectory, step: CMakeStep) -> None:
    query = directory.build / ".cmake/api/v1/query/codemodel-v2"
    query.parent.mkdir(parents=True)
    query.touch()
    has_batches = directory.library.tuning and bool(step.batching.rules)
    planned = _plan_batches(directory, step) if has_batches else {}
    _configure(directory, step, planned)
    if kept_objects.can_be_kept(directory):
        _compile_what_is_edited(directory, step, planned)
    else:
        _compile(directory, step, planned)
    if step.install:
        directory.run(["cmake", "--install", str(directory.build), "--strip"])


def _compile_what_is_edited(directory: BuildDirectory, step: CMakeStep, planned: Batches) -> None:
    kept = kept_objects.KeptObjects(directory)
    kept.restore()
    try:
        _compile(directory, step, planned)
    except StepFailed:
        if kept.save():
            raise
    else:
        if kept.save():
            return
    _compile(directory, step, planned)


def _compile(directory: BuildDirectory, step: CMakeStep, planned: Batches) -> None:
    while True:
        start = directory.log.stat().st_size
        try:
            command = ["ninja", "-C", str(directory.build), f"-j{directory.compilers.jobs}", *step.targets]
            directory.run(command, env=_environment(directory, step))
            return
        except StepFailed:
            # A batch's error may be the batch's fault. Its files, each alone, tell.
            failed = _failed_batches(directory.log, start, planned)
            if not failed:
                raise
            print(f"{logs.RETRY_MARK}, file by file: {', '.join(path.name for path in failed)}", flush=True)
            planned = {path: batch for path, batch in planned.items() if path not in failed}
            _configure(directory, step, planned)


def _configure(directory: BuildDirectory, step: CMakeStep, planned: Batches, probed: Sequence[str] = ()) -> None:
    (directory.build / "hook.cmake").write_text(_HOOK)
    lines = []
    if directory.library.tuning and (directory.recipe / "tuning.cmake").exists():
        lines.append(f'include("{directory.recipe}/tuning.cmake")')
    for target in probed:
        lines.append(f'if(TARGET {target})\n  crossfleet_replace_sources({target} "")\nendif()')
    for path, members in planned.items():
        for number, target in enumerate(dict.fromkeys(members.values())):
            files = " ".join(f"[[{file}]]" for file, owner in members.items() if owner == target)
            lines.append(f"crossfleet_replace_sources({target} [[{path if number == 0 else ''}]] {files})")
    (directory.build / "crossfleet.cmake").write_text("\n".join(lines) + "\n")
    arguments = _arguments(step, directory.environment, _for_a_users_project(directory))
    variables = _environment(directory, step)
    if directory.library.for_host:  # which may take a toolchain file for the sign of a cross build
        variables.pop("CMAKE_TOOLCHAIN_FILE", None)
    directory.run(["cmake", *arguments], env=variables)


def _for_a_users_project(directory: BuildDirectory) -> dict[str, str]:
    """The options that bring in asserts.cmake. A project may hand its toolchain file on to another within it."""
    options = {}
    if directory.library.is_supervised:
        options["CMAKE_PROJECT_INCLUDE_BEFORE"] = str(directory.support / "before_project.cmake")
        if not directory.library.for_host:
            options["CMAKE_TOOLCHAIN_FILE"] = str(directory.support / "library.cmake")
    return options


def _environment(directory: BuildDirectory, step: CMakeStep) -> dict[str, str]:
    variables = directory.environment
    if directory.library.is_supervised:
        variables.update(keeping_asserts(_definitions(step.options), directory.build))
        variables["CMAKE_TOOLCHAIN_FILE"] = str(directory.support / "asserts.cmake")
    return variables


def _definitions(options: Mapping[str, str]) -> list[str]:
    return [f"-D{name}={value}" for name, value in options.items()]


def _arguments(step: CMakeStep, variables: Mapping[str, str], defaults: Mapping[str, str]) -> list[str]:
    options = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_PREFIX": "$PREFIX",
        "CMAKE_INSTALL_LIBDIR": "lib",
        "CMAKE_INSTALL_RPATH": "$$ORIGIN",
        "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
        "CMAKE_C_COMPILER_LAUNCHER": "ccache",
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        "CMAKE_FIND_ROOT_PATH": "$DEPS;$CACHE/store",  # CMake 4 follows the links in $DEPS before it compares
        "CMAKE_POLICY_DEFAULT_CMP0051": "NEW",  # or a target's SOURCES leave out its object libraries
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",
        "CMAKE_PROJECT_INCLUDE": "$BUILD/hook.cmake",
        **({"CMAKE_TOOLCHAIN_FILE": "$TOOLCHAIN/toolchain.cmake"} if "TOOLCHAIN" in variables else {}),
        **defaults,
        **step.options,
    }
    words = ["-G", "Ninja", "-Wno-dev", "--no-warn-unused-cli", "-B", "$BUILD", "-S", step.source]
    words += _definitions(options)
    return [environment.substituted(word, variables) for word in words]


def _plan_batches(directory: BuildDirectory, step: CMakeStep) -> Batches:
    batching = step.batching
    (directory.build / "batches").mkdir()
    empty = directory.build / "batches/empty.cpp"
    empty.touch()
    # The empty file, added to a target, shows which command a batch would get there.
    _configure(directory, step, {}, probed=[name for rule in batching.rules for name in rule.targets])
    pools = _pools(directory.source, batching, cmake_targets.read(directory.build, empty))
    reader = grouping.SourceReader(directory.source, batching.shared, batching.renamed)
    plans = Planner(reader, batches.machine(directory), batching.after_each).plan([pool for pool, _ in pools])
    planned: dict[Path, dict[Path, str]] = {}
    for plan, (_, target_of) in zip(plans, pools):
        for batch in plan:
            first = batch[0].path
            # A number that counted all batches would rename, and so recompile, the rest when one of them splits.
            stem = f"{target_of[first]}-{first.stem}"
            number = sum(path.stem.rpartition("-")[0] == stem for path in planned)
            path = directory.build / "batches" / f"{stem}-{number}.cpp"
            path.write_text(grouping.source_text(batch, batching.after_each))
            planned[path] = {unit.path: target_of[unit.path] for unit in batch}
    return planned


def _pools(
    source: Path, batching: Batching, targets: Mapping[str, cmake_targets.CMakeTarget]
) -> list[tuple[Pool, dict[Path, str]]]:
    """Each pool, with the target of each of its files."""
    pools = []
    taken: set[tuple[str, Path]] = set()
    for rule in batching.rules:
        folders = tuple(f"{source}/{folder}" for folder in rule.folders) or ""
        by_command: dict[Command, dict[Path, str]] = collections.defaultdict(dict)
        for name in filter(targets.__contains__, rule.targets):
            command, files = targets[name]
            files = [file for file in files if str(file).startswith(folders) and (name, file) not in taken]
            taken.update((name, file) for file in files)
            by_command[command].update({file: name for file in files if file.name not in batching.alone})
        pools += [(Pool(command, list(target_of), rule.size), target_of) for command, target_of in by_command.items()]
    return pools


def _failed_batches(log: Path, start: int, planned: Batches) -> list[Path]:
    outputs = logs.matches(log, start, re.compile("FAILED: (.*)"))
    return [path for path in planned if any(f"/{path.name}.o" in line for line in outputs)]
