"""Which of TensorFlow's files an operation needs.

Its BUILD files cannot say, since they put hundreds of kernels in one rule. So the sources themselves are read.
"""

from __future__ import annotations

import difflib
import functools
import re
from collections.abc import Iterable
from pathlib import Path

_FOR_OTHERS = re.compile(r"test|gpu|cuda|rocm|mkl|mlir_generated|fuzz|_using_gemm|benchmark")
# Such a file is taken only if it is an operation's only one, or if another file needs it.
_OTHER_TYPES = re.compile(r"_(bfloat16|complex|double|fused|half|int32)$")
# A kernel's registration, or a call of a macro that makes some.
_KERNEL = re.compile(r'(?:\bName\(|\bREGISTER\w*\([\w\s,:]*)\s*"(\w+)"')
_DEFINITION = re.compile(r'\bREGISTER_OP\(\s*"(\w+)"')
_INCLUDE = re.compile(r'(?m)^#include "(tensorflow/core/[\w/]+\.h)"')


class UnknownOperation(Exception):
    pass


class Sources:
    def __init__(self, top: Path) -> None:
        self._top = top
        self._kernels = self._by_name(_KERNEL, "tensorflow/core/kernels/**/*.cc")
        for name, headers in self._by_name(_KERNEL, "tensorflow/core/kernels/**/*.h").items():  # in a macro there
            self._kernels.setdefault(name, set()).update(
                path for each in headers for path in self._sources_of_header(each)
            )
        self._definitions = self._by_name(_DEFINITION, "tensorflow/core/ops/*.cc")
        self._with_kernels = {path for paths in self._kernels.values() for path in paths}

    def of_operation(self, name: str) -> set[Path]:
        """The files of its kernels, and the one that defines it."""
        if name not in self._kernels:
            by_lower_case = {known.lower(): known for known in self._kernels}
            close = [by_lower_case[each] for each in difflib.get_close_matches(name.lower(), by_lower_case, 1)]
            hint = f"Did you mean {close[0]}?" if close else "Write its name as a graph has it, such as Conv2D."
            raise UnknownOperation(f"TensorFlow 2.14 has no kernel for a CPU of the operation {name}. {hint}")
        usual = {path for path in self._kernels[name] if not _OTHER_TYPES.search(path.stem)}
        return (usual or self._kernels[name]) | self._definitions.get(name, set())

    def find_by_headers(self, names: Iterable[str], user: Path) -> set[Path]:
        """The files that may define names that a file uses: those that go with the headers which have the names."""
        words = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
        headers = [header for header in self._headers(user) if words.search(_read(header))]
        found = {path for header in headers for path in self._sources_of_header(header)}
        return {path for path in found if path not in self._with_kernels or words.search(_read(path))}

    def find_by_text_search(self, names: Iterable[str]) -> set[Path]:
        """The files in which a definition of one of these names starts a line.

        It serves where no header leads to one.
        """
        definition = re.compile(rf"(?m)^\w[^\n(;]{{0,200}}\b({'|'.join(map(re.escape, names))})(::|\()")
        paths = filter(self._is_candidate, self._top.glob("tensorflow/core/kernels/**/*.cc"))
        return {path for path in paths if definition.search(_read(path))}

    def likeliest(self, paths: set[Path]) -> set[Path]:
        """The files to try first.

        Those that register kernels of their own are the slowest to compile, and the least often needed.
        """
        usual = {path for path in paths if not _OTHER_TYPES.search(path.stem)}
        return (usual - self._with_kernels) or usual or paths

    def _sources_of_header(self, header: Path) -> list[Path]:
        """The sources that go with a header, as slice_op.cc and slice_op_cpu_impl_1.cc do with slice_op.h."""
        return list(filter(self._is_candidate, header.parent.glob(f"{re.sub('_impl$', '', header.stem)}*.cc")))

    def _headers(self, source: Path) -> list[Path]:
        """The headers that a source includes, and what the kernels' headers among them include."""
        found = [source]
        for path in found:
            named = [self._top / name for name in _INCLUDE.findall(_read(path))] if "kernels" in path.parts else []
            found += [header for header in named if header not in found and header.exists()]
        return found[1:]

    def _by_name(self, pattern: re.Pattern[str], files: str) -> dict[str, set[Path]]:
        found: dict[str, set[Path]] = {}
        for path in filter(self._is_candidate, self._top.glob(files)):
            for name in pattern.findall(_read(path)):
                found.setdefault(name, set()).add(path)
        return found

    def _is_candidate(self, path: Path) -> bool:
        return not _FOR_OTHERS.search(str(path.relative_to(self._top)))


@functools.lru_cache(maxsize=None)
def _read(path: Path) -> str:
    return path.read_text("latin-1")
