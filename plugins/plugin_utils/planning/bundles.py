"""What a build takes from the controller: its recipe's files, a local source, patches and other files."""

from __future__ import annotations

import os
import stat
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...module_utils import archives, trees
from ...module_utils.builder.planned import BATCHES, UNKEYED, Library
from ...module_utils.errors import CrossfleetError
from ...module_utils.files import write_json
from . import git_replica
from .builds import RECIPES, Bundle

# The batches that the comparison has passed, each under the key of its build. scripts/record_batches.py writes them.
RECORDED_BATCHES = RECIPES / "batches"
_SECONDS_APART = 2


def contents(bundle: Bundle) -> dict[str, Path]:
    roots = {top: root for top, root in (("recipe", bundle.recipe), ("source", bundle.source)) if root}
    entries = {}
    for path in bundle.files:
        entries["files"] = path.parent.resolve()
        roots[f"files/{path.name}"] = path
    for top, root in roots.items():
        entries.update(_taken(bundle, top, root))
    for number, patch in enumerate(bundle.patches):
        entries.update({"patches": patch.parent, f"patches/{number:03}-{patch.name}": patch})
    if trees.size(entries) > archives.MAX_BYTES:
        raise CrossfleetError(
            f"{bundle.source} is past the limit of {archives.MAX_BYTES >> 30} GiB; its largest part is "
            f"{_largest(entries)}. Name a folder that holds only the source or, for an app, exclude that part."
        )
    return entries


def digest(bundle: Bundle) -> str:
    return trees.digest(contents(bundle))


def private_files(bundle: Bundle) -> list[str]:
    """Those of a project and its `files` that only their owner may read."""
    modes = {name: path.lstat().st_mode for name, path in contents(bundle).items()}
    return [name for name, mode in modes.items() if stat.S_ISREG(mode) and not mode & 0o044]


def pack(bundle: Bundle, library: Library, scratch: Path) -> Path:
    entries, whereabouts = contents(bundle), library.whereabouts
    if (recorded := RECORDED_BATCHES / f"{library.entry}.json").exists():
        entries[f"{UNKEYED}/{BATCHES}"] = recorded
    if bundle.is_project:
        write_json(scratch / UNKEYED / "generations.json", _generations(entries))
        if whereabouts.git_state:
            git_replica.write_replica(Path(whereabouts.folder), scratch / UNKEYED / "git")
        entries |= trees.listing(scratch)
    archives.pack(entries, scratch / "bundle.tar.gz", level=1)
    return scratch / "bundle.tar.gz"


def _generations(entries: Mapping[str, Path]) -> dict[str, int]:
    """The order in which the source's files were changed, for Make. Those of one checkout or copy count as one."""
    times = {name: path.lstat().st_mtime for name, path in entries.items() if name.startswith("source/")}
    generations = {}
    number, last = 0, 0.0
    for name in sorted(times, key=times.__getitem__):
        number += times[name] - last > _SECONDS_APART
        generations[name.removeprefix("source/")] = number
        last = times[name]
    return generations


def _taken(bundle: Bundle, name: str, path: Path, *links_in: Path) -> Iterator[tuple[str, Path]]:
    """What a path leads to, and all below it. So too for each link in it that would lead nowhere on the builder."""
    real = Path(os.path.realpath(path))
    checkout = bundle.source if bundle.is_checkout else None
    if checkout and path.is_relative_to(checkout) and not real.is_relative_to(checkout):
        # The authors of a checkout could name any file of the controller.
        raise CrossfleetError(f"The link {path} leaves its checkout. Put it in the app's exclude.")
    if any(folder.is_relative_to(real) for folder in links_in):
        raise CrossfleetError(f"The link {path} leads to a folder that holds it. Remove it or, for an app, exclude it.")
    if real.is_file() or real.is_dir():
        yield name, real
    elif bundle.is_project and path.is_symlink():  # it may lead somewhere on a board, or to a device
        yield name, path
    if real.is_dir():
        is_left_out = _is_version_control if name.startswith("files/") else _is_not_source
        for below, each in trees.listing(real, lambda it: it in bundle.skip or is_left_out(it)).items():
            if each.is_symlink() and _leaves(real, below) and not _is_an_interpreter(each):
                yield from _taken(bundle, f"{name}/{below}", each, each.parent, *links_in)
            else:
                yield f"{name}/{below}", each


def _leaves(root: Path, link: str) -> bool:
    written = Path(os.path.normpath(Path(link).parent / os.readlink(root / link)))
    real = Path(os.path.realpath(root / link))
    return written.is_absolute() or written.parts[:1] == ("..",) or not real.is_relative_to(root)


def _is_an_interpreter(link: Path) -> bool:
    """A virtual environment's link to Python must lead to the board's own."""
    return link.name.startswith("python") and (link.parents[1] / "pyvenv.cfg").exists()


def _is_version_control(path: Path) -> bool:
    return path.name in (".git", ".hg", ".svn")


def _is_not_source(path: Path) -> bool:
    """Version control, and what CMake, Python and Bazel leave in a checkout."""
    made = path.is_dir() and any((path / name).exists() for name in ("CMakeCache.txt", "pyvenv.cfg"))
    return _is_version_control(path) or made or (path.name.startswith("bazel-") and path.is_symlink())


def _largest(entries: Mapping[str, Path]) -> str:
    sizes: Counter[str] = Counter()
    for name, path in entries.items():
        sizes[Path(name).parts[:2][-1]] += path.lstat().st_size
    return sizes.most_common(1)[0][0]
