"""A user's own target on the builder.

Its folder gets a `bin` of small scripts with the names of Debian's cross tools. They call the user's
toolchain and bring in the sysroot, so that every recipe and build system works unchanged.
"""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping

from ..commands import capture
from ..errors import CrossfleetError
from ..files import locked, read_json, replacing, value_sha256, write_json
from ..origins.fetcher import Fetcher
from ..plain import from_plain, to_plain
from . import compilers, sysroots
from .parts import Part
from .target import Abi, OwnFacts, Target

_TOOLS = ("ar", "as", "g++", "gcc", "ld", "nm", "objcopy", "objdump", "ranlib", "readelf", "strip")


@dataclass(frozen=True)
class OwnToolchain:
    target: Target
    cache: Path

    @property
    def home(self) -> Path:
        return self.target.folder(self.cache)

    @property
    def prefix(self) -> str:
        return f"{self.home}/bin/{self.target.triplet}-"

    @property
    def parts(self) -> dict[str, Part]:
        given = self.target.parts
        return {kind: Part(kind, part, self.target.architecture, self.home) for kind, part in given.items()}

    def facts(self) -> OwnFacts | None:
        """What was measured of the toolchain, or None unless it is installed and works."""
        path = self.home / "facts.json"
        record = read_json(path) if path.exists() else {}
        return from_plain(OwnFacts, record["facts"]) if record.get("target") == to_plain(self.target) else None

    def stale_parts(self) -> list[str]:
        return [kind for kind, part in self.parts.items() if not part.is_current()]

    def install(self, mirror: str, sent: Mapping[str, Path]) -> bool:
        """Say whether anything had to be done."""
        with locked(self.home / "lock"):
            stale = self.stale_parts()
            if self.facts() and not stale and Path(f"{self.prefix}g++").exists():
                return False
            (self.home / "facts.json").unlink(missing_ok=True)
            for kind in stale:
                self.parts[kind].install(Fetcher(self.cache, mirror), sent.get(kind))
            self._write_tools()
            write_json(self.home / "facts.json", {"target": to_plain(self.target), "facts": to_plain(self._measure())})
            return True

    def _measure(self) -> OwnFacts:
        command = [f"{self.prefix}g++", *self.target.flags.split()]
        self._check_link(command)
        glibc, gcc = compilers.library_versions(command)
        digest = value_sha256({kind: part.digest for kind, part in self.parts.items()})
        return OwnFacts(digest, glibc, gcc, Abi(compilers.time_bits(command), compilers.lock_policy(command)))

    def _write_tools(self) -> None:
        triplet = self.target.triplet
        parts = self.parts
        real = f"/usr/bin/{triplet}-"
        if "toolchain" in parts:
            real = compilers.find_prefix(parts["toolchain"].path.resolve(), triplet)
        compilers.check_machine(real, self.target)
        flags: dict[str, list[str]] = {"gcc": [], "g++": []}
        if "sysroot" in parts:
            root = parts["sysroot"].path
            sysroots.check(root, triplet)
            sysroots.link_loader(root, triplet, self.target.loader)
            for tool, cxx in (("gcc", False), ("g++", True)):
                own = compilers.own_headers(real, cxx and not sysroots.cxx_headers(root, triplet))
                flags[tool] = sysroots.flags(root, triplet, own, cxx)
        else:
            libc = Path(capture([f"{real}gcc", "-print-file-name=libc.so"]).strip()).resolve()
            root = libc.parents[1]
        if "toolchain" in parts:
            for tool in flags:
                flags[tool].append(f"-ffile-prefix-map={parts['toolchain'].path.resolve()}=toolchain")
        for tool in _TOOLS:
            # Ours come last, so that a project's own folders are searched first.
            line = f'exec {shlex.quote(real + tool)} "$@" {shlex.join(flags.get(tool, []))}'
            with replacing(Path(self.prefix + tool)) as script:
                script.write_text(f"#!/bin/sh\n{line}\n")
                script.chmod(0o755)
        with replacing(self.home / "root") as link:
            link.symlink_to(root)

    def _check_link(self, command: list[str]) -> None:
        try:
            compilers.check_link(command)
        except CrossfleetError as error:
            remedy = "Check its flags, and that the toolchain is whole and is GCC 5 or later"
            if "sysroot" in self.parts and not sysroots.cxx_headers(self.parts["sysroot"].path, self.target.triplet):
                remedy = "The sysroot lacks the C++ headers. Install g++ on the system that it is a copy of"
            elif "sysroot" in self.parts:
                remedy += ", and no older than the sysroot's own. Debian 13's needs a builder with GCC 14"
            raise CrossfleetError(f"it cannot link a C++ program: {error}. {remedy}") from None
