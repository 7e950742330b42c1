"""Plans unity batches: groups files by their names, and keeps what the comparison finds unchanged."""

from __future__ import annotations

import concurrent.futures
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from ..files import read_json, value_sha256, write_json
from . import compare, grouping
from .grouping import Unit
from .memo import VERSION, Memo
from .preprocessor import Command, Preprocessed, preprocess

# How often the files that had to leave their batches are grouped anew. Those left then stay alone.
ROUNDS = 4


@dataclass(frozen=True)
class Pool:
    """Files that one command compiles, and that may share batches of up to `size` files."""

    command: Command
    files: Sequence[Path]
    size: int


@dataclass(frozen=True)
class Machine:
    """Where the preprocessor runs."""

    environment: Mapping[str, str]
    jobs: int
    memo: Path  # a file that lasts from one build of the library to the next
    inputs: str  # changes with the compiler, the libraries that this one needs, and the names of generated files
    known: Path  # the record of an earlier build with the very same inputs, if it exists
    record: Path  # where this build's goes


class Planner:
    def __init__(self, reader: grouping.SourceReader, machine: Machine, after_each: str = "") -> None:
        self._reader = reader
        self._machine = machine
        self._after_each = after_each
        self._comparer = compare.Comparer(reader.is_shared)
        # A new file may hide a header, though no file that was read has changed.
        self._memo = Memo(machine.memo, [machine.inputs, reader.listing, reader.shared])

    def plan(self, pools: Sequence[Pool]) -> list[list[list[Unit]]]:
        """The batches of each pool. The log says why a file had to leave one."""
        planned = self._known()
        if planned is None:
            with concurrent.futures.ThreadPoolExecutor(self._machine.jobs) as threads:
                planned = [self._plan_pool(pool, threads) for pool in pools]
            self._memo.save()
        root = self._reader.root
        names = [[[os.path.relpath(unit.path, root) for unit in batch] for batch in pool] for pool in planned]
        write_json(self._machine.record, {"format": VERSION, "pools": names})
        sizes = [len(batch) for batches in planned for batch in batches]
        total = sum(len(pool.files) for pool in pools)
        print(f"unity: {sum(sizes)} of {total} files are in {len(sizes)} batches", flush=True)
        return planned

    def _known(self) -> list[list[list[Unit]]] | None:
        record = read_json(self._machine.known) if self._machine.known.exists() else {}
        if record.get("format") != VERSION:
            return None
        print("unity: these very inputs have been compared before", flush=True)
        return [[list(map(self._member, batch)) for batch in pool] for pool in record["pools"]]

    def _member(self, name: str) -> Unit:
        """A generated file may lie outside the source."""
        return self._reader.member(Path(os.path.normpath(self._reader.root / name)))

    def _plan_pool(self, pool: Pool, threads: concurrent.futures.Executor) -> list[list[Unit]]:
        if len(pool.files) < 2:
            return []
        units = [unit for unit in map(self._reader.unit, pool.files) if not unit.names.alone]
        outputs = threads.map(lambda unit: self._alone(pool.command, unit.path), units)
        alone = {unit.path: output for unit, output in zip(units, outputs) if output}
        texts = {path: output.texts_under(self._reader.root) for path, output in alone.items()}

        def differ(one: Unit, other: Unit) -> bool:
            """Whether they read a header in two ways. The comparison would find that too, but later."""
            theirs = texts[other.path]
            return any(theirs.get(file, text) != text for file, text in texts[one.path].items())

        waiting = [unit for unit in units if unit.path in alone]
        accepted = []
        for _ in range(ROUNDS):
            proposed = grouping.partition(waiting, pool.size, differ)
            grouped = {unit.path for batch in proposed for unit in batch}
            single = [unit for unit in waiting if unit.path not in grouped]
            left = []
            checked = threads.map(lambda batch: self._unchanged(pool.command, batch, alone), proposed)
            for batch, kept in zip(proposed, checked):
                if len(kept) > 1:
                    accepted.append(kept)
                left += [unit for unit in batch if unit not in kept]
            if not left:
                break
            waiting = left + single
        return accepted

    def _unchanged(self, command: Command, batch: list[Unit], alone: Mapping[Path, Preprocessed]) -> list[Unit]:
        """Take files out of the batch until it changes none of the rest."""
        while len(batch) > 1:
            reasons = self._verdict(command, batch, [alone[unit.path] for unit in batch])
            if not reasons:
                break
            for number, reason in reasons.items():
                print(f"unity: {batch[number].path.name} leaves the batch of {batch[0].path.name}: {reason}")
            batch = [unit for number, unit in enumerate(batch) if number not in reasons]
        return batch

    def _alone(self, command: Command, path: Path) -> Preprocessed | None:
        key = value_sha256([command.words, str(command.folder), str(path)])
        output = self._memo.output(key)
        if output is None:
            output = preprocess(command, path, self._machine.environment)
            if output.failed:
                # It may need a header that the build has yet to make. A real error comes again in the build.
                print(f"unity: {path.name} stays alone: it cannot be preprocessed before the build")
                return None
            self._memo.keep_output(key, output)
        return output

    def _verdict(self, command: Command, batch: Sequence[Unit], alone: Sequence[Preprocessed]) -> dict[int, str]:
        text = grouping.source_text(batch, self._after_each, compare.MARKS)
        stamp = self._memo.stamp(frozenset().union(*(output.files for output in alone)))
        key = value_sha256([command.words, str(command.folder), text, stamp])
        reasons = self._memo.verdict(key)
        if reasons is None:
            reasons = self._compare(command, text, batch[0].path.suffix, alone)
            self._memo.keep_verdict(key, reasons)
        return reasons

    def _compare(self, command: Command, text: str, suffix: str, alone: Sequence[Preprocessed]) -> dict[int, str]:
        with tempfile.NamedTemporaryFile("w", suffix=suffix, encoding="utf-8") as source:
            source.write(text)
            source.flush()
            together = preprocess(command, Path(source.name), self._machine.environment)
        return self._comparer.changed(together, alone)
