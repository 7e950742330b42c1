"""The folders in which one library is built, and running a command there."""

from __future__ import annotations

import contextlib
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from ..errors import CrossfleetError
from . import ccache, environment
from .farm import Compilers
from .planned import Library


class StepFailed(CrossfleetError):
    """A command failed. Why is in the log."""


@dataclass(frozen=True)
class BuildDirectory:
    library: Library
    cache: Path
    compilers: Compilers
    log: Path
    lock: int  # every command holds it, so that no other build enters while one lives
    downloads: Sequence[Path] = ()

    @property
    def folder(self) -> Path:
        return environment.work_folder(self.library, self.cache)

    @property
    def source(self) -> Path:
        return self.folder / "source"

    @property
    def build(self) -> Path:
        return self.folder / "build"

    @property
    def bundle(self) -> Path:
        return self.folder / "bundle"

    @property
    def recipe(self) -> Path:
        return self.bundle / "recipe"

    @property
    def deps(self) -> Path:
        return self.folder / "deps"

    @property
    def entry(self) -> Path:
        return self.folder / "entry"

    @property
    def prefix(self) -> Path:
        return self.entry / "files"

    @property
    def environment(self) -> dict[str, str]:
        """All that a step sees. The user's own CXXFLAGS and the like would be inputs that the key lacks."""
        return {**environment.variables(self.library, self.cache), **self._outside_the_key()}

    def _outside_the_key(self) -> dict[str, str]:
        """These decide where and how fast a build runs, and not what it makes."""
        path = [self.library.target.folder(self.cache) / "bin", ccache.launcher(self.cache).parent, os.environ["PATH"]]
        variables = {
            "PATH": ":".join(map(str, path)),
            "JOBS": str(self.compilers.jobs),
            **ccache.variables(self.cache, self.library.compiler),
            "CCACHE_STATSLOG": str(self.log.with_name("ccache")),
        }
        if self.compilers.workers:  # distcc has slots of its own
            variables["CCACHE_PREFIX"] = "distcc"
            variables["DISTCC_HOSTS"] = self.compilers.distcc_hosts
            variables["DISTCC_DIR"] = str(self.cache / "distcc")
        return variables

    def run(
        self, command: Sequence[str], name: str = "", output: Path | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        """What it prints goes to the log, or to `output`, which joins the log if the command fails."""
        with output.open("wb") if output else contextlib.nullcontext() as stdout:
            done = subprocess.run(
                command, cwd=self.source, env=env or self.environment, stdout=stdout, pass_fds=[self.lock], check=False
            )
        if done.returncode and output:
            print(output.read_text(errors="replace"), flush=True)
        if done.returncode:
            raise StepFailed(f"{name or command[0]} failed")

    def run_script(self, script: str, *arguments: str, output: Path | None = None) -> None:
        self.run(["bash", str(self.recipe / script), *arguments], name=script, output=output)
