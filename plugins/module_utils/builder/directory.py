"""The folders in which one library is built, and running a command there."""

from __future__ import annotations

import contextlib
import functools
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from ..errors import CrossfleetError
from ..languages import GO, RUST, LanguageToolchain, builders_go, builders_rust
from . import ccache, environment, supervisor
from .farm import Compilers
from .planned import Library
from .supervisor import PathRule, Supervisor

# A build reads nothing of the user's in these, and its use of them would fill the supervisor's log.
_OUR_FOLDERS = ("build", "bundle", "deps", "entry", "stage", "tmp", "tools", "unstripped", "view")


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
    def support(self) -> Path:
        """The folder of our own files for a user's build."""
        return self.bundle / "support"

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
        """The variables that a step sees. The user's own CXXFLAGS and the like would be inputs that the key lacks."""
        return {**environment.variables(self.library, self.cache), **self._outside_the_key()}

    def _outside_the_key(self) -> dict[str, str]:
        """The variables that decide where and how fast a build runs, and not what it makes."""
        path = [self.library.target.folder(self.cache) / "bin", ccache.launcher(self.cache).parent, os.environ["PATH"]]
        variables = {
            "PATH": ":".join(map(str, path)),
            "JOBS": str(self.compilers.jobs),
            **ccache.variables(self.cache, self.library.compiler),
            "CCACHE_STATSLOG": str(self.log.with_name("ccache")),
        }
        if self.library.is_supervised:
            variables["TMPDIR"] = str(self.folder / "tmp")
        if self.compilers.workers:  # distcc has slots of its own
            variables["CCACHE_PREFIX"] = "distcc"
            variables["DISTCC_HOSTS"] = self.compilers.distcc_hosts
            variables["DISTCC_DIR"] = str(self.cache / "distcc")
        return variables

    @functools.cached_property
    def supervisor(self) -> Supervisor:
        return Supervisor.prepare(self.support / "supervise.c", self.cache, self.folder / "supervisor")

    @functools.cached_property
    def tool_folders(self) -> list[Path]:
        languages = [toolchain.root for toolchain in self.builders_toolchains.values()]
        return supervisor.tool_folders(self.library.target.folder(self.cache) / "toolchain", languages)

    @functools.cached_property
    def builders_toolchains(self) -> dict[str, LanguageToolchain]:
        """Those of Rust and Go that the plan has found on the builder, and whose versions are in the key."""
        options, found = self.library.options, {}
        for language in (RUST, GO):
            if version := options.get(f"{language}_version"):
                toolchain = builders_go() if language == GO else builders_rust(channel=options["rust_channel"])
                if not toolchain or toolchain.version != version:
                    raise CrossfleetError(f"the builder's {version} has been replaced during the run. Run again")
                found[language] = toolchain
        return found

    def needed(self, option: str) -> Path | None:
        """The files of the library that an option names, if it names one."""
        name = self.library.options.get(option)
        return self.deps / name if name else None

    def required(self, option: str) -> Path:
        """As `needed`, for an option that the plan always gives this build."""
        return self.deps / self.library.options[option]

    @property
    def own_rules(self) -> dict[Path, PathRule]:
        """What a supervised build may use, beside the system's folders."""
        caches = [self.cache / name for name in ("bazel", "ccache", "distcc", "go", "slots")]
        scratch = [*caches, self.log.parent, *(self.folder / name for name in _OUR_FOLDERS)]
        read_only = [*self.tool_folders, *(self.cache / name for name in ("bin", "store", "toolchains"))]
        return {
            **dict.fromkeys(read_only, PathRule.READ_ONLY),
            self.cache: PathRule.HIDDEN,
            self.folder: PathRule.LOGGED,
            **dict.fromkeys(scratch, PathRule.SCRATCH),
        }

    @functools.cached_property
    def rules(self) -> dict[Path, PathRule]:
        """The supervisor's rules for a command that runs directly on the builder."""
        return {**supervisor.system_rules(), **supervisor.temporary_rules(), **self.own_rules}

    def run(
        self,
        command: Sequence[str],
        name: str = "",
        output: Path | None = None,
        env: Mapping[str, str] | None = None,
        before: Sequence[str] | None = None,
    ) -> None:
        """What it prints goes to the log, or to `output`, which joins the log if the command fails.

        `before` has the words that start it. By default those are the supervisor's, if the build is a user's.
        """
        if before is None:
            before = self.supervisor.command(self.rules, "steps") if self.library.is_supervised else []
        with output.open("wb") if output else contextlib.nullcontext() as stdout:
            done = subprocess.run(
                [*before, *command],
                cwd=self.source,
                env=env or self.environment,
                stdout=stdout,
                pass_fds=[self.lock],
                check=False,
            )
        if done.returncode and output:
            print(output.read_text(errors="replace"), flush=True)
        if done.returncode:
            raise StepFailed(f"{name or command[0]} failed")

    def run_script(self, script: str, *arguments: str, output: Path | None = None) -> None:
        self.run(["bash", str(self.recipe / script), *arguments], name=script, output=output)
