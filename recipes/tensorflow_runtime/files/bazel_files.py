"""Print the source files of one of TensorFlow's file groups: bazel_files.py LABEL, in the source's top folder.

A BUILD file is written in a subset of Python. Only lists, their sums, `glob` and `select` are read here, and nothing
is run.
"""

from __future__ import annotations

import ast
import fnmatch
import functools
import sys
from pathlib import Path

# Macros that give their first argument on every system that we build for.
_TAKEN = ("if_mobile", "if_not_fuchsia", "if_not_windows")


@functools.cache
def groups(package: str) -> dict[str, ast.expr]:
    """The `srcs` of each file group in a package, by the group's name."""
    found = {}
    for node in ast.walk(ast.parse(Path(package, "BUILD").read_bytes())):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "filegroup":
            arguments = {keyword.arg: keyword.value for keyword in node.keywords}
            found[ast.literal_eval(arguments["name"])] = arguments.get("srcs", ast.List([], ast.Load()))
    return found


def labels(node: ast.expr, package: str) -> list[str]:
    if isinstance(node, ast.BinOp):
        return labels(node.left, package) + labels(node.right, package)
    if not isinstance(node, ast.Call):
        return list(ast.literal_eval(node))
    function = getattr(node.func, "id", "")
    if function == "glob":
        return glob(package, *map(ast.literal_eval, [*node.args, *(keyword.value for keyword in node.keywords)]))
    if function == "select" and isinstance(choices := node.args[0], ast.Dict):
        by_condition = {getattr(key, "value", ""): value for key, value in zip(choices.keys, choices.values)}
        return labels(by_condition["//conditions:default"], package)
    return labels(node.args[0], package) if function in _TAKEN else []


def glob(package: str, include: list[str], exclude: tuple[str, ...] = ()) -> list[str]:
    """As in Bazel, it does not enter a folder that is a package of its own."""
    paths = {path.relative_to(package) for pattern in include for path in Path(package).glob(pattern)}
    own = [path for path in paths if not any(Path(package, up, "BUILD").exists() for up in list(path.parents)[:-1])]
    patterns = [pattern.replace("**/", "*") for pattern in exclude]
    return [str(path) for path in own if not any(fnmatch.fnmatch(str(path), pattern) for pattern in patterns)]


def files(label: str, package: str = "") -> set[str]:
    place, _, name = label.rpartition(":")
    package = place.lstrip("/") or package
    if name not in groups(package):
        return {f"{package}/{name}"}
    return {file for each in labels(groups(package)[name], package) for file in files(each, package)}


if __name__ == "__main__":
    print("\n".join(sorted(file for file in files(sys.argv[1]) if file.endswith(".cc"))))
