"""What the planner of unity batches needs to know of a build."""

from __future__ import annotations

from ... import trees
from ...files import value_sha256
from ...unity.planner import Machine
from ..directory import BuildDirectory
from ..planned import BATCHES, UNKEYED

_CMAKES_OWN = (".cmake", "CMakeFiles")  # some of whose names differ in each build


def machine(directory: BuildDirectory) -> Machine:
    library = directory.library
    return Machine(
        environment=directory.environment,
        jobs=directory.compilers.local_jobs,
        memo=directory.folder.with_name(f"{library.name}.unity.json"),
        inputs=value_sha256([library.compiler, library.needs, _names_beside_the_source(directory)]),
        known=directory.bundle / UNKEYED / BATCHES,
        record=directory.log.with_name(BATCHES),
    )


def _names_beside_the_source(directory: BuildDirectory) -> list[str]:
    """A header that an earlier step has made, or one of the recipe's, may hide another."""
    folders = [folder for folder in (directory.build, directory.prefix, directory.recipe) if folder.exists()]
    listings = (trees.listing(folder, lambda path: path.name in _CMAKES_OWN) for folder in folders)
    return [str(path) for listing in listings for path in listing.values()]
