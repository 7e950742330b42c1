"""Write the table by which `diagnose` names the Debian package that has a file. It reads Debian's Contents index."""

from __future__ import annotations

import gzip
import lzma
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils import apt
from ansible_collections.crossfleet.arm.plugins.plugin_utils.diagnosis.debian_files import SUITE, TABLE, keys_of

MOST_PACKAGES = 3  # for one name
_LIB = r"(?:usr/)?lib/(?:arm-linux-gnueabihf/)?"
_INCLUDE = r"usr/include/(?:arm-linux-gnueabihf/)?"
# For each kind of name, the paths that give it. A later pattern counts only for a name that no earlier one gives.
PATTERNS = {
    "header": [_INCLUDE + r"(.+)", _INCLUDE + r"[^/]*[\d-][^/]*/(.+)"],
    "library": [_LIB + r"(lib[^/]+\.so(?:\.\d+)?)", _LIB + r"(lib[^/]+\.a)", _LIB + r"[^/]+/(lib[^/]+\.so)"],
    "cmake": [r"usr/(?:lib|share)/.*/([^/]+?)(?:Config|-config)\.cmake"],
    "pkg-config": [r"usr/(?:lib/arm-linux-gnueabihf|lib|share)/pkgconfig/([^/]+)\.pc"],
    "program": [r"usr/bin/([^/]+)"],
}
_SECTIONS_OF_TOOLS = ("devel", "libdevel", "text", "doc", "interpreters")

Table = dict[str, set[str]]


def contents() -> Iterator[tuple[str, list[str]]]:
    """Each path, with its packages as SECTION/NAME."""
    with tempfile.TemporaryDirectory() as name:
        mirror = apt.locate(Path(name), apt.debian_mirror(), SUITE, "armhf")
        for architecture in ("armhf", "all"):
            file = Path(name, architecture)
            apt.download_file(f"{mirror}/dists/{SUITE}/main/Contents-{architecture}.gz", file)
            with gzip.open(file, "rt", errors="replace") as lines:
                for path, packages in (line.rsplit(maxsplit=1) for line in lines):
                    if not path.startswith("usr/share") or path.endswith((".cmake", ".pc")):
                        yield path, packages.split(",")


def table_of(kind: str, files: list[tuple[str, list[str]]]) -> Table:
    table: Table = {}
    for pattern in map(re.compile, PATTERNS[kind]):
        found: Table = defaultdict(set)
        for path, packages in files:
            if match := pattern.fullmatch(path):
                places = (package.rpartition("/") for package in packages)
                names = [name for section, _, name in places if kind != "program" or section in _SECTIONS_OF_TOOLS]
                found[match[1].lower() if kind == "cmake" else match[1]].update(names)
        table = {name: packages for name, packages in found.items() if packages} | table
    return by_folder(table) if kind == "header" else table


def by_folder(table: Table) -> Table:
    """A folder whose files all have the same packages stands for them, which makes the table ten times smaller."""
    owners: dict[str, set[frozenset[str]]] = defaultdict(set)
    for name, packages in table.items():
        for key in keys_of(name):
            owners[key].add(frozenset(packages))
    return {next(key for key in keys_of(name) if len(owners[key]) == 1): table[name] for name in table}


def main() -> None:
    files = list(contents())
    lines = [
        f"{kind} {name} {' '.join(sorted(packages, key=lambda each: (len(each), each))[:MOST_PACKAGES])}\n"
        for kind in PATTERNS
        for name, packages in sorted(table_of(kind, files).items())
        if " " not in name
    ]
    TABLE.write_bytes(lzma.compress("".join(lines).encode()))


if __name__ == "__main__":
    main()
