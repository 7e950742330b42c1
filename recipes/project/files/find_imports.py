"""Print the modules that programs import at their start, and that their project lacks, each with its importer.

    find_imports.py '{"folders": [...], "scripts": [...], "modules": [...]}'

An import in a function, or under `if` or `try`, may never run, and does not count. Nor does one that follows a change
to sys.path, after which nothing can be known.
"""

from __future__ import annotations

import ast
import json
import sys
from pathlib import Path
from typing import Iterator


class Walk:
    def __init__(self, folders: list[Path]) -> None:
        self.foreign: dict[str, str] = {}
        self._folders = folders
        self._seen: set[Path] = set()
        self._is_path_known = True

    def read(self, path: Path, package: str = "") -> None:
        if path in self._seen:
            return
        self._seen.add(path)
        for statement in ast.parse(path.read_bytes(), str(path)).body:
            if any(changes_the_path(node) for node in ast.walk(statement)):
                self._is_path_known = False
            for name, member in imported(statement, package):
                self.follow(name, str(path), member)

    def follow(self, name: str, importer: str, member: str = "") -> None:
        """`member` is what is taken from the module, which may be a module too."""
        parts = [*name.split("."), *filter(None, [member])]
        folder = next((each for each in self._folders if has_module(each, parts[0])), None)
        if not folder:
            if self._is_path_known:
                self.foreign.setdefault(parts[0], importer)
            return
        for depth in range(1, len(parts) + 1):
            place = folder.joinpath(*parts[:depth])
            if (place / "__init__.py").exists():
                self.read(place / "__init__.py", ".".join(parts[:depth]))
            elif place.with_suffix(".py").exists():
                self.read(place.with_suffix(".py"), ".".join(parts[: depth - 1]))
            elif depth <= name.count(".") + 1 and self._is_path_known and is_left_out(place):
                self.foreign.setdefault(".".join(parts[:depth]), importer)


def is_left_out(module: Path) -> bool:
    """Whether a plain package lacks it. Another may find its modules elsewhere."""
    start = module.with_name("__init__.py")
    is_plain = start.exists() and b"__path__" not in start.read_bytes()
    return is_plain and not module.is_dir() and not has_module(module.parent, module.name)


def has_module(folder: Path, name: str) -> bool:
    """A folder with no Python in it is data, whatever it is called."""
    patterns = (f"{name}.py", f"{name}.so", f"{name}.*.so", f"{name}/**/*.py", f"{name}/**/*.so")
    return any(any(folder.glob(pattern)) for pattern in patterns)


def changes_the_path(node: ast.AST) -> bool:
    if not isinstance(node, ast.Attribute):
        return False
    is_of_sys = isinstance(node.value, ast.Name) and node.value.id == "sys"
    return node.attr == "addsitedir" or (is_of_sys and node.attr in ("path", "modules", "meta_path"))


def imported(statement: ast.stmt, package: str) -> Iterator[tuple[str, str]]:
    if isinstance(statement, ast.Import):
        yield from ((alias.name, "") for alias in statement.names)
    elif isinstance(statement, ast.ImportFrom) and (package or not statement.level):
        above = [package.rsplit(".", statement.level - 1)[0]] if statement.level else []
        for alias in statement.names:
            yield ".".join(filter(None, [*above, statement.module])), alias.name.strip("*")


def main() -> None:
    asked = json.loads(sys.argv[1])
    folders = [Path(folder) for folder in asked["folders"]]
    foreign = {}
    for script in map(Path, asked["scripts"]):
        walk = Walk([script.parent, *folders])
        walk.read(script)
        foreign.update(walk.foreign)
    for module in asked["modules"]:
        walk = Walk(folders)
        walk.follow(module, "an entry point")
        foreign.update(walk.foreign)
    print(json.dumps({name: importer for name, importer in foreign.items() if name not in sys.builtin_module_names}))


if __name__ == "__main__":
    main()
