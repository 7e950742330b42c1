"""Debian packages, with all that they depend on, unpacked into a folder."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path
from typing import Sequence

from .errors import CrossfleetError


def extract(folder: Path, suite: str, architecture: str, packages: Sequence[str], mirror: str, log: Path) -> None:
    # Extracting runs no package's scripts, so it needs neither root nor an emulator.
    command = [
        *("sh", "-c", 'umask 022 && exec mmdebstrap "$@"', "sh"),
        "--variant=extract",
        "--mode=chrootless",
        "--skip=check/chrootless",
        "--aptopt=Acquire::Retries 1",
        f"--architectures={architecture}",
        f"--include={','.join(packages)}",
        *(suite, str(folder), mirror),
    ]
    with log.open("w") as stream:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, check=False)
    if done.returncode:
        shutil.rmtree(folder, ignore_errors=True)
        errors = [line for line in log.read_text(errors="replace").splitlines() if line.startswith("E: ")]
        raise CrossfleetError(
            f"Could not make a Debian {suite} root for {architecture} from {mirror}. "
            f"{' '.join(errors[:2])} Check the network and the suite's name, or set crossfleet_debian_mirror "
            f"to a mirror that has this suite. The full log is {log}."
        )
