"""What Ninja has noted of the files that each compile has read."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Mapping

from ..commands import capture


def files_by_object(build: Path, environment: Mapping[str, str]) -> dict[str, list[str]]:
    """For each object, its source and headers. Each name is absolute, or leads from the build folder."""
    listed = capture(["ninja", "-C", build, "-t", "deps"], env=environment)
    found = re.findall(r"(?m)^(\S.*): #deps .*\n((?:    .*\n)*)", listed)
    return {name: [line[4:] for line in files.splitlines()] for name, files in found}
