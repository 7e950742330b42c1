"""All the build systems. The schema, the plan and the builder each take them from here."""

from __future__ import annotations

from pathlib import Path
from typing import Dict

from .autotools import Autotools
from .base import BuildSystem
from .bazel import Bazel
from .cmake import CMake
from .make import Make
from .meson import Meson
from .ready_made import ReadyMade

# Of several whose files a project has, the first counts: a Makefile is often only a front for one of the others.
SYSTEMS: Dict[str, BuildSystem] = {
    each.name: each for each in (CMake(), Bazel(), Meson(), Autotools(), Make(), ReadyMade())
}


def find(folder: Path) -> BuildSystem | None:
    return next((system for system in SYSTEMS.values() if system.is_in(folder)), None)
