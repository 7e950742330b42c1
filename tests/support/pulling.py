"""Sandboxes that pull from a real nginx, beside one, `lab`, to which the controller pushes."""

import contextlib
import json
import logging
import re
import shlex
import subprocess
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import builds
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.stored import file_name
from fleet_support import make_distribution

from . import playbooks
from .ports import free_port
from .registry_servers import nginx
from .sandbox import Fleet, make_key

log = logging.getLogger(__name__)  # pytest shows it for a test that fails
log.setLevel(logging.INFO)

WELL = Check("well", 'echo ran >>"$HOME/ran"; [ ! -e "$HOME/sick" ]')
# The host's systemd and crontab are not the sandbox's.
NO_TIMER = {"usr/bin/systemctl": Path("/nonexistent"), "usr/bin/crontab": Path("/nonexistent")}
_OTHER_CLOCK = """
import time
real = time.time_ns
time.time_ns = lambda: real() + {days} * 86400 * 10**9
time.time = lambda: time.time_ns() / 10**9
"""


def keep_build(output, version, files=None, checks=None, stack="hello", **needs):
    """Make a distribution, and keep it under its version as a build does."""
    manifest = make_distribution(output, stack, {"version": version, **(files or {})}, checks or [WELL], **needs)
    builds.keep(OutputFolder(output).manifest(stack, "armhf"), manifest.release, builds.Provenance(version))
    return manifest.release


class Field:
    def __init__(self, folder, fleet, server, lab_files=None):
        self.folder, self.fleet, self.server = folder, fleet, server
        self.registry = folder / "registry"
        self.key = folder / "key"
        self.public_key = make_key(self.key)
        self.lab = fleet.add("lab", files=NO_TIMER | (lab_files or {}))
        self.boards = []
        self.variables = {
            "crossfleet_stacks": ["hello"],
            "crossfleet_registry": server.url,
            "crossfleet_registry_key": self.key,
        }
        self.host_variables = {}

    def add(self, count=1, files=None, **options):
        for _ in range(count):
            self.boards.append(self.fleet.add(f"b{len(self.boards)}", files=NO_TIMER | (files or {}), **options))
        return self.boards[-1]

    def inventory(self, reachable=False):
        """Unless the boards that pull are on the bench, their addresses lead nowhere."""
        pulls = {"crossfleet_pull": True} | ({} if reachable else {"ansible_port": free_port()})
        own = {board.name: pulls | self.host_variables.get(board.name, {}) for board in self.boards}
        return self.fleet.inventory(own, **self.variables)

    def play(self, playbook, *arguments, reachable=False, controller="", env=None, **variables):
        """The result also has the report's `boards`, and the `statuses` of those that pull."""
        cwd = self.folder / controller
        cwd.mkdir(exist_ok=True)
        (cwd / "out/report.json").unlink(missing_ok=True)
        done = playbooks.run(playbook, self.inventory(reachable), *arguments, cwd=cwd, env=env, **variables)
        log.info("%s: %s", playbook, re.sub(r"(?m)^((TASK|PLAY|ok:|skipping:) .*)?\n", "", done.stdout))
        report = cwd / "out/report.json"
        done.boards = json.loads(report.read_text())["boards"] if report.exists() else {}
        done.statuses = [done.boards[board.name]["status"] for board in self.boards if board.name in done.boards]
        return done

    def enroll(self):
        done = self.play("enroll", reachable=True)
        assert done.returncode == 0, done.stdout
        return done

    def use_an_app(self, **keys):
        """From now on, the builds are those of the app `beacon`."""
        self.variables["crossfleet_stacks"] = ["beacon"]
        self.variables["crossfleet_apps"] = {"beacon": {"path": self.folder, **keys}}

    def build(self, version, files=None, checks=None, **needs):
        return keep_build(self.folder / "out", version, files, checks, *self.variables["crossfleet_stacks"], **needs)

    def prove(self, version, files=None, checks=None, **needs):
        """Build it, and have it pass in the lab."""
        release = self.build(version, files, checks, **needs)
        assert self.play("deploy", "--limit", "lab").returncode == 0
        return release

    def ship(self, version, files=None, **variables):
        release = self.prove(version, files)
        assert self.play("publish", **variables).returncode == 0
        return release

    def clock(self, days):
        """The environment of a controller whose clock is off by so many days."""
        folder = self.folder / f"clock{days}"
        folder.mkdir(exist_ok=True)
        (folder / "sitecustomize.py").write_text(_OTHER_CLOCK.format(days=days))
        return {"PYTHONPATH": str(folder)}

    def pointer(self, board):
        return self.registry / "orders" / file_name(board.name)

    def report(self, board):
        return self.registry / "reports" / file_name(board.name)

    @contextlib.contextmanager
    def requests(self):
        """Yield a list that has the server's requests of the block afterwards."""
        seen, before = [], len(self.server.requests())
        yield seen
        seen += self.server.requests()[before:]


def pull(board, *arguments, before=""):
    """Run the board's own program, as its timer or a person does. The result's stdout holds stderr too."""
    command = f"{before} crossfleet/.bin/pull {shlex.join(map(str, arguments))} 2>&1"
    done = subprocess.run([*board.ssh(), command], capture_output=True, text=True, input="")
    log.info("%s: %s%s", board.name, done.stdout, done.stderr)
    return done


@contextlib.contextmanager
def open_field(folder, lab_files=None, **options):
    """The other options are those of `nginx`."""
    with Fleet(folder / "fleet") as fleet, nginx(folder / "registry", **options) as server:
        yield Field(folder, fleet, server, lab_files)
