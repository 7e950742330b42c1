"""Unity batches in which every file means what it means alone.

A batch can compile cleanly and call the wrong function: a helper of one file joins the
overloads that the next file chooses from. So two files share a batch only if neither
defines a name that the other mentions, and the batches are worked out from the very
sources that are compiled.
"""

from __future__ import annotations

import collections
import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Sequence

from .cxx_names import Names, scan

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".def")


@dataclass(frozen=True)
class Unit:
    path: Path
    names: Names
    header_calls: frozenset[str]  # what the project's headers that it includes call or declare


class Reader:
    """Reads the files of one project. An #include stands for every header of that name."""

    def __init__(self, root: Path) -> None:
        self._headers = collections.defaultdict(list)
        for path in root.rglob("*"):
            if path.suffix in HEADERS and path.is_file():
                self._headers[path.name].append(path)
        self._scan = functools.lru_cache(maxsize=None)(lambda path: scan(path.read_text("latin-1")))

    def unit(self, path: Path) -> Unit:
        names = self._scan(path)
        if any(Path(name).suffix in (".c", ".cc", ".cpp", ".cxx") for name in names.includes):
            names.alone = "it includes another source file"
        seen: set[Path] = set()
        waiting = list(names.includes)
        while waiting:
            for header in self._headers[Path(waiting.pop()).name]:
                if header not in seen:
                    seen.add(header)
                    waiting += self._scan(header).includes
        return Unit(path, names, frozenset().union(*(self._scan(header).called for header in seen)))


def clash(one: Unit, other: Unit) -> bool:
    def leaks(source: Names, into: Unit) -> bool:
        return not (source.defined.isdisjoint(into.names.mentioned) and source.private.isdisjoint(into.header_calls))

    # A `using` reaches the files after it, so each file must repeat those of the files before it.
    ordered = one.names.usings <= other.names.usings or other.names.usings <= one.names.usings
    return not ordered or leaks(one.names, other) or leaks(other.names, one)


def partition(units: Iterable[Unit], size: int) -> list[list[Unit]]:
    """Batches of 2 to `size` files. They depend on names alone, so most edits change only their own batch."""
    batches: list[list[Unit]] = []
    for unit in sorted(units, key=lambda unit: unit.path):
        if unit.names.alone:
            continue
        fits = (b for b in batches if len(b) < size and not any(clash(unit, member) for member in b))
        batch = next(fits, None)
        if batch is None:
            batches.append([unit])
        else:
            batch.append(unit)
    return [sorted(batch, key=lambda unit: len(unit.names.usings)) for batch in batches if len(batch) > 1]


def source_text(batch: Sequence[Unit], after_each: str = "") -> str:
    """The batch as C++. Each file's macros end with it."""
    lines = []
    for unit in batch:
        macros = sorted(unit.names.macros)
        lines += [f'#pragma push_macro("{macro}")' for macro in macros]
        lines.append(f'#include "{unit.path}"')
        lines += [f'#pragma pop_macro("{macro}")' for macro in macros]
        lines.append(after_each)
    return "\n".join(lines) + "\n"
