"""From the addresses that a program prints as it crashes to its functions, files and lines."""

from __future__ import annotations

import functools
import re
import signal
from collections.abc import Callable
from pathlib import Path

from ...module_utils.app_format import BUILD_FOLDER
from ...module_utils.commands import capture
from ...module_utils.errors import CrossfleetError
from ..output import builds
from ..output.folder import OutputFolder
from ..output.record import Record
from ..output.results import BoardResult
from ..registry import fetching

MOST_FRAMES = 200  # that are looked up in one text, which a board wrote
_CRASH = re.compile(r"crossfleet-crash ([0-9]{1,2})\b")
_FRAME = re.compile(r"crossfleet-frame ([0-9a-f]{1,64}) (0x[0-9a-f]{1,16}) (\S{0,100})")
_WITH_A_LINE = re.compile(r"(?m)  at (.{1,200} \(\S{1,300}:[0-9]+\))$")


def add_lines(result: BoardResult, output_dir: Path, record: Record) -> None:
    result.rewrite(lambda text: with_lines(text, output_dir, record))
    logs = [result.log, *(check.log for check in result.checks if not check.acceptable)]
    if result.reason and (place := next(filter(None, map(first_place, logs)), "")):
        result.reason = f"{result.reason.rstrip('.')}. The crash was in {place}."


def with_lines(text: str, output_dir: Path, record: Record) -> str:
    """Symbols that only the registry has are fetched."""
    return _rewritten(text, functools.partial(_describe, output_dir=output_dir, record=record))


def with_lines_from(text: str, folder: Path) -> str:
    """With the symbols in one build's folder of them."""

    def describe(build_id: str, offset: str, binary: str) -> str:
        return _look_up(folder / build_id[:2] / f"{build_id[2:]}.debug", offset, binary)

    return _rewritten(text, describe)


def _rewritten(text: str, describe: Callable[[str, str, str], str]) -> str:
    text = _CRASH.sub(lambda crash: f"Backtrace after {_signal_name(int(crash[1]))}:", text)
    return _FRAME.sub(lambda frame: describe(*frame.groups()), text, count=MOST_FRAMES)


def first_place(text: str) -> str:
    """Of the first backtrace that `with_lines` wrote, the innermost frame that is not in a system's header."""
    places = _WITH_A_LINE.findall(text.partition("Backtrace after ")[2])
    return next((place for place in places if "(/usr/" not in place), "")


def _signal_name(number: int) -> str:
    return signal.Signals(number).name if number in set(signal.Signals) else f"signal {number}"


@functools.cache
def _describe(build_id: str, offset: str, binary: str, output_dir: Path, record: Record) -> str:
    if fault := _fetch_symbols(record, output_dir, build_id):
        return f"{_look_up(None, offset, binary)} ({fault})"
    return _look_up(builds.find_symbols(output_dir, build_id), offset, binary)


def _look_up(symbols: Path | None, offset: str, binary: str) -> str:
    unknown = f"  in {binary}+{offset}"
    if not (symbols and symbols.exists()):
        return unknown
    try:
        said = capture(["addr2line", "--functions", "--demangle", "--inlines", f"--exe={symbols}", offset])
    except CrossfleetError as error:
        return f"{unknown} ({error}; it comes with binutils)"
    lines = [line for line in said.splitlines() if not line.startswith("addr2line:")]
    frames = zip(lines[::2], lines[1::2], strict=False)
    found = [f"  at {name} ({_short(place)})" for name, place in frames if not place.startswith("??")]
    return "\n".join(found) or unknown


@functools.cache
def _fetch_symbols(record: Record, output_dir: Path, build_id: str) -> str:
    """Return why they cannot be had, if so. That must not hide the crash."""
    try:
        fetching.have_symbols_of_binary(record, OutputFolder(output_dir), build_id)
    except CrossfleetError as error:
        return str(error)
    return ""


def _short(place: str) -> str:
    """A file's path from the project's folder or the build folder."""
    return re.sub(rf"^({re.escape(BUILD_FOLDER)}/)?(\./)*", "", place.partition(" (discriminator")[0])
