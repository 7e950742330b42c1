"""Bringing a user's toolchain or sysroot into the cache, and again only when it has changed."""

from __future__ import annotations

import dataclasses
import shutil
from dataclasses import dataclass
from pathlib import Path

from .. import apt, archives, debian_roots, trees
from ..errors import CrossfleetError
from ..files import read_json, value_sha256, write_json
from ..origins.fetcher import Fetcher
from ..origins.upstream import Url
from .target import DebianSuite, Folder, PartSource

_SYSROOT_FOLDERS = ("lib", "lib64", "opt", "usr/include", "usr/lib", "usr/lib64", "usr/local", "usr/share/pkgconfig")


@dataclass(frozen=True)
class Part:
    kind: str  # "toolchain" or "sysroot"
    given: PartSource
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
        """A hash of the part's files."""
        return str(read_json(self._record)["digest"])

    def is_current(self) -> bool:
        return self.path.exists() and self._record.exists() and read_json(self._record)["stamp"] == self._stamp()

    def install(self, fetcher: Fetcher, sent: Path | None) -> None:
        stamp = self._stamp()
        scratch = self.home / "scratch"
        self._record.unlink(missing_ok=True)
        for old in (self.path, scratch):
            if old.is_symlink():
                old.unlink()
            shutil.rmtree(old, ignore_errors=True)
        if isinstance(self.given, Folder) and self.kind == "toolchain":
            self.path.symlink_to(self._folder(self.given))
        else:
            self._get(scratch, fetcher, sent)
            tops = list(scratch.iterdir())
            wrapped = len(tops) == 1 and tops[0].is_dir() and tops[0].name not in ("usr", "bin")
            (tops[0] if wrapped and not tops[0].is_symlink() else scratch).rename(self.path)
            shutil.rmtree(scratch, ignore_errors=True)
        if self.kind == "sysroot":
            trees.repair_links(self.path)
        write_json(self._record, {"stamp": stamp, "digest": trees.digest(trees.listing(self.path))})

    def _get(self, into: Path, fetcher: Fetcher, sent: Path | None) -> None:
        if isinstance(self.given, DebianSuite):
            # g++ is asked for because it depends on the suite's own version of the C++ headers.
            packages = ["g++", *self.given.packages]
            mirror = apt.debian_mirror(fetcher.mirror)
            debian_roots.extract(
                into, self.given.suite, self.architecture, packages, mirror, self.home / "log", with_fixes=True
            )
        elif isinstance(self.given, Folder):
            into.mkdir()
            for name, path in self._entries(self.given).items():
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                if path.is_symlink() or path.is_file():
                    shutil.copy(path, into / name, follow_symlinks=False)
        else:
            left_out = ["dev/*"] if self.kind == "sysroot" else []
            archives.unpack(self._archive(fetcher, sent), into, f"The {self.kind}", left_out, check_links=False)

    def _archive(self, fetcher: Fetcher, sent: Path | None) -> Path:
        if isinstance(self.given, Url):
            return fetcher.fetch(f"the {self.kind}", [self.given], "Check the network, or use `archive`.")[0]
        if sent is None:
            raise CrossfleetError(f"another run has changed its {self.kind}. Run again")
        return sent

    def _folder(self, given: Folder) -> Path:
        folder = Path(given.folder).expanduser().resolve()
        if not folder.is_dir():
            raise CrossfleetError(
                f"the builder has no folder {folder} for the {self.kind}. For a tar file, write `archive`"
            )
        return folder

    def _entries(self, given: Folder) -> dict[str, Path]:
        """List a folder. A sysroot may be a whole mounted card, so only what a compiler can need of it is listed."""

        def is_unneeded(path: Path) -> bool:
            name = f"{path.relative_to(folder)}/"
            return not any(f"{kept}/".startswith(name) or name.startswith(f"{kept}/") for kept in _SYSROOT_FOLDERS)

        folder = self._folder(given)
        return trees.listing(folder, is_unneeded) if self.kind == "sysroot" else trees.listing(folder)

    def _stamp(self) -> str:
        """Changes when the part does, yet reads none of its files."""
        if isinstance(self.given, DebianSuite):
            return value_sha256([dataclasses.asdict(self.given), self.architecture, "with fixes"])
        if isinstance(self.given, Folder):
            times = {name: path.lstat().st_ctime_ns for name, path in self._entries(self.given).items()}
            return value_sha256([str(self._folder(self.given)), times])
        return self.given.sha256
