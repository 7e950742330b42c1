"""The only package on the controller that imports Ansible. It gives a command its task.

Every action plugin imports this package before it imports any library, so this is where a missing one is told.
"""

from __future__ import annotations

import importlib.metadata
import importlib.util
import sys

from ansible.errors import AnsibleError

from ..schema import COLLECTION

OLDEST_PYDANTIC = (2, 10)
_OTHER_LIBRARIES = ("cyclonedx", "elftools", "junitparser", "tflite")
_REMEDY = f"Run: {sys.executable} -m pip install -r {COLLECTION}/requirements.txt"


def _has_pydantic() -> bool:
    try:
        major, minor = importlib.metadata.version("pydantic").split(".")[:2]
    except importlib.metadata.PackageNotFoundError:
        return False
    return (int(major), int(minor.partition("a")[0].partition("b")[0])) >= OLDEST_PYDANTIC


if not _has_pydantic():
    raise AnsibleError(f"crossfleet needs pydantic 2.10 or later on the controller. {_REMEDY}")
if _lacking := [name for name in _OTHER_LIBRARIES if not importlib.util.find_spec(name)]:
    raise AnsibleError(f"The controller lacks the Python libraries {', '.join(_lacking)}. {_REMEDY}")
