"""All the build systems. The schema, the plan and the builder each take them from here."""

from __future__ import annotations

from pathlib import Path
from typing import Dict

from .autotools import AutotoolsSystem
from .base import BuildSystem
from .bazel import BazelSystem
from .cargo import CargoSystem
from .cmake import CMakeSystem
from .data import DataSystem
from .go import GoSystem
from .make import MakeSystem
from .meson import MesonSystem
from .python import PythonSystem
from .ready_made import ReadyMadeSystem

# Of several whose files a project has, the first counts: a Makefile is often only a front for one of the others.
SYSTEMS: Dict[str, BuildSystem] = {
    each.name: each
    for each in (
        CMakeSystem(),
        BazelSystem(),
        MesonSystem(),
        AutotoolsSystem(),
        MakeSystem(),
        PythonSystem(),
        CargoSystem(),
        GoSystem(),
        ReadyMadeSystem(),
        DataSystem(),
    )
}


def find(folder: Path) -> BuildSystem | None:
    return next((system for system in SYSTEMS.values() if system.is_in(folder)), None)
