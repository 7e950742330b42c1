"""Call the build backend of the project in this folder, as PEP 517 says.

build_wheel.py static FILE            write the requirements that pyproject.toml has for a build
build_wheel.py dynamic FILE           write those that the backend adds
build_wheel.py build FOLDER NAME=VALUE...
"""

from __future__ import annotations

import functools
import importlib
import json
import sys
from pathlib import Path
from typing import Any

LEGACY = {"requires": ["setuptools>=40.8", "wheel"], "build-backend": "setuptools.build_meta:__legacy__"}


def build_system() -> dict[str, Any]:
    path = Path("pyproject.toml")
    if not path.exists():
        return LEGACY
    toml = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")
    return {**LEGACY, **toml.loads(path.read_text(encoding="utf-8")).get("build-system", {})}


def backend() -> Any:
    system = build_system()
    sys.path[:1] = [str(Path(folder).resolve()) for folder in system.get("backend-path", [])]
    module, _, names = system["build-backend"].partition(":")
    return functools.reduce(getattr, filter(None, names.split(".")), importlib.import_module(module))


def main() -> None:
    command, output, *settings = sys.argv[1:]
    if command == "static":
        Path(output).write_text(json.dumps(build_system()["requires"]), encoding="utf-8")
    elif command == "dynamic":
        ask = getattr(backend(), "get_requires_for_build_wheel", list)
        Path(output).write_text(json.dumps(ask()), encoding="utf-8")
    else:
        backend().build_wheel(output, dict(setting.split("=", 1) for setting in settings))


if __name__ == "__main__":
    main()
