"""What the planner of unity batches needs to know of a build."""

from __future__ import annotations

from ...files import value_sha256
from ...unity.planner import Machine
from ..directory import BuildDirectory
from ..planned import BATCHES, UNKEYED


def machine(directory: BuildDirectory) -> Machine:
    library = directory.library
    return Machine(
        environment=directory.environment,
        jobs=directory.compilers.local_jobs,
        memo=directory.folder.with_name(f"{library.name}.unity.json"),
        inputs=value_sha256([library.compiler, library.needs]),
        known=directory.bundle / UNKEYED / BATCHES,
        record=directory.log.with_name(BATCHES),
    )
