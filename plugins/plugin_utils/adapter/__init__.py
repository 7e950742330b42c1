"""The only package on the controller that imports Ansible. It gives a command its task.

Every action plugin imports this package before it imports pydantic, so this is where a missing pydantic is told.
"""

from __future__ import annotations

import importlib.metadata
import sys

from ansible.errors import AnsibleError

from ..schema import COLLECTION

OLDEST_PYDANTIC = (2, 10)


def _has_pydantic() -> bool:
    try:
        major, minor = importlib.metadata.version("pydantic").split(".")[:2]
    except importlib.metadata.PackageNotFoundError:
        return False
    return (int(major), int(minor.partition("a")[0].partition("b")[0])) >= OLDEST_PYDANTIC


if not _has_pydantic():
    raise AnsibleError(
        "crossfleet needs pydantic 2.10 or later on the controller. "
        f"Run: {sys.executable} -m pip install -r {COLLECTION}/requirements.txt"
    )
