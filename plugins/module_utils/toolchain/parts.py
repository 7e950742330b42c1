"""Bringing a user's toolchain or sysroot into the cache, and again only when it has changed.

A part is given as one of:
    {folder}                 on the builder
    {archive, sha256}        sent by the controller
    {url, sha256}
    {suite, packages}
"""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping

from .. import apt, debian_roots
from ..build import archives, sources, trees
from ..errors import CrossfleetError
from ..files import read_json, value_sha256, write_json
from . import sysroots

_SYSROOT_FOLDERS = ("lib", "lib64", "opt", "usr/include", "usr/lib", "usr/lib64", "usr/local", "usr/share/pkgconfig")


@dataclass(frozen=True)
class Part:
    kind: str  # "toolchain" or "sysroot"
    given: Mapping[str, Any]
    architecture: str
    home: Path  # the target's folder in the cache

    @property
    def path(self) -> Path:
        return self.home / self.kind

    @property
    def _record(self) -> Path:
        return self.home / f"{self.kind}.json"

    @property
    def digest(self) -> str:
        """Of its files."""
        return str(read_json(self._record)["digest"])

    def is_current(self) -> bool:
        return self.path.exists() and self._record.exists() and read_json(self._record)["stamp"] == self._stamp()

    def install(self, fetcher: sources.Fetcher, sent: Path | None) -> None:
        stamp, scratch = self._stamp(), self.home / "scratch"
        self._record.unlink(missing_ok=True)
        for old in (self.path, scratch):
            if old.is_symlink():
                old.unlink()
            shutil.rmtree(old, ignore_errors=True)
        if "folder" in self.given and self.kind == "toolchain":
            self.path.symlink_to(self._folder())
        else:
            self._get(scratch, fetcher, sent)
            tops = list(scratch.iterdir())
            wrapped = len(tops) == 1 and tops[0].is_dir() and tops[0].name not in ("usr", "bin")
            (tops[0] if wrapped and not tops[0].is_symlink() else scratch).rename(self.path)
            shutil.rmtree(scratch, ignore_errors=True)
        if self.kind == "sysroot":
            sysroots.repair_links(self.path)
        write_json(self._record, {"stamp": stamp, "digest": trees.digest(trees.listing(self.path))})

    def _get(self, into: Path, fetcher: sources.Fetcher, sent: Path | None) -> None:
        if "suite" in self.given:
            # g++ is asked for because it depends on the suite's own version of the C++ headers.
            packages, mirror = ["g++", *self.given["packages"]], apt.debian_mirror(fetcher.mirror)
            debian_roots.extract(into, self.given["suite"], self.architecture, packages, mirror, self.home / "log")
        elif "folder" in self.given:
            into.mkdir()
            for name, path in self._entries().items():
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                if path.is_symlink() or path.is_file():
                    shutil.copy(path, into / name, follow_symlinks=False)
        else:
            archive = sent or fetcher.fetch(f"the {self.kind}", [self.given], "Check the network, or use `archive`.")[0]
            sysroot = self.kind == "sysroot"
            archives.unpack(archive, into, f"The {self.kind}", ["dev/*"] if sysroot else [], check_links=False)

    def _folder(self) -> Path:
        folder = Path(self.given["folder"]).expanduser().resolve()
        if not folder.is_dir():
            raise CrossfleetError(
                f"the builder has no folder {folder} for the {self.kind}. For a tar file, write `archive`"
            )
        return folder

    def _entries(self) -> dict[str, Path]:
        """Of a sysroot, only the folders that a compiler can need. It may be a whole mounted card."""

        def is_unneeded(path: Path) -> bool:
            name = f"{path.relative_to(folder)}/"
            return not any(f"{kept}/".startswith(name) or name.startswith(f"{kept}/") for kept in _SYSROOT_FOLDERS)

        folder = self._folder()
        return trees.listing(folder, is_unneeded) if self.kind == "sysroot" else trees.listing(folder)

    def _stamp(self) -> str:
        """Changes when the part does, yet reads none of its files."""
        if "folder" not in self.given:
            return self.given.get("sha256") or value_sha256([self.given, self.architecture])
        times = {name: path.lstat().st_ctime_ns for name, path in self._entries().items()}
        return value_sha256([str(self._folder()), times])
