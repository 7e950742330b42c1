"""Short commands whose failure the user must hear of."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Callable, Mapping, Sequence

from .errors import CrossfleetError


def capture(
    command: Sequence[str | Path],
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    shown: Callable[[list[str]], list[str]] = lambda lines: lines[-3:],
) -> str:
    """Return all that a command prints. If it fails, raise with the lines of that which `shown` picks."""
    try:
        done = subprocess.run(
            [str(word) for word in command],
            cwd=cwd,
            env={**os.environ, "LC_ALL": "C", **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except FileNotFoundError:
        raise CrossfleetError(f"{command[0]} is not installed") from None
    if done.returncode:
        raise CrossfleetError(f"{command[0]} failed: " + " ".join(shown(done.stdout.strip().splitlines())))
    return done.stdout
