"""Real ansible-playbook runs of the checkout's collection."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def command(playbook, inventory, *arguments, **variables):
    """The command line for one of the collection's playbooks, by its short name, or for a file, by its Path."""
    name = playbook if isinstance(playbook, Path) else f"crossfleet.arm.{playbook}"
    extra = ["-e", json.dumps(variables, default=str)] if variables else []
    return [
        str(part) for part in (Path(sys.executable).with_name("ansible-playbook"), name, "-i", inventory, *extra)
    ] + [*arguments]


def environment(**more):
    """An environment that finds the checkout, and has none of its ansible.cfg."""
    dropped = ("ANSIBLE_CONFIG", "ANSIBLE_FORCE_COLOR")  # Molecule sets the latter in an xterm, and it beats NOCOLOR
    inherited = {name: value for name, value in os.environ.items() if name not in dropped}
    return inherited | {"ANSIBLE_COLLECTIONS_PATH": str(ROOT / ".collections"), "ANSIBLE_NOCOLOR": "1"} | more


def run(playbook, inventory, *arguments, cwd, env=None, **variables):
    """Run a playbook in `cwd`, so that its output is in cwd/out. The result's stdout holds stderr too."""
    return subprocess.run(
        command(playbook, inventory, *arguments, **variables),
        cwd=cwd,
        env=environment(**(env or {})),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def kill(controller):
    """Kill a running ansible-playbook and its workers, of which one may just have ended."""
    workers = Path(f"/proc/{controller.pid}/task/{controller.pid}/children").read_text().split()
    for pid in (controller.pid, *map(int, workers)):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
