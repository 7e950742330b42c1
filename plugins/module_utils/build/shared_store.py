"""A store that builders share: one file ENTRY.tar.gz for each entry, in a folder or over HTTP."""

from __future__ import annotations

import http.client
import shutil
import urllib.error
from pathlib import Path
from typing import Callable

from ..errors import CrossfleetError
from ..files import replacing
from . import archives, trees, web
from .store import Store, verify

FAULTS = (CrossfleetError, OSError, ValueError, http.client.HTTPException)


class SharedStore:
    """Nothing here fails a build: a fault is a warning. With no location, the store is empty."""

    def __init__(self, location: str, store: Store, warn: Callable[[str], None]) -> None:
        self._location = location.rstrip("/")
        self._is_web = location.lower().startswith(("http://", "https://"))
        self._store = store
        self._warn = lambda text: warn(web.without_password(text))
        self._reachable = bool(location)

    def _address(self, entry: str) -> str:
        return f"{self._location}/{entry}.tar.gz"

    def has(self, entry: str) -> bool:
        if not self._reachable:
            return False
        try:
            if self._is_web:
                return web.exists(self._address(entry))
            folder = Path(self._location).expanduser()
            folder.stat()
            return (folder / f"{entry}.tar.gz").exists()
        except FAULTS as error:
            # One wait for a dead server is enough.
            self._reachable = isinstance(error, urllib.error.HTTPError)
            self._warn(f"The shared store {self._location} cannot be read ({error}), so the build goes on without it.")
            return False

    def pull(self, entry: str) -> bool:
        if not self.has(entry):
            return False
        with self._store.scratch() as scratch:
            try:
                if self._is_web:
                    web.get(self._address(entry), scratch / "archive")
                else:
                    shutil.copyfile(Path(self._address(entry)).expanduser(), scratch / "archive")
                archives.unpack(scratch / "archive", scratch / "entry", "it")
                verify(scratch / "entry", entry)
            except FAULTS as error:
                self._warn(f"The shared entry {self._address(entry)} is not used, and is built here instead: {error}")
                return False
            self._store.publish(scratch / "entry", entry)
        return True

    def push(self, entry: str) -> bool:
        if not self._reachable:
            return False
        with self._store.scratch() as scratch:
            try:
                archives.pack(trees.listing(self._store.use(entry)), scratch / "archive", level=1)
                if self._is_web:
                    web.put(self._address(entry), scratch / "archive")
                else:
                    with replacing(Path(self._address(entry)).expanduser()) as part:
                        shutil.copyfile(scratch / "archive", part)
            except FAULTS as error:
                self._warn(f"{self._address(entry)} could not be written ({error}).")
                return False
        return True
