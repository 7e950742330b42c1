"""One limit on compilers for all the libraries that a builder is building at once."""

from __future__ import annotations

from pathlib import Path

from ..files import replacing

# ccache puts it before each compiler that has real work to do. A slot is a lock, so a killed compiler frees its own.
_LAUNCHER_SCRIPT = """#!/usr/bin/env bash
exec {queue}>"${0%/*}/queue"
flock "$queue"
slots=()
for ((number = 0; number < JOBS; number++)); do
    exec {slot}>"${0%/*}/$number"
    slots+=("$slot")
    flock "$slot" &
done
wait -n
{ kill $(jobs -p); wait; } 2>/dev/null
for slot in "${slots[@]}"; do
    if [ -z "${taken:-}" ] && flock -n "$slot"; then taken=yes; else exec {slot}>&-; fi
done
exec "$@" {queue}>&-
"""


def launcher(cache: Path) -> Path:
    """The program that waits for one of $JOBS slots, and then runs its arguments."""
    return cache / "slots/take"


def prepare(cache: Path) -> None:
    with replacing(launcher(cache)) as scratch:
        scratch.write_text(_LAUNCHER_SCRIPT)
        scratch.chmod(0o755)
