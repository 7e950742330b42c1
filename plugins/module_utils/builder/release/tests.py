"""The files that a project's own tests need on a board."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from ... import trees
from ...app_format import TEST_LIST, TESTS, Suite, Test
from ...errors import CrossfleetError
from ...files import write_json
from ...plain import to_plain
from ..sandbox.folders import Folders
from ..sandbox.withheld import HIDDEN_FILE, Withheld, files_read_by_tests, is_source_code
from . import scripts

MOST_BYTES = 1 << 30
_LEFT_OUT = re.compile(r".*\.(o|a|d|ninja)|\.ninja_.*|CMakeCache\.txt")
_FOLDERS_LEFT_OUT = re.compile(r".*\.p|\.git|CMakeFiles|meson-(logs|private|info|uninstalled)|Testing|_home")
_HIDDEN_BY_MAKE = re.compile(r"\.(libs|deps?|depend|dirstamp|.*\.[do])")
# A list of dependencies names the builder's headers.
_EMPTY_FOR_MAKE = re.compile(r".*\.(o|a|d|Po|Plo)|\.depend")
# configure finds these in /usr/bin, where a board has them only if its /bin is a link.
_NAMES_TOOLS = re.compile(r"Makefile|libtool|config\.status|atconfig|atlocal")
_IN_BIN = re.compile(rb"/usr/bin/(bash|cat|cp|dd|[ef]?grep|gzip|ln|mkdir|mv|rm|sed|sh|tar)\b")


def copy_files(folders: Folders, tests: list[Test], withheld: Withheld) -> dict[Path, Path]:
    """Copy the inputs and the build folder, without what only a build needs. Return where each copy comes from."""
    top = folders.directory.entry / TESTS
    words = [word for test in tests for word in (*test.command, *test.environment.values())]
    in_commands = {name for word in words for name in re.split(r"[/=:\s]", word)}
    programs = {Path(test.command[0]) for test in tests if os.path.isfile(test.command[0])}
    runs_make = folders.calls.exists()  # which must find each file that it knows, if only an empty one
    read_by_tests = files_read_by_tests(folders)

    def is_used(path: Path) -> bool:
        return path.name in in_commands or any(os.fsencode(path.name) in each.read_bytes() for each in programs)

    def is_code(path: Path) -> bool:
        is_data = path.name in in_commands or path in read_by_tests
        return (is_source_code(path) or withheld.is_compiled(path)) and not is_data

    def stays(path: Path) -> bool:
        if (
            _FOLDERS_LEFT_OUT.fullmatch(path.name)
            if path.is_dir()
            else (_LEFT_OUT.fullmatch(path.name) and not runs_make)
        ):
            return True
        if path in (folders.source, *folders.source.parents) or (withheld.is_named(path) and is_used(path)):
            return False
        reason = withheld.why_private(path)
        if reason and not (reason == HIDDEN_FILE and runs_make and _HIDDEN_BY_MAKE.fullmatch(path.name)):
            withheld.withhold(path, reason)
            return True
        return is_code(path) and not runs_make

    originals = {top / name: path for name, path in trees.listing(folders.tree, stays).items()}
    if trees.size({str(copy): path for copy, path in originals.items()}) > MOST_BYTES:
        raise CrossfleetError(f"its tests would take over {MOST_BYTES >> 30} GiB along. Exclude what they do not need")
    for copy, path in originals.items():
        if path.is_symlink():
            target = path.parent / os.readlink(path)
            if not stays(target):
                copy.symlink_to(os.path.relpath(target, path.parent) if folders.tree in target.parents else target)
        elif path.is_dir():
            copy.mkdir(parents=True)
        elif is_code(path) or _EMPTY_FOR_MAKE.fullmatch(path.name):
            copy.touch()
        else:
            shutil.copy(path, copy)
            if runs_make and _NAMES_TOOLS.fullmatch(path.name):
                copy.write_bytes(_IN_BIN.sub(rb"/bin/\1", copy.read_bytes()))
    scripts.mend_line_ends(top)
    return originals


def write_list(folders: Folders, tests: list[Test]) -> None:
    """Write the list of tests. A placeholder replaces the build's folder, in the list and in all the tests' files."""
    top, tree = folders.directory.entry / TESTS, str(folders.tree)
    placeholder = "/crossfleet_tests".ljust(len(tree), "_")
    write_json(top / TEST_LIST, to_plain(Suite(placeholder, tests)))
    for path in trees.listing(top).values():
        if not path.is_symlink() and path.is_file() and tree.encode() in (data := path.read_bytes()):
            path.write_bytes(data.replace(tree.encode(), placeholder.encode()))
