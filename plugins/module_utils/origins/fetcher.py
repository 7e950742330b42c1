"""Getting a pinned source from the first of its origins that works."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from .. import archives, web
from ..errors import CrossfleetError
from ..files import file_sha256
from .base import Network, Origin, Route, cache_downloads


def find(folder: Path, origins: Sequence[Origin]) -> list[Path]:
    """The files of the first origin that lies whole in `folder`, or none.

    A file's name starts with its pin and ends with its checksum; where the pin is a checksum these are one.
    """
    for origin in origins:
        found = [_kept(folder, pin) for pin in origin.pins()]
        if all(found):
            return [path for path in found if path]
    return []


def _kept(folder: Path, pin: str) -> Path | None:
    return next((path for path in folder.glob(f"{pin}*") if path.name.endswith(file_sha256(path))), None)


@dataclass(frozen=True)
class Fetcher:
    cache: Path
    mirror: str = ""
    snapshot: str = ""

    @property
    def folder(self) -> Path:
        return self.cache / "sources"

    @property
    def network(self) -> Network:
        return Network(self.cache / "apt", self.mirror, self.snapshot)

    def fetch(self, library: str, origins: Sequence[Origin], remedy: str = "") -> list[Path]:
        """Every route to one origin is tried before the next origin, whose files may differ."""
        found = find(self.folder, origins)
        if found:
            return found
        tried = []
        for origin in origins:
            for route in origin.routes(self.network):
                try:
                    return self.download(origin, route)
                except CrossfleetError as error:
                    tried.append(f"  {route.description}: {error}")
        remedy = origins[0].remedy or remedy
        remedy = remedy or f"Check the network, or give another origin or a local copy in crossfleet_sources.{library}."
        raise CrossfleetError("\n".join([f"No origin gave the source of {library}. Tried:", *tried, remedy]))

    def download(self, origin: Origin, route: Route) -> list[Path]:
        """Get the origin's files by one route, check them, and keep them."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=self.folder) as scratch:
            try:
                route.download(Path(scratch))
                return self._keep(origin, Path(scratch))
            except web.FAULTS as error:
                cache_downloads(Path(scratch), origin.pins(), self.folder)
                raise CrossfleetError(web.without_password(str(error))) from None

    def _keep(self, origin: Origin, scratch: Path) -> list[Path]:
        got = {file_sha256(path): path for path in scratch.iterdir()}
        if not origin.pinned_by_checksum:
            [pin] = origin.pins()
            got = {f"{pin}-{checksum}": path for checksum, path in got.items()}
        kept = []
        for pin in origin.pins():
            name = next((name for name in got if name.startswith(pin)), None)
            if name is None:
                raise CrossfleetError(_mismatch(pin, scratch))
            kept.append(got[name].replace(self.folder / name))
        return kept


def _mismatch(pin: str, scratch: Path) -> str:
    unclaimed = sorted(scratch.iterdir())
    for path in unclaimed:
        with path.open("rb") as stream:
            if archives.is_page(stream.read(512)):
                return "the server sent a web page, not an archive"
    found = ", ".join(f"{path.name} has {file_sha256(path)}" for path in unclaimed)
    return f"wrong checksum: the pin is {pin}, but {found}"
