"""Which of a project's programs a release has, and their launchers."""

from __future__ import annotations

import dataclasses
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Collection

from ...errors import CrossfleetError
from ..planned import ProjectStep
from ..sandbox import tools
from ..sandbox.folders import Folders
from ..systems.table import SYSTEMS
from . import elf
from .installed import PROGRAM_FOLDERS


@dataclass(frozen=True)
class Program:
    path: Path  # in the release
    built_at: Path | None = None  # if it was not installed


def place(folders: Folders, step: ProjectStep, of_tests: Collection[Path]) -> dict[str, Program]:
    """Put the programs in libexec, and their launchers in bin."""
    top = folders.directory.prefix
    for folder in ("bin", "lib", "libexec"):
        (top / folder).mkdir(exist_ok=True)
    system = SYSTEMS[step.build.system]
    step = dataclasses.replace(step, programs=[Path(name).name for name in step.programs])
    installed = _installed(folders)
    compiled = {name: path for name, path in installed.items() if not is_script(path)}
    may_have_others = (step.programs or not compiled) and not system.installs_all_programs
    built = _built(folders, of_tests if not step.programs else ()) if may_have_others else {}
    interpreters = {name: path for name, path in installed.items() if name in system.interpreters}
    own = {name: path for name, path in installed.items() if name not in interpreters or name in step.programs}
    if not (own or built or system.ships_its_folder):
        _refuse_another_machines(folders)
    chosen = _choose(step, own, built)
    main = _main(step, chosen, are_wanted=bool(compiled) or not built or not system.builds_helpers)
    # Another script stays where it is, since it may be one that is sourced.
    wanted = chosen if system.installs_all_programs else (main, *step.programs)
    launched = {name: path for name, path in chosen.items() if name in wanted or not is_script(path)}
    launched.update(interpreters)

    programs = _take_each_once(top, launched, installed)
    for name in {*compiled, *programs} & set(installed):
        installed[name].unlink()
    for name, program in programs.items():
        _write_launcher(folders, step, name, program)
        if name in installed and not installed[name].exists():
            installed[name].symlink_to(f"../bin/{name}")
    _link_neighbours(top, programs)
    if main:
        _write_launcher(folders, step, step.app, programs[main])
    else:
        choice = f"{step.app} has several programs: {' '.join(chosen)}. Name the main one first in its programs."
        tools.write_script(top / "bin" / step.app, f"echo '{choice}' >&2\nexit 2")
    return programs


