"""The crates or Go modules that a project's lock names. Cargo and Go fetch them, with the builder's own settings."""

from __future__ import annotations

import abc
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Dict, List, Optional

from .. import archives, debian_tools, languages, trees
from ..commands import capture
from ..errors import CrossfleetError
from ..files import value_sha256
from .base import Network, Origin, Route
from .debian_libraries import DebianLibraries

CARGO_CONFIG = "config.toml"  # beside the folder `vendor`, which it names


@dataclass(frozen=True)
class _Dependencies(Origin):
    pinned_by_checksum: ClassVar[bool] = False
    remedy: ClassVar[str] = (
        "Make sure that the lock is up to date and that the builder reaches the registry, or vendor them."
    )

    files: Dict[str, str]  # enough of the project for the tool to read it: the text of each file, by its path
    locks: List[str]  # those of the files that hold the versions and hashes
    debians_tools: Optional[DebianLibraries] = None  # unless the builder's own serve
    channel: str = ""  # of the builder's Rust

    def pins(self) -> list[str]:
        return [value_sha256([type(self).__name__, [self.files[name] for name in self.locks]])[:40]]

    def routes(self, network: Network) -> list[Route]:
        def download(into: Path) -> None:
            with tempfile.TemporaryDirectory(prefix=".download-", dir=into.parent) as name:
                scratch = Path(name)
                for path, text in self.files.items():
                    (scratch / "project" / path).parent.mkdir(parents=True, exist_ok=True)
                    (scratch / "project" / path).write_text(text, encoding="utf-8")
                (scratch / "result/fetched").mkdir(parents=True)
                self._fetch(scratch, scratch / "result/fetched", network)
                archives.pack(trees.listing(scratch / "result"), into / "fetched.tar.gz", level=1)

        return [Route(self.describe(), lasts=True, download=download)]

    @abc.abstractmethod
    def _fetch(self, scratch: Path, result: Path, network: Network) -> None: ...

    def _folders(self, scratch: Path) -> list[Path]:
        return list(dict.fromkeys((scratch / "project" / name).parent for name in self.locks))

    def _unpack_tools(self, scratch: Path, network: Network) -> Path | None:
        if not self.debians_tools:
            return None
        debian_tools.unpack(self.debians_tools.todays_files(network, scratch.parent), scratch / "packages")
        return scratch / "packages"


@dataclass(frozen=True)
class Crates(_Dependencies):
    def describe(self) -> str:
        return "the crates of Cargo.lock"

    def _fetch(self, scratch: Path, result: Path, network: Network) -> None:
        packages = self._unpack_tools(scratch, network)
        rust = (
            languages.debians_rust(packages, scratch / "rust")
            if packages
            else languages.builders_rust("", self.channel)
        )
        if not rust:
            raise CrossfleetError("the builder's Rust has gone")
        first, *others = self._folders(scratch)
        command = [f"{rust.root}/bin/cargo", "vendor", "--locked", "--versioned-dirs", "--respect-source-config"]
        also = [f"--sync={folder}/Cargo.toml" for folder in others]
        variables = {"RUSTC": str(rust.root / "bin/rustc"), "GIT_TERMINAL_PROMPT": "0", "CARGO_TERM_COLOR": "never"}
        said = capture([*command, *also, result / "vendor"], cwd=first, env=variables, shown=_from_the_first_error)
        config = "".join(re.findall(r'(?m)^(?:\[source\..*|[\w-]+ = ".*)\n', said))
        (result / CARGO_CONFIG).write_text(config.replace(str(result / "vendor"), "@VENDOR@"), encoding="utf-8")


@dataclass(frozen=True)
class GoModules(_Dependencies):
    def describe(self) -> str:
        return "the modules of go.sum"

    def _fetch(self, scratch: Path, result: Path, network: Network) -> None:
        """The result is laid out as a proxy."""
        packages = self._unpack_tools(scratch, network)
        go = languages.debians_go(packages) if packages else languages.builders_go()
        if not go:
            raise CrossfleetError("the builder's Go has gone")
        variables = {
            "GOROOT": str(go.root),
            "GOTOOLCHAIN": "local",
            "GOMODCACHE": str(scratch / "modules"),
            "GOFLAGS": "-modcacherw",
            "GIT_TERMINAL_PROMPT": "0",
        }
        for folder in self._folders(scratch):
            capture([go.root / "bin/go", "mod", "download"], cwd=folder, env=variables)
        downloads = scratch / "modules/cache/download"
        for name, path in trees.listing(downloads).items() if downloads.exists() else []:
            if path.suffix in (".info", ".mod", ".zip") and path.is_file():
                (result / name).parent.mkdir(parents=True, exist_ok=True)
                os.rename(path, result / name)


def _from_the_first_error(lines: list[str]) -> list[str]:
    start = next((number for number, line in enumerate(lines) if line.startswith("error")), 0)
    return [line.strip() for line in lines[start:] if line.strip()][:12]
