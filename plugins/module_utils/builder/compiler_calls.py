"""The calls that a build under the playbook `dev` has made to the compilers."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from .systems.base import C_SOURCES

_OUTPUTS_WITH_A_VALUE = ("-o", "-MF", "-MT", "-MQ")
_OUTPUTS = ("-MD", "-MMD", "-MP", *_OUTPUTS_WITH_A_VALUE)


@dataclass(frozen=True)
class CompilerCall:
    """As compile.sh notes it."""

    name: str  # a hash of the rest
    folder: Path
    compiler: str
    arguments: list[str]

    @functools.cached_property
    def sources(self) -> list[str]:
        return [word for word in self.arguments if word.endswith(C_SOURCES) and not word.startswith("-")]

    def flags(self) -> Iterator[str]:
        """The arguments that name no source and no output."""
        for previous, word in zip(["", *self.arguments], self.arguments):
            if not (word in self.sources or word.startswith(_OUTPUTS) or previous in _OUTPUTS_WITH_A_VALUE):
                yield word


def read_calls(noted: Path) -> Iterator[CompilerCall]:
    """The latest comes last."""
    for path in sorted(noted.iterdir(), key=os.path.getmtime):
        folder, compiler, *arguments = os.fsdecode(path.read_bytes()).split("\0")[:-1]
        yield CompilerCall(path.name, Path(folder), compiler, arguments)