def is_script(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"#!"


def _is_plain_name(path: Path) -> bool:
    return bool(re.fullmatch(r"\w[\w.+-]*", path.name, re.ASCII))


def _is_compiled_program(folders: Folders, path: Path) -> bool:
    return elf.is_for(folders.directory.library.target, path) and elf.read(path).is_program


def _installed(folders: Folders) -> dict[str, Path]:
    """A copy from a zip file or a Windows disk may have lost the executable bit."""
    paths = [path for folder in PROGRAM_FOLDERS for path in sorted(folders.directory.prefix.glob(f"{folder}/*"))]
    own = [path for path in reversed(paths) if folders.directory.prefix in Path(os.path.realpath(path)).parents]
    files = [path for path in own if path.is_file() and _is_plain_name(path)]
    programs = {
        real for real in set(map(Path.resolve, files)) if is_script(real) or _is_compiled_program(folders, real)
    }
    found = {path.name: path for path in files if path.resolve() in programs}
    return dict(sorted(found.items()))


def _built(folders: Folders, left_out: Collection[Path]) -> dict[str, Path]:
    """The programs that the build has made, by name. Of two with one name, the one in fewer folders counts."""
    paths = sorted((path for path in folders.made() if _is_plain_name(path)), key=lambda path: -len(path.parts))
    found = {path.name: path for path in paths if _is_compiled_program(folders, path)}
    return dict(sorted(({name: path for name, path in found.items() if path not in left_out} or found).items()))


def _refuse_another_machines(folders: Folders) -> None:
    target = folders.directory.library.target
    for path in (*folders.directory.prefix.glob("bin/*"), *folders.made()):
        if elf.is_binary(path) and not elf.is_for(target, path) and elf.read(path).is_program:
            raise CrossfleetError(
                f"it made {path.name} for another machine than {target.architecture}, and no program for this target. "
                "Have it call gcc, cargo or go by their plain names, and choose no machine itself, as with GOARCH"
            )


def _choose(step: ProjectStep, installed: dict[str, Path], built: dict[str, Path]) -> dict[str, Path]:
    every = {**built, **installed}
    if not every and SYSTEMS[step.build.system].ships_its_folder:
        raise CrossfleetError(
            "it has no program for this target, and no script that starts with #!. Compare `file PROGRAM` with the "
            "board, and put the programs in the project's top folder or in its bin"
        )
    if not every:
        raise CrossfleetError(
            "it made no program for this target. If its programs are not built by default, name them in "
            f"crossfleet_apps.{step.app}.targets. If it is only a library, put it in crossfleet_libraries"
        )
    for name in step.programs:
        if name not in every:
            raise CrossfleetError(
                f"it made no program {name}, which crossfleet_apps.{step.app}.programs names. "
                f"It made {', '.join(every)}"
            )
    return {name: every[name] for name in step.programs} or every


def _main(step: ProjectStep, chosen: dict[str, Path], are_wanted: bool) -> str:
    """The main program, if any: the one with the app's name, else the first that is named, else the only one."""
    if step.app in chosen:
        return step.app
    alike = [name for name in chosen if name.lower().replace("-", "_") == step.app.replace("-", "_")]
    compiled = [name for name, path in chosen.items() if not is_script(path)]
    for candidates in (step.programs[:1], alike, compiled, list(chosen)):
        if len(candidates) == 1:
            return candidates[0]
    if step.needs_main or not are_wanted:
        raise CrossfleetError(
            f"it made {', '.join(chosen)}. "
            f"Name those to ship in crossfleet_apps.{step.app}.programs, the main one first"
        )
    return ""


def _take_each_once(top: Path, launched: dict[str, Path], installed: Collection[str]) -> dict[str, Program]:
    """A program's other names stay links to it, and so does a link to one that is installed elsewhere."""
    programs, copies = {}, {}
    for name, path in sorted(launched.items(), key=lambda item: item[1].is_symlink()):
        # A project may have a folder of its own name in libexec. From either place, ../share is the same.
        copy = top / ("programs" if (top / "libexec" / name).exists() else "libexec") / name
        copy.parent.mkdir(exist_ok=True)
        real = path.resolve()
        if name in installed and str(real.parent.relative_to(top)) not in PROGRAM_FOLDERS:
            copies[real] = real
        if real in copies:
            copy.symlink_to(os.path.relpath(copies[real], copy.parent))
        else:
            copies[real] = shutil.copyfile(path, copy)
        copy.chmod(0o755)
        programs[name] = Program(copy, None if name in installed else path)
    return dict(sorted(programs.items()))


def _write_launcher(folders: Folders, step: ProjectStep, name: str, program: Program) -> None:
    top = folders.directory.prefix
    text = (folders.directory.support / "launch.sh").read_text()
    launcher = top / "bin" / name
    if launcher.is_dir():
        raise CrossfleetError(f"it installs a folder bin/{name}, where the app's launcher goes. Rename the app")
    launcher.unlink(missing_ok=True)
    launcher.write_text(text.replace("@APP@", step.app).replace("@PROGRAM@", str(program.path.relative_to(top))))
    launcher.chmod(0o755)


def _link_neighbours(top: Path, programs: dict[str, Program]) -> None:
    """A program looks beside itself for what was installed beside it."""
    homes = {program.path.parent for program in programs.values()}
    for path in [path for folder in PROGRAM_FOLDERS for path in sorted(top.glob(f"{folder}/*"))]:
        for link in (home / path.name for home in homes):
            if not os.path.lexists(link):
                link.symlink_to(os.path.relpath(path, link.parent))
