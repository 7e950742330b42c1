"""The objects of a library that is built from a local source, kept so that only what an edit touches is compiled.

ccache has them too, but must preprocess every file to be sure. All else runs as in a clean build, links included. An
object is used again only if no file has come or gone, only C and C++ files differ, and none that it was made from
does. Ninja itself sees to it that the command is the same.
"""

from __future__ import annotations

import codecs
import dataclasses
import glob
import hashlib
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Collection, Dict, Iterable, List

from ... import trees
from ...archives import EPOCH
from ...files import read_json, value_sha256, write_json
from ...plain import from_plain, to_plain
from ...unity.grouping import HEADERS, SOURCES
from .. import ninja_deps
from ..directory import BuildDirectory

Sources = Dict[str, List[str]]  # for each object, the files that the compiler has read

FORMAT = 2
_LOG, _DEPS, _STATE = ".ninja_log", ".ninja_deps", "state.json"
_NEVER_SEARCHED = (".cmake", "CMakeFiles", "batches")  # folders of the build, whose names differ from build to build
_OBJECT = re.compile(r"(?![/.])(.*/)?CMakeFiles/[^/]+\.dir/.*\.o")  # and not what a project's own command makes
# The assembler reads files that Ninja is not told of.
_ASSEMBLERS_INPUT = re.compile(rb'inc(" *")?bin|INCBIN|\.(include|INCLUDE)\b')


@dataclass(frozen=True)
class KeptObjectsState:
    setting: str  # a hash of all that must be the same for any object to serve
    code: Dict[str, str]  # the hash of each C or C++ file of the source
    stamps: Dict[str, str]  # for each object, a hash of the files that it was made from
    sizes: Dict[str, int]  # of the objects, of which a power cut may empty some


def can_be_kept(directory: BuildDirectory) -> bool:
    """A user's own build must look for its files each time, since its record lists those that it has missed."""
    library = directory.library
    if library.origins or library.is_supervised or not any(directory.source.iterdir()):
        return False
    return not ninja_deps.may_miss_any_header(directory.source, directory.build)


class KeptObjects:
    def __init__(self, directory: BuildDirectory) -> None:
        """The project must have been configured, and not yet built."""
        self._directory = directory
        self._saved = directory.folder.with_name(f"{directory.folder.name}.objects")
        source = trees.listing(directory.source)
        code = {name: path for name, path in source.items() if name.endswith(SOURCES + HEADERS) and path.is_file()}
        self._code = {name: _digest(path) for name, path in code.items()}
        self._setting = _setting(directory, source)
        self._restored: dict[str, str] = {}

    def restore(self) -> None:
        """Put the objects that still serve in the build folder. Nothing stays saved."""
        last = self._last_state()
        if last and last.setting == self._setting:
            (self._saved / _STATE).unlink()
            self._restore_from(last)
            print(f"{len(self._restored)} of the last build's {len(last.stamps)} objects are used again", flush=True)
        shutil.rmtree(self._saved, ignore_errors=True)

    def _restore_from(self, last: KeptObjectsState) -> None:
        build, objects = self._directory.build, self._saved / "build"
        (self._saved / _DEPS).replace(build / _DEPS)
        sources = self._sources()
        # Under `#pragma once`, GCC takes two headers with the same text and time for one, and lists only the first.
        old_texts = {digest for name, digest in last.code.items() if self._code.get(name) != digest}
        stamps = _stamps(build, sources, distrusted=old_texts)
        sizes = {name: path.stat().st_size for name, path in trees.listing(objects).items()}
        whole = [name for name, size in last.sizes.items() if sizes.get(name) == size]
        self._restored = {name: stamps[name] for name in whole if stamps.get(name) == last.stamps[name]}
        self._date_back({file for name in self._restored for file in sources[name]})
        for name in self._restored:
            (build / name).parent.mkdir(parents=True, exist_ok=True)
            (objects / name).replace(build / name)
        (build / _LOG).write_text(_log_of(self._restored, self._saved / _LOG), errors="surrogateescape")

    def save(self) -> bool:
        """Keep the objects for the next build. That is done after a failure too, since the next edit may mend it.

        False means that the build has rewritten a header of a restored object. Ninja must then run again.
        """
        build = self._directory.build
        if not (build / _DEPS).exists():
            return True
        sources = self._sources()
        stamps = _stamps(build, sources)
        if outdated := [name for name, stamp in self._restored.items() if stamps.get(name) != stamp]:
            for name in outdated:
                (build / name).unlink(missing_ok=True)
            self._restored = {}
            return False
        new = {name: files for name, files in sources.items() if name not in self._restored}
        kept = {name: stamps[name] for name in (*self._restored, *_made_from_these_alone(build, new))}
        (self._saved / "build").mkdir(parents=True)
        for name in kept:
            (self._saved / "build" / name).parent.mkdir(parents=True, exist_ok=True)
            os.link(build / name, self._saved / "build" / name)
        for name in (_LOG, _DEPS):
            shutil.copyfile(build / name, self._saved / name)
        sizes = {name: (build / name).stat().st_size for name in kept}
        write_json(self._saved / _STATE, to_plain(KeptObjectsState(self._setting, self._code, kept, sizes)))
        return True

    def _last_state(self) -> KeptObjectsState | None:
        try:
            return from_plain(KeptObjectsState, read_json(self._saved / _STATE))
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def _sources(self) -> Sources:
        """An assembly file that is not preprocessed has none listed."""
        found = ninja_deps.files_by_object(self._directory.build, self._directory.environment)
        return {name: files for name, files in found.items() if files and _OBJECT.fullmatch(name)}

    def _date_back(self, files: Iterable[str]) -> None:
        """Ninja would take a file for edited that this build has only patched or generated again.

        Each gets a time of its own, since CMake installs no file over another of the same time.
        """
        folder = f"{self._directory.folder.resolve()}/"
        for number, file in enumerate(sorted(files), 1):
            path = os.path.join(self._directory.build, file)
            if os.stat(path).st_mtime > EPOCH and os.path.realpath(path).startswith(folder):
                os.utime(path, (EPOCH + 10 * number,) * 2)


