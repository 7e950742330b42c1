"""Whether a user's build has reached for a file that exists on the controller, and is none of its inputs.

The build saw no such file, so its result is right for its key. But it is not what the user meant. Such a file may also
appear later, so this is asked at every run, whether or not anything is built.
"""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import yaml

from ...module_utils.builder.record import Lookups
from ...module_utils.builder.sandbox.folders import COMPILED
from ...module_utils.builder.sandbox.withheld import is_source_code
from ...module_utils.errors import CrossfleetError, some_of
from .builds import Bundle
from .libraries import PlannedLibrary

# Tools look for these in every folder above the one that they run in.
_OF_TOOLS = (
    ".ccache",
    ".git",
    ".hg",
    ".svn",
    ".python-version",
    ".tool-versions",
    ".clang-format",
    ".clang-tidy",
    ".editorconfig",
)
_WRITTEN_AT_RUN_TIME = re.compile(r".*\.(log|pid|lock|sock|tmp)(\.\d+)?")


@dataclass(frozen=True)
class Wanted:
    """What a build lacked. Each is written as the build wrote it."""

    outside: list[str]  # not among its inputs
    named: list[str]  # named by its programs
    ignored: list[str]  # ignored by git, or made by a tool
    remade: list[str]  # ignored, and then made by the build


def require_none(planned: PlannedLibrary, lookups: Lookups) -> list[str]:
    """Raise if the build may not be used. Return what the user should know."""
    wanted = find(planned, lookups)
    if wanted.outside or wanted.named:
        raise CrossfleetError(_refusal(planned, wanted.outside, wanted.named))
    if not wanted.ignored:
        return []
    return [
        f"It asks for {some_of(wanted.ignored)}, which was left out, and was built without. "
        f"If it needs that, {_line(planned, wanted.ignored)}"
    ]


def advice(planned: PlannedLibrary, lookups: Lookups, diagnosis: list[str]) -> list[str]:
    """What to tell the user of a failed build.

    A file outside its inputs explains all, whatever the log seems to say.
    """
    wanted = find(planned, lookups)
    if wanted.outside:
        return [_refusal(planned, wanted.outside, [])]
    return [*diagnosis, *_about_left_out(planned, wanted.ignored or wanted.remade, lookups)]


def _about_left_out(planned: PlannedLibrary, ignored: list[str], lookups: Lookups) -> list[str]:
    if ignored:
        return [f"It looked for {some_of(ignored)}, which was left out. If it needs that, {_line(planned, ignored)}"]
    # It may have listed a folder for its sources. With no lookups, it has run no command.
    likely = [name for name in planned.left_out if is_source_code(Path(name)) or not lookups.missed]
    if likely:
        return [f"If it needs what was left out, {_line(planned, likely[:20])}"]
    return []


def find(planned: PlannedLibrary, lookups: Lookups) -> Wanted:
    files = _Files(planned.bundle, planned.left_out)
    missed = [name for name in lookups.missed if files.exists(name)]
    ignored = [name for name in missed if files.is_ignored(name)]
    remade = set(lookups.remade)
    outside = [name for name in missed if files.is_outside(name) and not (name in remade and files.is_an_output(name))]
    outside += [name for pattern in lookups.listed for name in files.unseen(pattern)]
    matches = [name for pattern in lookups.named for name in files.matching(pattern)]
    named = [name for name in matches if files.is_ignored(name) or files.is_outside(name)]
    left_by_a_run = {name for name in named if files.is_ignored(name) and _WRITTEN_AT_RUN_TIME.fullmatch(name)}
    return Wanted(
        outside=_deepest(outside),
        named=sorted(set(named) - left_by_a_run),
        ignored=_deepest((set(ignored) - remade) | left_by_a_run),
        remade=[name for name in ignored if name in remade],
    )


