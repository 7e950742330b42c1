"""What a build takes from the controller: its recipe's files, a local source, its inputs, patches and other files."""

from __future__ import annotations

import os
import shutil
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from ...module_utils import archives, trees
from ...module_utils.builder.planned import BATCHES, REPOSITORIES, UNKEYED, Library, ProjectInputs
from ...module_utils.errors import CrossfleetError
from ..board.program import RELOCATION
from . import git_replica
from .builds import RECIPES, Bundle
from .source_files import SourceFiles

# The batches that the comparison has passed, each under the key of its build. scripts/record_batches.py writes them.
RECORDED_BATCHES = RECIPES / "batches"


def gather(bundle: Bundle) -> SourceFiles:
    checkout = bundle.source if bundle.is_checkout else None
    in_place = [path for path in bundle.inputs if path == path.resolve()]
    found = SourceFiles(bundle.skip, checkout, keeps_dangling_links=bundle.is_project, in_place=in_place)
    for name, folder in (("recipe", bundle.recipe), ("support", bundle.support)):
        if folder:
            found.add_source(name, folder)
    if bundle.support:
        found.add_as_it_is(f"support/{RELOCATION.name}", RELOCATION)
    if bundle.source and bundle.top:
        _add_inputs(found, bundle.source, bundle.inputs, bundle.top)
    elif bundle.source:
        found.add_source("source", bundle.source)
    for path in bundle.files:
        found.entries["files"] = Path(os.path.realpath(path.parent))
        found.add_as_it_is(f"files/{path.name}", path)
    for number, patch in enumerate(bundle.patches):
        found.entries.update({"patches": patch.parent, f"patches/{number:03}-{patch.name}": patch})
    if trees.size(found.entries) > archives.MAX_BYTES:
        raise CrossfleetError(
            f"{bundle.source} is past the limit of {archives.MAX_BYTES >> 30} GiB; its largest part is "
            f"{_largest(found.entries, bundle)}. "
            "Name a folder that holds only the source or, for an app, exclude that part."
        )
    return found


def name_in_bundle(path: Path, top: Path) -> str:
    return str(PurePosixPath("source", path.relative_to(top)))


def _add_inputs(found: SourceFiles, project: Path, inputs: tuple[Path, ...], top: Path) -> None:
    """Within the project, a folder is named for the sake of what git ignores there."""
    for path in sorted({project, *inputs}):
        for folder in reversed(path.relative_to(top).parents):
            found.entries.setdefault(name_in_bundle(top / folder, top), (top / folder).resolve())
        found.add_source(name_in_bundle(path, top), path, obeys_git=project not in path.parents)


def contents(bundle: Bundle) -> dict[str, Path]:
    return gather(bundle).entries


def digest(bundle: Bundle) -> str:
    return trees.digest(contents(bundle))


def pack(bundle: Bundle, library: Library, scratch: Path) -> Path:
    if (recorded := RECORDED_BATCHES / f"{library.entry}.json").exists():
        (scratch / UNKEYED).mkdir()
        shutil.copyfile(recorded, scratch / UNKEYED / BATCHES)
    return pack_project(bundle, library.project_step.inputs if library.project_step else ProjectInputs(), scratch)


def pack_project(bundle: Bundle, inputs: ProjectInputs, scratch: Path) -> Path:
    """Pack a bundle, with its repositories and all that `scratch` holds."""
    for number, (name, state) in enumerate(inputs.repositories.items()):
        git_replica.write_replica(Path(str(bundle.top), name), state, scratch / UNKEYED / REPOSITORIES / str(number))
    archives.pack(contents(bundle) | trees.listing(scratch), scratch / "bundle.tar.gz", level=1)
    return scratch / "bundle.tar.gz"


def _largest(entries: Mapping[str, Path], bundle: Bundle) -> str:
    """The name of what is largest in a bundle: an entry of the project's folder, or another input."""
    project = name_in_bundle(bundle.source, bundle.top) if bundle.source and bundle.top else "source"
    sizes: Counter[str] = Counter()
    for name, path in entries.items():
        parts = Path(os.path.relpath(name, project)).parts
        sizes[str(Path(*parts[: parts.count("..") + 1]))] += path.lstat().st_size
    return sizes.most_common(1)[0][0]
