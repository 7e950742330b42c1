"""Proposes unity batches, from the text of the project's own files.

A batch can compile cleanly and call the wrong function: a helper of one file joins the
overloads that the next file chooses from. So two files share a batch only if neither
brings in a name that the other uses, by itself or through the project's headers.
"""

from __future__ import annotations

import collections
import fnmatch
import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Mapping, Sequence

from .cxx_names import FOREIGN, Names, scan

SOURCES = (".c", ".cc", ".cpp", ".cxx")
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".def")


@dataclass(frozen=True)
class Unit:
    path: Path
    names: Names
    header_calls: frozenset[str]  # what the project's headers that it includes call
    header_names: Mapping[str, set[str]]  # which of those headers declare each name
    unguarded: Mapping[str, set[str]]  # those that cannot be included twice, and the files that include each
    renamed: Sequence[str]


class SourceReader:
    """Reads the files of one project. An #include stands for every header of that name.

    `shared` has patterns for names that mean one thing in every file that declares them.
    `renamed` has names of which each file that defines one is given its own.
    With `through_guards`, files may share an unguarded header that one guarded header brings to both.
    """

    def __init__(
        self, root: Path, shared: Sequence[str] = (), renamed: Sequence[str] = (), through_guards: bool = False
    ) -> None:
        self.shared, self._renamed, self._through_guards = shared, renamed, through_guards
        self.root = root
        self._headers = collections.defaultdict(list)
        namespaces = set()
        paths = sorted(root.rglob("*"))
        self.listing = [str(path) for path in paths]
        for path in paths:
            if path.suffix in HEADERS + SOURCES and path.is_file():
                self._headers[path.name].append(str(path))
                for opened in re.findall(r"namespace\s+([\w:]+)", path.read_text("latin-1")):
                    namespaces.update(opened.split("::"))
        self._namespaces = namespaces - FOREIGN
        self._scan = functools.lru_cache(maxsize=None)(self._read)

    def _read(self, path: Path | str) -> Names:
        return scan(Path(path).read_text("latin-1"), self._namespaces)

    def is_shared(self, name: str) -> bool:
        return any(fnmatch.fnmatchcase(name, pattern) for pattern in self.shared)

    def member(self, path: Path) -> Unit:
        """A unit with only what the text of a batch needs, for a file whose batch is known."""
        names = self._read(path)
        return Unit(path, names, frozenset(), {}, {}, sorted(names.defined.intersection(self._renamed)))

    def unit(self, path: Path) -> Unit:
        names = self._read(path)
        renamed = names.defined.intersection(self._renamed)
        vouched = renamed.union(*(fnmatch.filter(names.defined, pattern) for pattern in self.shared))
        names.defined -= vouched
        names.private -= vouched
        names.aliases.update((name, "vouched for") for name in vouched)
        if path.suffix not in SOURCES:
            names.alone = "it is not C or C++"
        if any(Path(name).suffix in SOURCES for name in names.includes):
            names.alone = "it includes another source file"
        seen: dict[str, set[str]] = {}  # each header, and its includers
        waiting = [(name, str(path)) for name in names.includes]
        while waiting:
            name, includer = waiting.pop()
            for header in self._headers[os.path.basename(name)]:
                if header not in seen:
                    found = self._scan(header)
                    once = found.guarded and self._through_guards
                    waiting += [(name, header if once else str(path)) for name in found.includes]
                seen.setdefault(header, set()).add(includer)
        scanned = {header: self._scan(header) for header in seen}
        declared = collections.defaultdict(set)
        for header, found in scanned.items():
            for name in found.defined:
                # A class is one thing however many headers declare it. Functions overload.
                declared[name].add(header if name in found.functions else "")
        calls = frozenset().union(*(found.called for found in scanned.values()))
        unguarded = {header: seen[header] for header, found in scanned.items() if found.private and not found.guarded}
        return Unit(path, names, calls, dict(declared), unguarded, sorted(renamed))


def _leaks(source: Unit, into: Unit) -> bool:
    """Whether `into` could see, under a name that it uses, something that it would not see alone."""
    aliases = {name for name, _ in source.names.aliases - into.names.aliases}
    return bool(
        (source.names.defined | aliases) & into.names.mentioned
        or (source.names.private | aliases) & into.header_calls
        or any(
            source.header_names[name] - into.header_names.get(name, set())
            for name in into.names.called & source.header_names.keys()
        )
    )


def clash(one: Unit, other: Unit) -> bool:
    # A `using namespace` reaches the files after it, so each file must repeat those of the files before it.
    ordered = one.names.usings <= other.names.usings or other.names.usings <= one.names.usings
    twice = any(len(one.unguarded[h] | other.unguarded[h]) > 1 for h in one.unguarded.keys() & other.unguarded.keys())
    return not ordered or twice or _leaks(one, other) or _leaks(other, one)


def partition(units: Iterable[Unit], size: int, differ: Callable[[Unit, Unit], bool]) -> list[list[Unit]]:
    """Batches of 2 to `size` files. They depend on names and headers alone, so most edits change only their own."""
    batches: list[list[Unit]] = []
    for unit in sorted(units, key=lambda unit: unit.path):
        if unit.names.alone:
            continue
        fits = (
            b for b in batches if len(b) < size and not any(clash(unit, other) or differ(unit, other) for other in b)
        )
        batch = next(fits, None)
        if batch is None:
            batches.append([unit])
        else:
            batch.append(unit)
    return [sorted(batch, key=lambda unit: len(unit.names.usings)) for batch in batches if len(batch) > 1]


def source_text(batch: Sequence[Unit], after_each: str = "", marks: tuple[str, str] | None = None) -> str:
    """The batch as C++. Each file's own macros end with it.

    With `marks` it is for comparison: they stand before and after each file, and no name is renamed.
    """
    lines = []
    for number, unit in enumerate(batch):
        macros = sorted(unit.names.macros.union(unit.renamed))
        lines += [f'#pragma push_macro("{macro}")' for macro in macros]
        include = f'#include "{unit.path}"'
        if marks:
            lines += [marks[0], include, marks[1]]
        else:
            lines += [f"#define {name} {name}_{number}" for name in unit.renamed]
            lines.append(include)
        lines += [f'#pragma pop_macro("{macro}")' for macro in macros]
        lines.append(after_each)
    return "\n".join(lines) + "\n"
