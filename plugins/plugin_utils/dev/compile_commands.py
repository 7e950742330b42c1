"""A compile_commands.json for the user's own files, from the calls that the build has made to the compilers."""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path

from ...module_utils.builder.compiler_calls import read_calls
from ...module_utils.builder.sandbox.folders import Folders
from ...module_utils.commands import capture
from ...module_utils.unity.grouping import SOURCES

# GCC has these, and clangd would complain of them.
_ONLY_FOR_GCC = re.compile(r"--param=|-Wno-psabi$|-ffile-prefix-map=|-fmodule-mapper=|-fdeps-|-fmodules-ts$")
_PATH_OPTION = re.compile(r"(-I|-isystem|-iquote|-idirafter|)(/.*)")


def entries(calls: Path, folders: Folders, users_top: Path) -> list[dict[str, object]]:
    """`users_top` is the folder of which the build's sources are a copy."""
    found: dict[str, dict[str, object]] = {}
    for call in read_calls(calls):
        for source in (name for name in call.sources if name.endswith(SOURCES)):
            own = _users_path(call.folder / source, folders, users_top)
            if own.is_relative_to(users_top) and not own.is_relative_to(folders.work):
                others = [word for word in call.arguments if word not in call.sources and not _ONLY_FOR_GCC.match(word)]
                arguments = [
                    call.compiler,
                    *_as_the_target(call.compiler, folders),
                    *(_moved(word, folders, users_top) for word in others),
                ]
                place = _users_path(call.folder, folders, users_top)
                found[str(own)] = {"directory": str(place), "file": str(own), "arguments": [*arguments, str(own)]}
    return [found[name] for name in sorted(found)]


def _moved(word: str, folders: Folders, users_top: Path) -> str:
    path = _PATH_OPTION.fullmatch(word)
    return path[1] + str(_users_path(Path(path[2]), folders, users_top)) if path else word


def _users_path(path: Path, folders: Folders, users_top: Path) -> Path:
    """The user's own file if the build has a copy of it, and otherwise the file that the build has really read."""
    if folders.packages and path.is_relative_to("/usr") and (in_packages := folders.packages / str(path)[1:]).exists():
        return in_packages.resolve()
    real = path.resolve()
    if real.is_relative_to(folders.top) and (own := users_top / real.relative_to(folders.top)).exists():
        return own
    return real


def _as_the_target(compiler: str, folders: Folders) -> list[str]:
    target = folders.directory.library.target
    return [f"--target={target.triplet}", "-nostdlibinc", *_system_headers(compiler, target.flags)]


@functools.cache
def _system_headers(compiler: str, flags: str) -> list[str]:
    """The C and C++ libraries' headers. GCC's own, such as arm_neon.h, and the builder's would not suit clangd."""
    language = "c++" if compiler.endswith("++") else "c"
    said = capture([compiler, *flags.split(), "-E", "-Wp,-v", f"-x{language}", os.devnull, "-o", os.devnull])
    listed = [Path(each).resolve() for each in re.findall(r"(?m)^ (/.*)$", said)]
    own = [path for path in listed if not (path / "arm_acle.h").exists() and path != Path("/usr/include")]
    return [f"-idirafter{path}" if "c++" not in path.parts else f"-isystem{path}" for path in own]
