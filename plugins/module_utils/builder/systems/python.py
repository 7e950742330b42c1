"""Python. The app's dependencies are a library of their own, which steps/python.py has installed."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Sequence

from ... import trees
from ...app_format import Test
from ...errors import CrossfleetError
from ...languages import PYTHON
from ..planned import BOARDS_PYTHON, HIDDEN, SystemStep
from ..python import layout, programs, wheels
from ..python.builders_python import BuildersPython
from ..sandbox import shell as shells
from ..sandbox import tools
from ..sandbox.folders import Folders
from ..sandbox.shell import Shell
from ..sandbox.withheld import Withheld
from .base import BuildSystem, Values, joined

_TEST_FILES = ("test_*.py", "*_test.py", "conftest.py")
_STARTED_SCRIPT = re.compile(rf'(?m)^exec .*/{layout.INTERPRETER}" "\S*?/({layout.SCRIPTS}/.*)" "\$@"$')


class PythonSystem(BuildSystem):
    name = "python"
    build_files = ("pyproject.toml", "setup.py", "requirements.txt")
    needs_build_file = False
    language = PYTHON
    prefix_option = ""
    test_commands = ("pytest",)
    installs_all_programs = True
    interpreters = ("python", "python3")

    def refusal(self, keys: Sequence[str]) -> str:
        return "with build: python, nothing takes targets. Name its programs instead." if "targets" in keys else ""

    def default_prefix(self, folders: Folders) -> str:
        return ""

    def words(self, name: str, values: Values) -> list[str]:
        return [f"{name}={joined(values, ';', 'true', 'false')}"]

    def shell(self, folders: Folders, step: SystemStep) -> Shell:
        if not folders.directory.needed("python_build"):
            return shells.without_compilers(folders)
        return super().shell(folders, step)

    def build(self, shell: Shell, step: SystemStep) -> None:
        folders = shell.folders
        directory, app = folders.directory, folders.directory.library.project_step
        prefix = folders.staged_prefix / layout.PREFIX if app else folders.staged_prefix
        scripts = folders.work / "tools/scripts"
        if app:  # before a backend has littered it
            withheld = Withheld(folders)
            withheld.copy_folder(folders.source, scripts, with_source_code=False)
        if directory.needed("python_build"):
            wheel = wheels.build(shell, step.arguments)
            wheels.install(BuildersPython.of(directory), directory.library.target, [wheel], prefix)
        elif step.arguments:
            raise CrossfleetError("it is no package, so no build backend takes its options. Remove them")
        if app:
            chosen = programs.choose(folders, app, sorted(path.name for path in prefix.glob("bin/*")))
            if not directory.needed("python_build") or any(each.startswith(layout.SCRIPTS) for each in chosen.values()):
                scripts.rename(_made(folders.staged_prefix) / layout.SCRIPTS)
                shell.notes += withheld.notes()
            _install_interpreter(folders)
            _write_starters(folders, chosen)

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        folders = shell.folders
        directory, release = folders.directory, "$CROSSFLEET_RELEASE"
        shutil.copytree(directory.required("python_tests"), folders.build / "pytest")
        script = shutil.copy(directory.support / "run_pytest.py", folders.build / "pytest")
        tools_folder = shlex.quote(str(folders.build / "pytest" / layout.SITE))
        (folders.build / "run").write_text(
            f'export PYTHONPATH="{release}/{layout.SCRIPTS}":{tools_folder}\n'
            f'exec "{release}/bin/python3" {shlex.join([str(script), *_installed_modules(folders)])}\n'
        )
        return [Test("pytest", ["sh", str(folders.build / "run")], str(folders.source), runner="pytest")]

    def finish(self, folders: Folders) -> None:
        directory, top = folders.directory, folders.directory.prefix
        python = BuildersPython.of(directory)
        own = [path for path in trees.listing(top).values() if path.suffix == ".py" and _is_the_projects(path, top)]
        if errors := python.compile(own, top, "checked-hash"):
            raise CrossfleetError(
                f"{python.name} cannot compile all of it. Mend that, or put the file in the app's exclude.\n"
                + errors.replace(f"{top}/", "")[:2000]
            )
        starters = [path for folder in ("bin", "libexec") for path in top.glob(f"{folder}/*") if not path.is_symlink()]
        scripts = [name for path in starters for name in _STARTED_SCRIPT.findall(path.read_text(errors="replace"))]
        programs.require_imports(folders, python, [top / name for name in sorted(set(scripts))])
        for launcher in top.glob("bin/*.py"):
            if not os.path.lexists(launcher.with_suffix("")):
                launcher.with_suffix("").symlink_to(launcher.name)
        _link_dependencies(directory.required("python_release"), top)


def _installed_modules(folders: Folders) -> list[str]:
    """Those that the tests are to take from the release. One that holds tests must come from the project's folder."""
    names = {path.name.partition(".")[0] for path in (folders.staged_prefix / layout.PREFIX / layout.SITE).glob("*")}
    with_tests = [path for pattern in _TEST_FILES for path in folders.source.rglob(pattern)]
    parents = {part for path in with_tests for part in path.relative_to(folders.source).parts}
    return sorted(name for name in names - parents if name.isidentifier())


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _is_the_projects(path: Path, top: Path) -> bool:
    return path.relative_to(top).parts[0] in (layout.PREFIX, layout.SCRIPTS) and path.is_file()


def _install_interpreter(folders: Folders) -> None:
    directory, top = folders.directory, folders.staged_prefix
    _made(top / layout.PREFIX / "bin")
    if (directory.required("python_release") / HIDDEN / BOARDS_PYTHON).exists():
        (top / layout.INTERPRETER).symlink_to(f"/usr/bin/{BuildersPython.of(directory).name}")
        (top / layout.PREFIX / "pyvenv.cfg").write_text("home = /usr/bin\ninclude-system-site-packages = true\n")
        for name in PythonSystem.interpreters:
            tools.write_script(top / "bin" / name, _starting(folders, []))
    else:
        shutil.copy(f"{folders.packages}/usr/bin/python3", top / layout.INTERPRETER)
        for name in PythonSystem.interpreters:
            (_made(top / "bin") / name).symlink_to(f"../{layout.INTERPRETER}")


def _write_starters(folders: Folders, chosen: dict[str, str]) -> None:
    others = folders.directory.required("python_release")
    for name, place in chosen.items():
        path = next((top / place for top in (folders.staged_prefix, others) if (top / place).exists()), None)
        if not path:
            raise CrossfleetError(f"its program {name} is private or hidden. To ship it, name it in the app's inputs")
        with path.open("rb") as stream:
            first = stream.readline(200)
        is_python = b"python" in first or not first.startswith((b"#!", b"\x7fELF"))
        tools.write_script(folders.staged_prefix / "bin" / name, _starting(folders, [place], is_python))


def _starting(folders: Folders, places: list[str], is_python: bool = True) -> str:
    """As in a virtual environment, the dependencies' own programs are on its PATH."""
    words = " ".join(f'"{folders.prefix}/{place}"' for place in (*([layout.INTERPRETER] if is_python else []), *places))
    return f'export PATH="{folders.prefix}/bin:{folders.prefix}/{layout.PREFIX}/bin:$PATH"\nexec {words} "$@"'


def _link_dependencies(folder: Path, top: Path) -> None:
    """The project's own files come first."""
    for name, path in trees.listing(folder).items():
        if path.is_dir() and not path.is_symlink():
            (top / name).mkdir(exist_ok=True)
        elif not os.path.lexists(top / name):
            os.link(path, top / name, follow_symlinks=False)