def _made_from_these_alone(build: Path, sources: Sources) -> list[str]:
    """The objects that are newer than their files, none of which has the assembler read another."""
    paths = {file: path for file, path in _paths(build, sources).items() if path.is_file()}
    plain = [file for file, path in paths.items() if not _ASSEMBLERS_INPUT.search(path.read_bytes())]
    times = {file: paths[file].stat().st_mtime_ns for file in plain}
    made = {name: (build / name).stat().st_mtime_ns for name in sources if _is_all_that_was_made(build / name)}
    return [name for name, time in made.items() if all(times.get(file, time) < time for file in sources[name])]


def _is_all_that_was_made(path: Path) -> bool:
    """A flag such as --coverage has the compiler write more files beside an object."""
    return list(path.parent.glob(f"{glob.escape(path.stem)}.*")) == [path]


def _paths(build: Path, sources: Sources) -> dict[str, Path]:
    return {file: build / file for file in {file for files in sources.values() for file in files}}


def _stamps(build: Path, sources: Sources, distrusted: Collection[str] = ()) -> dict[str, str]:
    """An object gets none if one of its files has a distrusted hash."""
    digests = {file: _digest(path) if path.is_file() else "" for file, path in _paths(build, sources).items()}
    texts = {name: [digests[file] for file in files] for name, files in sources.items()}
    return {name: value_sha256(own) for name, own in texts.items() if set(own).isdisjoint(distrusted)}


def _digest(path: Path) -> str:
    """Of the text as GCC compares it."""
    text = path.read_bytes()
    return hashlib.sha256(text[len(codecs.BOM_UTF8) :] if text.startswith(codecs.BOM_UTF8) else text).hexdigest()


def _log_of(objects: Iterable[str], log: Path) -> str:
    """Ninja's log with only these outputs, so that every other command runs. They have taken this build no time."""
    heading, *lines = log.read_text(errors="surrogateescape").split("\n")
    rows = {fields[3]: fields[2:] for fields in (line.split("\t") for line in lines) if len(fields) == 5}
    kept = ["\t".join(["0", "0", *rows[name]]) for name in objects if name in rows]
    return "\n".join([heading, *kept, ""])


def _setting(directory: BuildDirectory, source: dict[str, Path]) -> str:
    others = trees.digest({name: path for name, path in source.items() if not name.endswith(SOURCES + HEADERS)})
    recipe = trees.digest(trees.listing(directory.recipe)) if directory.recipe.exists() else ""
    made = [
        list(trees.listing(folder, lambda path: path.name in _NEVER_SEARCHED))
        for folder in (directory.build, directory.prefix)
    ]
    library = dataclasses.replace(directory.library, entry="", bundle_digest="", version="")
    return value_sha256([FORMAT, to_plain(library), list(source), others, recipe, made])
