"""Building one wheel in the imitated board, and installing wheels in a prefix."""

from __future__ import annotations

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any, Sequence

from ... import trees
from ...errors import CrossfleetError
from ...toolchain.target import Target
from ..sandbox import tools
from ..sandbox.shell import Shell
from . import layout
from .builders_python import BuildersPython

# A path that is too long for the first line goes in three lines for sh.
_FIRST_LINES = re.compile(rb"\A#!(/bin/sh\n'''exec'.*\n' '''|.*builders-python/bin/python3.*)\n")


def build(shell: Shell, settings: Sequence[str]) -> Path:
    """Code to compile gets the board's own Python, under QEMU, so that all it learns of the machine is right."""
    folders = shell.folders
    directory, prefix, output = folders.directory, folders.work / "tools/python", folders.work / "tools/wheel"
    library, needs = directory.library, directory.required("python_build")
    variables: dict[str, Any] = {"LC_ALL": "C.UTF-8", "PYTHONNOUSERSITE": "1", "PYTHONHASHSEED": "0"}
    compiles = bool(library.options["python_compiles"])
    if compiles:
        (prefix / "bin").mkdir(parents=True)
        shutil.copy(f"{folders.packages}/usr/bin/python3", prefix / "bin")
        (prefix / "include").symlink_to("/usr/include")
        variables["_PYTHON_HOST_PLATFORM"] = f"linux-{library.target.uname}"
        variables.update(dict.fromkeys(("CMAKE_BUILD_PARALLEL_LEVEL", "MAX_JOBS"), str(directory.compilers.jobs)))
    else:
        BuildersPython.of(directory).make_environment(prefix, has_pip=False)
    if not library.project_step and library.origins:  # a commit comes without its tags
        variables["SETUPTOOLS_SCM_PRETEND_VERSION"] = library.version
    (prefix / "lib").symlink_to(needs / "lib")
    tools.forward(prefix / "bin/python", str(prefix / "bin/python3"))
    for stale in (*folders.source.glob("build/lib*"), *folders.source.glob("build/temp.*")):  # as setuptools leaves
        shutil.rmtree(stale, ignore_errors=True)
    output.mkdir()
    variables["PATH"] = f"{prefix}/bin:{needs}/bin:{shell.variables['PATH']}"
    shell.run(["python3", directory.support / "build_wheel.py", "build", output, *settings], **variables)
    [wheel] = output.glob("*.whl")
    if not compiles and not wheel.name.endswith("-none-any.whl"):
        raise CrossfleetError(
            f"it has no code to compile, and yet makes {wheel.name}, which is for the builder's machine. "
            "Put the code that it compiles among its files, or give it a wheel for the board"
        )
    return wheel


def install(python: BuildersPython, target: Target | None, wheels: Sequence[Path], prefix: Path) -> None:
    """The wheels lie in one folder, and are for the target or, with none, for the builder."""
    (prefix / layout.SITE).mkdir(parents=True, exist_ok=True)
    if not wheels:
        return
    pins = ["==".join(wheel.name.split("-")[:2]) for wheel in wheels]  # a path would be noted in what is installed
    choice = ["--no-index", f"--find-links={wheels[0].parent}", "--no-deps", "--ignore-installed", "--no-compile"]
    variables = {"PIP_CONFIG_FILE": "/dev/null", **(python.as_the_board(target) if target else {})}
    with tempfile.TemporaryDirectory(dir=python.program.parents[1]) as scratch:
        pip = [f"{python.support}/for_board.py", "pip", "--isolated", "--disable-pip-version-check", "install"]
        python.run([*pip, *choice, "--ignore-requires-python", f"--prefix={scratch}", *pins], env=variables)
        for name, path in trees.listing(Path(scratch)).items():
            if path.is_file():
                _move(path, prefix / re.sub(r"^lib/python[\d.]+/site-packages", layout.SITE, name))


def _move(path: Path, place: Path) -> None:
    """Leave no path of the builder in it, and no password."""
    if path.parent.name == "bin":
        path.write_bytes(_FIRST_LINES.sub(b"#!/usr/bin/env python3\n", path.read_bytes()))
    if path.name == "METADATA" and path.parent.suffix == ".dist-info":  # a requirement's URL may have a password
        path.write_bytes(re.sub(rb"(?m)^(Requires-Dist: .*?://)[^/\s]*@", rb"\1", path.read_bytes()))
    if path.name == "RECORD" and path.parent.suffix == ".dist-info":
        path.write_bytes(re.sub(rb"(?m)^(\.\./[^,]*),.*", rb"\1,,", path.read_bytes()))
    place.parent.mkdir(parents=True, exist_ok=True)
    path.replace(place)
