"""Debian's Python packages as an index of empty wheels, so that pip can choose them."""

from __future__ import annotations

import contextlib
import http.server
import importlib.metadata
import io
import re
import threading
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable, Iterator, Sequence

from ... import debian_control
from ...app_format import normal_name
from ...commands import capture
from ...debian_control import Package
from .builders_python import DEBIANS_TAG

# These have no metadata in Debian, or dh-python's table lacks them since it is made on x86.
_ALIASES = {
    **{f"opencv{kind}-python{ending}": "python3-opencv" for kind in ("", "-contrib") for ending in ("", "-headless")},
    "psycopg2-binary": "python3-psycopg2",
    "setuptools": "python3-setuptools",
}
_TABLE = "usr/share/dh-python/dist/cpython3_fallback"
_UPSTREAM_VERSION = re.compile(r"(?:\d+:)?(?:.*\+really)?(\d+(?:\.\d+)*)")


@dataclass(frozen=True)
class Offer:
    package: Package
    version: str  # of the distribution. Until the package has been read, that of its source
    extras: Sequence[str] = field(default=())  # the lines of metadata for them
    is_read: bool = False


class DebianIndex:
    def __init__(self, apt_options: list[str], folder: Path) -> None:
        self._apt, self._scratch = apt_options, folder
        paragraphs = capture(["apt-cache", *apt_options, "dumpavail"]).split("\n\n")
        own = (each for each in paragraphs if re.match(r"Package: (python3|dh-python\n|libc6\n)", each))
        self.packages = {package.name: package for package in debian_control.parse("\n\n".join(own))}
        lines = (line.split() for line in (self._unpacked("dh-python") / _TABLE).read_text().splitlines())
        table = {normal_name(words[0]): words[1].rstrip(";") for words in lines if len(words) > 1}
        table = {name: package for name, package in table.items() if package.startswith("python3-")}
        self._known = {package: name for name, package in table.items()}
        by_name = {normal_name(name[len("python3-") :]): name for name in self.packages if name.startswith("python3-")}
        self.offers = {
            name: Offer(self.packages[package], version[1])
            for name, package in {**by_name, **table, **_ALIASES}.items()
            if package in self.packages and (version := _UPSTREAM_VERSION.match(self.packages[package].version))
        }

    def compiled(self) -> list[str]:
        """The distributions whose packages, or the backends of those, are for one architecture."""

        def is_compiled(package: Package) -> bool:
            return package.architecture != "all" or f"{package.name}-backend" in package.depends

        return [name for name, offer in self.offers.items() if is_compiled(offer.package) and self._is_sure(name)]

    def brought_by(self, packages: Iterable[str]) -> list[str]:
        """The distributions of some packages, and of all that those depend on."""
        closure = debian_control.closure(list(self.packages.values()), packages, lambda _: False)
        names = {package.name for package in closure}
        return [name for name, offer in self.offers.items() if offer.package.name in names and self._is_sure(name)]

    def _is_sure(self, name: str) -> bool:
        """A package's name may be that of its module, which may be that of another distribution."""
        return name in _ALIASES or self._known.get(self.offers[name].package.name, name) == name

    def read(self, name: str) -> bool:
        """Replace a guessed offer by what its package says. Return whether the name and the version were right."""
        offer = self.offers[name]
        if offer.is_read:
            return True
        site = self._unpacked(offer.package.name) / "usr/lib/python3/dist-packages"
        found = importlib.metadata.distributions(path=[str(site)])
        own = next((each for each in found if normal_name(each.metadata["Name"] or "") == name), None)
        if not own and name not in _ALIASES:
            del self.offers[name]
            return False
        extras = [f"Provides-Extra: {each}" for each in own.metadata.get_all("Provides-Extra") or []] if own else []
        extras += [f"Requires-Dist: {each}" for each in (own and own.requires) or [] if "extra ==" in each]
        self.offers[name] = Offer(offer.package, own.version if own else offer.version, extras, is_read=True)
        return self.offers[name].version == offer.version

    def modules(self, package: str) -> list[str]:
        sites = self._unpacked(package).glob("usr/lib/python3*/*-packages")
        entries = [path for site in sites for path in site.iterdir() if path.suffix in ("", ".py", ".so")]
        return sorted({path.name.partition(".")[0] for path in entries})

    def _unpacked(self, package: str) -> Path:
        folder = self._scratch / "packages" / package
        if not folder.exists():
            folder.mkdir(parents=True)
            capture(["apt-get", *self._apt, "download", "--", package], cwd=folder)
            capture(["dpkg-deb", "--extract", next(folder.glob("*.deb")), folder])
        return folder

    @contextlib.contextmanager
    def served(self) -> Iterator[str]:
        """The index's URL, on loopback. As files, its thousands of wheels would take longer than pip does."""
        answer = self._answer

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body = answer(self.path)
                self.send_response(200 if body else 404)
                self.send_header("Content-Type", "text/html" if self.path.endswith("/") else "application/zip")
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: object) -> None:
                pass

        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/"
            finally:
                server.shutdown()

    def _answer(self, path: str) -> bytes:
        """For /NAME/, the page that lists its one wheel, and for /NAME/FILE, that wheel."""
        name, _, file = path.lstrip("/").partition("/")
        if name not in self.offers:
            return b""
        stem = f"{name.replace('-', '_')}-{self.offers[name].version}"
        if not file:
            return f'<!DOCTYPE html><a href="{stem}-{DEBIANS_TAG}.whl">{stem}</a>'.encode()
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as wheel:
            wheel.writestr(f"{stem}.dist-info/METADATA", self._metadata(name))
            wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        return stream.getvalue()

    def _metadata(self, name: str) -> str:
        """A compiled package works only with the compiled ones that it was built against."""
        offer = self.offers[name]
        needed = [self._known[each] for each in offer.package.depends if each in self._known]
        compiled = [each for each in needed if each in self.offers and self.offers[each].package.architecture != "all"]
        pins = [f"Requires-Dist: {each}=={self.offers[each].version}" for each in dict.fromkeys(compiled)]
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {offer.version}", *pins, *offer.extras]
        return "\n".join(lines) + "\n"
