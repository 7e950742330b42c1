"""Print the exemptions from `ansible-test sanity` that the name `_` needs, in the working directory's files.

Ansible's pylint settings forbid the name `_`, which we use for a value that is not needed. Its list of exemptions takes
no patterns, and must name just the files that need one.
"""

from __future__ import annotations

import ast
from pathlib import Path


def binds_underscore(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id == "_" and isinstance(node.ctx, ast.Store)
    return isinstance(node, ast.FunctionDef) and any(argument.arg == "_" for argument in node.args.args)


def main() -> None:
    for path in sorted(Path().rglob("*.py")):
        if any(map(binds_underscore, ast.walk(ast.parse(path.read_bytes())))):
            print(f"{path} pylint:disallowed-name")


if __name__ == "__main__":
    main()