class _Files:
    """The controller's files, by the names that a build has for them."""

    def __init__(self, bundle: Bundle, left_out: list[str]) -> None:
        self._bundle = bundle
        self._folder = bundle.source if bundle.source and bundle.source.is_dir() else None
        self._inputs = {*bundle.inputs, *filter(None, [self._folder])}
        self._ignored = set(map(self.path, left_out))

    def path(self, name: str) -> Path:
        return Path(os.path.normpath(os.path.join(self._folder or "", os.path.expanduser(name))))

    def exists(self, name: str) -> bool:
        """What lies beside a download or a clone is nothing of the user's, and nor are the settings of tools."""
        if not name.startswith(("/", "~")) and (
            not self._folder or (self._bundle.is_checkout and _starts_in_a_parent(name))
        ):
            return False
        path = self.path(name)
        return os.path.exists(path) and set(_OF_TOOLS).isdisjoint(path.parts) and not self._is_excluded(path)

    def _is_excluded(self, path: Path) -> bool:
        """A folder above an input excludes only the rest of what it holds."""
        skip = self._bundle.skip
        nearest = next((each for each in (path, *path.parents) if each in skip or each in self._inputs), None)
        return nearest in skip

    def _nearest_input(self, path: Path) -> Path | None:
        return next((each for each in (path, *path.parents) if each in self._inputs), None)

    def is_ignored(self, name: str) -> bool:
        path = self.path(name)
        return not name.startswith(("/", "~")) and not self._ignored.isdisjoint([path, *path.parents])

    def is_outside(self, name: str) -> bool:
        """An input counts too if the build wanted it by another way than it was given."""
        if name.startswith(("/", "~")):
            return True
        path = self.path(name)
        if not _starts_in_a_parent(name):
            return False
        levels_up = Path(name).parts.count("..")
        highest = self.path("../" * levels_up)
        is_given = self._bundle.top is not None and highest.is_relative_to(self._bundle.top)
        return not (is_given and self._nearest_input(path))

    def unseen(self, pattern: str) -> list[str]:
        """What a listing lacked."""
        found = glob.glob(os.path.expanduser(pattern), root_dir=self._folder)
        names = [name.replace(str(Path.home()), "~", 1) for name in found] if pattern.startswith("~") else found
        on_the_way = {parent for path in self._inputs for parent in (path, *path.parents)}
        unseen = [
            name for name in names if self.path(name) not in on_the_way and not self._nearest_input(self.path(name))
        ]
        return list(filter(self.exists, unseen))

    def is_an_output(self, name: str) -> bool:
        """Whether the user's copy of a file that the build went on to make is likely from a build of their own."""
        path = self.path(name)
        if name.startswith("~") or not path.is_file():
            return True
        with path.open("rb") as stream:
            return stream.read(8).startswith(COMPILED)

    def matching(self, pattern: str) -> list[str]:
        """A * at the end takes in all below each match."""
        if not pattern.endswith("*"):
            return [pattern] if self.exists(pattern) else []
        folder, start = os.path.split(pattern[:-1])
        names = [os.path.join(folder, name) for name in glob.glob(f"{glob.escape(start)}*", root_dir=self.path(folder))]
        matches = set(map(self.path, names))
        below = [
            path for path in self._ignored if not matches.isdisjoint(path.parents) and not path.name.startswith(".")
        ]
        return list(filter(self.exists, [*names, *(os.path.relpath(path, self._folder) for path in below)]))


def _starts_in_a_parent(name: str) -> bool:
    return name == ".." or name.startswith("../")


def _deepest(names: Iterable[str]) -> list[str]:
    """The names without the folders that were only on the way to another of them."""
    every = set(names)
    return sorted(every - {str(parent) for name in every for parent in Path(name).parents})


def _refusal(planned: PlannedLibrary, reached: list[str], named: list[str]) -> str:
    what = f"The build of {planned.library.title} reaches for {some_of(reached)}"
    if not reached:
        what = f"The programs of {planned.library.title} name {some_of(named)}"
    if not planned.bundle.is_project:
        return f"{what}, outside its source. Put that, or a link to it, in its source or in its recipe's files."
    names = [*reached, *named]
    lines = [f"{what}, outside its inputs. To mend that, {_line(planned, names)}"]
    if any(map(os.path.isabs, reached)) and not any(step.imitates_board for step in planned.library.system_steps):
        lines.append(
            "A build that does not imitate the board finds an input by an absolute path only if that is in its "
            "options. Otherwise, give it a relative path."
        )
    lines.append("To build without a file, put its path in the app's exclude.")
    return "\n".join(lines)


def _line(planned: PlannedLibrary, names: list[str]) -> str:
    files = _Files(planned.bundle, planned.left_out)
    entries = [*planned.bundle.typed_inputs, *sorted({_suggested_input(name, files, planned.bundle) for name in names})]
    listed = yaml.safe_dump(list(dict.fromkeys(entries)), default_flow_style=True, width=1 << 20, allow_unicode=True)
    return f"add this line to the app:\n    inputs: {listed.strip()}"


def _suggested_input(name: str, files: _Files, bundle: Bundle) -> str:
    """What to add to `inputs` for a file.

    Outside the project that is its folder, unless that holds much more than the build can need.
    """
    if files.is_ignored(name):
        return name
    for each in (Path(name), *Path(name).parents):
        if files.path(str(each)) == bundle.source and _starts_in_a_parent(
            str(each)
        ):  # the project, by its own folder's name
            return str(each)
    path = files.path(name)
    is_wide = any(each and each.is_relative_to(path.parent) for each in (bundle.source, Path.home()))
    return name if path.is_dir() or is_wide or len(path.parts) < 4 else os.path.dirname(name)
