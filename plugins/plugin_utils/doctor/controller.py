"""What the machine that runs Ansible needs."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from .findings import Finding


def examine(output_dir: Path) -> list[Finding]:
    faults = []
    if not shutil.which("ssh"):
        faults.append("It has no ssh. Install the package openssh-client.")
    nearest = next(folder for folder in (output_dir, *output_dir.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        faults.append(f"The output folder {output_dir} cannot be written. Set crossfleet_output_dir to another.")
    return [Finding(fault) for fault in faults]
