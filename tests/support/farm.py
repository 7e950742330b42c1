"""Builders that are sandboxes, with a real sshd each. The first builder is this machine, unless it is one of them."""

import contextlib
import json
from pathlib import Path

from support.sandbox import Fleet


@contextlib.contextmanager
def farm(folder, *, is_first_remote=False, **workers):
    """Yield the sandboxes by name, and the inventory. Each worker's value has its options for Sandbox."""
    with Fleet(folder / "builders") as fleet:
        options = {"first": {}} | workers if is_first_remote else workers
        hosts = {name: fleet.add(name, **own) for name, own in options.items()}
        # A sandbox hides /usr/bin/python3, but not what that leads to.
        python = str(Path("/usr/bin/python3").resolve())
        group = json.loads(fleet.inventory().read_text())["boards"]
        remote = {
            name: own | group["vars"] | {"ansible_python_interpreter": python} for name, own in group["hosts"].items()
        }
        here = {} if is_first_remote else {"first": {"ansible_connection": "local"}}
        (folder / "builders.json").write_text(json.dumps({"builders": {"hosts": here | remote}}))
        yield hosts, folder / "builders.json"
