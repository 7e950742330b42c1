"""Short commands whose failure the user must hear of."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Mapping, Sequence

from .errors import CrossfleetError


def capture(command: Sequence[str | Path], cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Return all that a command prints. If it fails, raise with the end of that."""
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
        raise CrossfleetError(f"{command[0]} failed: " + " ".join(done.stdout.strip().splitlines()[-3:]))
    return done.stdout
