"""A file as its differences from an older one, in a form that coreutils can apply. The board's side is patching.sh.

The new file is put together from stretches of the old one and of new bytes. When code moves, the addresses in it
change in thousands of places, so a stretch may differ a little, and a list of fixes then corrects it.
"""

from __future__ import annotations

import base64
from dataclasses import dataclass

import numpy as np

MOST_STRETCHES = 100  # each costs the board a process, and so may the new bytes before it
_BLOCK = 4 << 20  # bytes that are worked on at a time
_WINDOW = 24  # bytes by which a place is known again
_GAP = 4096  # bytes with no known place, which end a stretch
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Patch:
    steps: bytes  # a line for each piece: `old` or `new`, an offset and a length
    new: bytes
    fixes: bytes  # a line for every three bytes of the result: empty, or the right ones in base64


@dataclass(frozen=True)
class Stretch:
    """Of the new file. It is like the old file's that starts at `start + shift`."""

    start: int
    end: int
    shift: int


def make_patch(old_file: bytes, new_file: bytes) -> Patch:
    old, new = (np.frombuffer(each, np.uint8) for each in (old_file, new_file))
    stretches = _widened(_anchored(old, new), old, new)
    stretches = _exact(stretches, old, new) or stretches

    steps, added, rough = [], bytearray(), new.copy()
    done = 0
    for stretch in (*stretches, Stretch(len(new), len(new), 0)):
        if stretch.start > done:
            steps.append(f"new {len(added)} {stretch.start - done}\n")
            added += new_file[done : stretch.start]
        if stretch.end > stretch.start:
            steps.append(f"old {stretch.start + stretch.shift} {stretch.end - stretch.start}\n")
            rough[stretch.start : stretch.end] = _counterpart(stretch, old)
        done = stretch.end
    return Patch("".join(steps).encode(), bytes(added), _fixes(rough, new))


def _counterpart(stretch: Stretch, old: np.ndarray) -> np.ndarray:
    return old[stretch.start + stretch.shift : stretch.end + stretch.shift]


def _anchors(data: np.ndarray, one_in: int) -> tuple[np.ndarray, np.ndarray]:
    """Some places that the bytes themselves choose, so that they move with them: the hash of each, and its offset."""
    hashes, offsets = [np.empty(0, np.uint64)], [np.empty(0, np.intp)]
    for start in range(0, len(data) - _WINDOW, _BLOCK):
        count = min(_BLOCK, len(data) - _WINDOW - start)
        words = np.ndarray(count + _WINDOW - 8, "<u8", data, start, (1,))  # one starts at each byte
        chosen = np.flatnonzero(~(words[:count] * _MIX) < np.uint64(2**64 // one_in))
        hashes.append((words[chosen] * _MIX + words[chosen + 8]) * _MIX + words[chosen + 16])
        offsets.append(chosen + start)
    unique, first, times = np.unique(np.concatenate(hashes), return_index=True, return_counts=True)
    return unique[times == 1], np.concatenate(offsets)[first[times == 1]]


def _anchored(old: np.ndarray, new: np.ndarray) -> list[Stretch]:
    """The longest runs of anchors that have all moved by the same distance."""
    one_in = 32 if len(new) < 32 << 20 else 256
    (old_hashes, old_offsets), (new_hashes, new_offsets) = _anchors(old, one_in), _anchors(new, one_in)
    _, in_old, in_new = np.intersect1d(old_hashes, new_hashes, assume_unique=True, return_indices=True)
    order = np.argsort(new_offsets[in_new])
    offsets, shifts = new_offsets[in_new][order], (old_offsets[in_old] - new_offsets[in_new])[order]
    while True:
        starts = np.flatnonzero((np.diff(shifts, prepend=1 << 62) != 0) | (np.diff(offsets, prepend=0) > _GAP))
        counts = np.diff(starts, append=len(offsets))
        if len(starts) <= MOST_STRETCHES:
            break
        # Without the shorter runs, which are often chance, their neighbours join up.
        longer = np.argsort(counts, kind="stable")[-max(MOST_STRETCHES, len(starts) // 2) :]
        kept = np.repeat(np.isin(np.arange(len(starts)), longer), counts)
        offsets, shifts = offsets[kept], shifts[kept]
    runs = zip(starts, starts + counts - 1, strict=True)
    return [Stretch(int(offsets[first]), int(offsets[last]) + 1, int(shifts[first])) for first, last in runs]


def _widened(stretches: list[Stretch], old: np.ndarray, new: np.ndarray) -> list[Stretch]:
    """Each takes as much of the gaps beside it as is mostly the same. The files' ends need no anchor."""
    ends = [Stretch(0, 0, 0), *stretches, Stretch(len(new), len(new), len(old) - len(new))]
    widened = [ends[0]]
    for after in ends[1:]:
        before = widened.pop()
        forward = _alike(new[before.end : after.start], old[before.end + before.shift :])
        gap_start = before.end + forward
        backward = _alike(new[gap_start : after.start][::-1], old[: after.start + after.shift][::-1])
        if gap_start == after.start - backward and before.shift == after.shift:
            widened.append(Stretch(before.start, after.end, before.shift))
        else:
            widened.append(Stretch(before.start, gap_start, before.shift))
            widened.append(Stretch(after.start - backward, after.end, after.shift))
    return [stretch for stretch in widened if stretch.end > stretch.start]


def _alike(one: np.ndarray, other: np.ndarray) -> int:
    """The length of the start in which equal bytes most outweigh the others. A fix costs more than a new byte."""
    size = min(len(one), len(other))
    if not size:
        return 0
    scores = np.cumsum(np.where(one[:size] == other[:size], np.int8(1), np.int8(-2)), dtype=np.int32)
    best = int(scores.argmax())
    return best + 1 if scores[best] > 0 else 0


def _exact(stretches: list[Stretch], old: np.ndarray, new: np.ndarray) -> list[Stretch]:
    """The same, cut where they differ, if that is in few places. Then the board need not go through every byte."""
    exact: list[Stretch] = []
    for stretch in stretches:
        differing = np.flatnonzero(new[stretch.start : stretch.end] != _counterpart(stretch, old)) + stretch.start
        bounds = np.concatenate([[stretch.start - 1], differing, [stretch.end]])
        long = np.flatnonzero(np.diff(bounds) > _WINDOW)
        if len(exact) + len(long) > MOST_STRETCHES:
            return []
        exact += [Stretch(int(bounds[place]) + 1, int(bounds[place + 1]), stretch.shift) for place in long]
    return exact


def _fixes(rough: np.ndarray, new: np.ndarray) -> bytes:
    numbers = np.flatnonzero(rough != new) // 3
    numbers = numbers[np.diff(numbers, prepend=-1) > 0]
    if not len(numbers):
        return b""
    places = (3 * numbers[:, None] + np.arange(3)).ravel()
    encoded = np.frombuffer(base64.b64encode(new[places[places < len(new)]].tobytes()), np.uint8)
    text = np.full(numbers[-1] + 1 + len(encoded), ord("\n"), np.uint8)
    line_starts = numbers + 4 * np.arange(len(numbers))
    text[(line_starts[:, None] + np.arange(4)).ravel()] = encoded
    return text.tobytes()
