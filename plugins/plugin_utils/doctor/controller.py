"""What the machine that runs Ansible needs."""

from __future__ import annotations

import importlib.util
import os
import shutil
import sys
from pathlib import Path

from ..schema import COLLECTION
from .findings import Finding

_IMPORTS = ("cyclonedx", "elftools", "junitparser", "tflite")


def lacking_libraries() -> str:
    """The remedy, or nothing."""
    if all(map(importlib.util.find_spec, _IMPORTS)):
        return ""
    return (
        f"The controller lacks Python libraries. Run: {sys.executable} -m pip install -r {COLLECTION}/requirements.txt"
    )


def examine(output_dir: Path) -> list[Finding]:
    faults = [lacking_libraries()]
    if not shutil.which("ssh"):
        faults.append("It has no ssh. Install the package openssh-client.")
    nearest = next(folder for folder in (output_dir, *output_dir.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        faults.append(f"The output folder {output_dir} cannot be written. Set crossfleet_output_dir to another.")
    return [Finding(fault) for fault in faults if fault]
