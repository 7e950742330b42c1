"""Debian's Python for the builder. It has the board's version, and runs pip and compiles bytecode in its place."""

from __future__ import annotations

import functools
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from ... import debian_tools
from ...commands import capture
from ...errors import CrossfleetError
from ...toolchain.target import Target
from ..directory import BuildDirectory

DEBIANS_TAG = "py3-none-debian"  # of the empty wheels that stand for Debian's packages
_BATCHES = 4  # a fixed number, since what a process has compiled before can change the bytes of the next file
_OLD_NAMES = {17: "manylinux2014"}


@dataclass(frozen=True)
class BuildersPython:
    packages: Path  # the root of Debian's
    folder: Path  # of a virtual environment, with a copy of the interpreter that runs on this builder
    support: Path

    @classmethod
    def of(cls, directory: BuildDirectory) -> BuildersPython:
        packages = directory.required("python").resolve()
        return cls(packages, directory.folder / "tools/builders-python", directory.support)

    @functools.cached_property
    def program(self) -> Path:
        return self.make_environment(self.folder, has_pip=True)

    @property
    def name(self) -> str:
        """Such as python3.11."""
        return (self.packages / "usr/bin/python3").resolve().name

    def make_environment(self, folder: Path, has_pip: bool) -> Path:
        program = debian_tools.install_program(self.packages, "python3", folder / "bin/python3")
        settings = f"home = {self.packages}/usr/bin\ninclude-system-site-packages = {has_pip}\n"
        (folder / "pyvenv.cfg").write_text(settings)
        return program

    def run(
        self, arguments: Sequence[str | Path], cwd: Path | None = None, env: Mapping[str, str] | None = None
    ) -> str:
        variables = {
            "LC_ALL": "C.UTF-8",
            "PYTHONHOME": "",
            "PYTHONPATH": "",
            "PYTHONNOUSERSITE": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPYCACHEPREFIX": "",
            "PYTHONOPTIMIZE": "",
            "PYTHONWARNINGS": "ignore",
            "PYTHONHASHSEED": "0",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_NO_INPUT": "1",
            **(env or {}),
        }
        return capture([self.program, *arguments], cwd=cwd, env=variables, shown=lambda lines: ["\n".join(lines)])

    def as_the_board(self, target: Target, glibc: str = "") -> dict[str, str]:
        """The variable by which for_board.py takes on the board's markers and tags.

        Without `glibc`, that is for installing wheels which have been chosen or built already.
        """
        markers = {"platform_machine": target.uname, "platform_release": "6.1.0", "platform_version": ""}
        newest = int(re.findall(r"\d+", glibc)[1]) if glibc else 99
        kinds = [name for minor in range(newest, 16, -1) for name in (f"manylinux_2_{minor}", _OLD_NAMES.get(minor))]
        platforms = [f"{kind}_{target.uname}" for kind in (*kinds, "linux") if kind]
        if glibc and target.float_abi == "soft":  # every index's wheels are hard-float
            platforms = ["soft_float"]
        return {
            "CROSSFLEET_BOARD": json.dumps({"markers": markers, "platforms": platforms, "debians_tag": DEBIANS_TAG})
        }

    def compile(self, files: Sequence[Path], top: Path, mode: str) -> str:
        """Compile bytecode that holds neither a time nor a path of the builder. Return the errors."""
        command = ["-m", "compileall", "-q", "-f", "--invalidation-mode", mode, "-s", str(top), "-p", "/", "-i"]

        def compile_batch(number: int) -> str:
            listed = self.folder / f"files-{number}"
            listed.write_bytes(b"".join(os.fsencode(path) + b"\n" for path in batches[number]))
            try:
                self.run([*command, listed])
            except CrossfleetError as error:
                return str(error).partition("failed: ")[2]
            return ""

        batches = [files] if len(files) < 200 else [files[start::_BATCHES] for start in range(_BATCHES)]
        self.program.stat()  # made once, ahead of the threads
        with ThreadPoolExecutor(_BATCHES) as pool:
            return "".join(pool.map(compile_batch, range(len(batches))))
