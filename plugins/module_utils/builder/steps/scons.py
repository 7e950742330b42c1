"""A SCons build, in unity batches where the recipe asks for them.

SCons has no hook for changing a target's sources. So a batch takes the place of its first file, the
other files are left empty, and their text moves to files of another name in the same folders.
"""

from __future__ import annotations

import collections
import dataclasses
import re
import shlex
from pathlib import Path
from typing import Iterable, Sequence

from ...unity import grouping
from ...unity.planner import Planner, Pool
from ...unity.preprocessor import Command
from .. import logs
from ..directory import BuildDirectory, StepFailed
from ..planned import Batching, SConsStep
from . import batches

_FAILED = re.compile(r"scons: \*\*\* \[(.+)\] Error")


@dataclasses.dataclass(frozen=True)
class CompileCommand:
    source: str  # as the command names it
    output: str
    flags: tuple[str, ...]


def build(directory: BuildDirectory, step: SConsStep) -> None:
    listing = directory.build / "dry-run.txt"
    directory.run_script(step.script, "--dry-run", output=listing)
    with listing.open(encoding="utf-8", errors="replace") as lines:
        compiles = read_compiles(lines)
    has_batches = directory.library.tuning and bool(step.batching.rules)
    planned = _write_batches(directory, compiles, step.batching) if has_batches else {}
    print(f"{logs.TOTAL_MARK}{len(compiles)}", flush=True)
    while True:
        start = directory.log.stat().st_size
        try:
            directory.run_script(step.script, f"--jobs={directory.compilers.jobs}")
            return
        except StepFailed:
            # A batch's error may be the batch's fault. Its files, each alone, tell.
            failed = [output for output in logs.matches(directory.log, start, _FAILED) if output in planned]
            if not failed:
                raise
            print(f"{logs.RETRY_MARK}, file by file: {', '.join(failed)}", flush=True)
            for output in failed:
                for path in planned.pop(output):
                    _moved(path).replace(path)


def read_compiles(lines: Iterable[str]) -> list[CompileCommand]:
    """The compiler commands among those that a dry run prints."""
    found = []
    for line in filter(logs.COMPILE.search, lines):
        *words, source = shlex.split(line)
        output = words.pop(words.index("-o") + 1)
        found.append(CompileCommand(source, output, tuple(words)))
    return found


def _write_batches(
    directory: BuildDirectory, compiles: Sequence[CompileCommand], batching: Batching
) -> dict[str, list[Path]]:
    """Return the files of each batch, by the object file that it is compiled to."""
    root = directory.source
    times = collections.Counter(each.source for each in compiles)
    pools: dict[tuple[int, Command, str], dict[Path, CompileCommand]] = collections.defaultdict(dict)
    for each in compiles:
        rules = (n for n, rule in enumerate(batching.rules) if each.source.startswith(tuple(rule.folders)))
        number = next(rules, None)
        if number is not None and times[each.source] == 1 and Path(each.source).name not in batching.alone:
            path = root / each.source
            pools[number, Command.of(each.flags, root), path.suffix][path] = each
    planner = Planner(grouping.SourceReader(root, through_guards=True), batches.machine(directory))
    sizes = [rule.size for rule in batching.rules]
    plans = planner.plan([Pool(command, list(pool), sizes[number]) for (number, command, _), pool in pools.items()])
    found = [(batch, pool) for plan, pool in zip(plans, pools.values()) for batch in plan]
    for batch, pool in found:
        for unit in batch:
            # Messages and __FILE__ keep the file's real name.
            _moved(unit.path).write_bytes(f'#line 1 "{pool[unit.path].source}"\n'.encode() + unit.path.read_bytes())
            unit.path.write_text("")
        batch[0].path.write_text(grouping.source_text([dataclasses.replace(u, path=_moved(u.path)) for u in batch]))
    return {pool[batch[0].path].output: [unit.path for unit in batch] for batch, pool in found}


def _moved(path: Path) -> Path:
    return path.with_name(f"{path.name}.batched")
