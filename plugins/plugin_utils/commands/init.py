"""Write a starting inventory and an example app into an empty folder."""

from __future__ import annotations

import shlex
import shutil
import sys
from pathlib import Path

from ...module_utils import trees
from ...module_utils.errors import CrossfleetError
from ..schema import COLLECTION
from ..schema.variables import InitVariables
from .task import Task, TaskResult

_STARTER = COLLECTION / "examples/starter"
_MAY_BE_THERE = (".git", ".venv")


def write_starter(task: Task, args: InitVariables) -> TaskResult:
    folder = Path(args.init_dir.strip()).expanduser().resolve()
    texts = _texts()
    if all((folder / name).is_file() and (folder / name).read_bytes() == text for name, text in texts.items()):
        return {}
    if in_the_way := sorted(path.name for path in folder.glob("*") if path.name not in _MAY_BE_THERE):
        raise CrossfleetError(
            f"{folder} is not empty: it has {in_the_way[0]}. Nothing was written. "
            "Run this in an empty folder, or name a new one with -e crossfleet_init_dir=FOLDER."
        )
    if task.check_mode:
        task.show(f"Would write {', '.join(texts)} in {folder}")
        return {"changed": True}
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)
    task.show(f"Wrote {', '.join(texts)}. To run the app on an emulated board:\n\n{_next_steps(folder)}\n\n")
    return {"changed": True}


def _texts() -> dict[str, bytes]:
    texts = {name: path.read_bytes() for name, path in trees.listing(_STARTER).items() if path.is_file()}
    collections = COLLECTION / ".collections" if (COLLECTION / ".collections").is_dir() else COLLECTION.parents[2]
    settings = texts.pop("ansible.cfg.in").replace(b"@COLLECTIONS@", bytes(collections))
    return {**texts, "ansible.cfg": settings, ".gitignore": b"/out/\n"}


def _next_steps(folder: Path) -> str:
    """`make` leaves Ansible in a virtual environment that the user's shell has not entered."""
    activate = Path(sys.prefix, "bin/activate")
    is_needed = activate.exists() and (activate.parents[2] == COLLECTION or not shutil.which("ansible-playbook"))
    commands = [
        *([f". {shlex.quote(str(activate))}"] if is_needed else []),
        *([f"cd {shlex.quote(str(folder))}"] if folder != Path.cwd() else []),
        "ansible-playbook crossfleet.arm.site",
        "ansible-playbook crossfleet.arm.run",
    ]
    return "\n".join(f"  {command}" for command in commands)
