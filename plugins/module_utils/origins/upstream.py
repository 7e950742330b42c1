"""Origins that a library's authors publish: a release file, a commit, a wheel or a source distribution."""

from __future__ import annotations

import re
import shutil
import urllib.parse
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Optional

from .. import web
from ..commands import capture
from ..errors import CrossfleetError
from .base import Network, Origin, Route


@dataclass(frozen=True)
class Url(Origin):
    url: str
    sha256: str

    def pins(self) -> list[str]:
        return [self.sha256]

    def describe(self) -> str:
        """The URL without its password, and without its query, in which some servers take a token."""
        return web.without_password(self.url).partition("?")[0]

    def routes(self, network: Network) -> list[Route]:
        return [Route(self.describe(), lasts=True, download=self._download)]

    def _download(self, into: Path) -> None:
        name = Path(urllib.parse.urlsplit(self.url).path).name
        web.get(self.url, into / (name or "download"))


@dataclass(frozen=True)
class Git(Origin):
    git: str
    commit: str

    pinned_by_checksum: ClassVar[bool] = False

    def pins(self) -> list[str]:
        return [self.commit]

    def describe(self) -> str:
        return web.without_password(self.git)

    def routes(self, network: Network) -> list[Route]:
        return [Route(self.describe(), lasts=True, download=self._download)]

    def _download(self, into: Path) -> None:
        repository = into / ".git"
        git = ["git", "-C", str(repository)]
        capture(["git", "init", "--quiet", "--bare", repository])
        capture([*git, "fetch", "--depth=1", "--", self.git, self.commit], env={"GIT_TERMINAL_PROMPT": "0"})
        capture([*git, "archive", "--prefix=source/", f"--output={into}/source.tar.gz", self.commit])
        shutil.rmtree(repository)


@dataclass(frozen=True)
class Wheel(Origin):
    wheel: str  # NAME==VERSION
    platform: str  # PYTHON-PLATFORM, such as cp311-manylinux2014_aarch64
    sha256: str
    architecture: Optional[str] = None

    def pins(self) -> list[str]:
        return [self.sha256]

    def describe(self) -> str:
        return f"PyPI: {self.wheel}"

    def routes(self, network: Network) -> list[Route]:
        return [Route(self.describe(), lasts=True, download=self._download)]

    def _download(self, into: Path) -> None:
        python, platform = self.platform.split("-")
        choice = ["--only-binary=:all:", f"--python-version={python[2:]}", f"--platform={platform}"]
        capture(["pip3", "download", "--quiet", "--no-deps", *choice, f"--dest={into}", self.wheel])


@dataclass(frozen=True)
class Sdist(Origin):
    sdist: str  # NAME==VERSION
    sha256: str

    def pins(self) -> list[str]:
        return [self.sha256]

    def describe(self) -> str:
        return f"PyPI: the source of {self.sdist}"

    def routes(self, network: Network) -> list[Route]:
        return [Route(self.describe(), lasts=True, download=self._download)]

    def _download(self, into: Path) -> None:
        """pip only finds the file. To download it, pip would run its setup.py, and discard ncnn's for its version."""
        name, _, version = self.sdist.partition("==")
        log = capture(["pip3", "index", "versions", "-vv", "--pre", "--", name])
        link = re.search(rf"Found link (\S+\.tar\.gz\S*) .*version: {re.escape(version)}$", log, re.MULTILINE)
        if not link:
            raise CrossfleetError(f"pip finds no source distribution of {self.sdist}")
        web.get(link[1], into / "source")
