"""The boards of a Molecule scenario: python -m support.scenario create|destroy

A scenario's inventory/hosts.yml is an ordinary inventory with no addresses. The hosts of its group `emulated`
are those of inventories/lab, on free ports. The hosts of its group `sandboxes` are started here, each with
the options in its variable `sandbox`, and are kept by a process that lives until `destroy`. They get a
small made-up distribution, whose version is "first".
"""

import json
import os
import shlex
import shutil
import signal
import socket
import sys
from pathlib import Path

import yaml
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import make_distribution

from . import lab, playbooks
from .sandbox import USER, Fleet


class Scenario:
    def __init__(self):
        ephemeral = Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"])
        self.source = Path(os.environ["MOLECULE_SCENARIO_DIRECTORY"]) / "inventory/hosts.yml"
        self.inventory = ephemeral / "inventory"
        self.work = ephemeral / "work"
        self.output = self.work / "out"

    def play(self, playbook, *arguments, **variables):
        """Run a playbook whose failure a test expects, or whose effect it wants to see alone."""
        return playbooks.run(playbook, self.inventory, *arguments, cwd=self.work, **variables)

    def site(self, folder, *arguments, **variables):
        """Run site with another output folder, and return its report's boards."""
        done = self.play("site", *arguments, crossfleet_output_dir=folder, **variables)
        report = json.loads((folder / "report.json").read_text())
        assert not report["problems"], done.stdout
        passed = all(board["status"] == "passed" for board in report["boards"].values())
        assert (done.returncode == 0) == passed, done.stdout
        return report["boards"]

    def publish(self, version):
        """Make the distribution that the next deploy takes. Its check fails if the version is "broken"."""
        check = Check("works", 'test "$(cat "$CROSSFLEET_RELEASE/version")" != broken')
        return make_distribution(self.output, stack="hello", files={"version": version}, checks=[check])

    def report(self, output=None):
        return json.loads(((output or self.output) / "report.json").read_text())["boards"]

    def statuses(self):
        return {name: board["status"] for name, board in self.report().items()}

    def create(self):
        self.work.mkdir()
        shutil.copy(self.source, self.inventory / "2-scenario.yml")
        groups = yaml.safe_load(self.source.read_text())
        if "emulated" in groups:
            self._describe_lab(list(groups["emulated"]["hosts"]))
        else:
            self.publish("first")
            self._keep_sandboxes(groups["sandboxes"]["hosts"])

    def destroy(self):
        with socket.socket(socket.AF_UNIX) as keeper:
            if keeper.connect_ex(self._keeper_address()) == 0:
                keeper.recv(1)
        for path in self.inventory.glob("[0-9]-*"):
            path.unlink()
        shutil.rmtree(self.work)

    def _describe_lab(self, names):
        # The boards are the scenario's own, but builds use the user's cache, so that a second run is quick.
        cache = lab.make_cache(self.work / "cache")
        path = self.inventory / "1-boards.json"
        places = {"crossfleet_output_dir": self.output, "crossfleet_lock_file": self.work / "crossfleet.lock"}
        lab.write_inventory(path, names, lab_cache_dir=cache, **places)
        inventory = json.loads(path.read_text())
        del inventory["builders"]  # localhost, which is the default, would come before a scenario's own
        inventory["emulated"]["vars"]["ansible_ssh_common_args"] = shlex.join(["-F", f"{cache}/lab/ssh_config"])
        path.write_text(json.dumps(inventory))

    def _keep_sandboxes(self, hosts):
        """Return when the sandboxes are up, leaving a child to keep them until someone connects to its socket."""
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGCHLD])
        if os.fork():
            sys.exit(signal.sigwait([signal.SIGUSR1, signal.SIGCHLD]) != signal.SIGUSR1)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        os.setsid()
        with socket.create_server(self._keeper_address(), family=socket.AF_UNIX) as server:
            with Fleet(self.work / "fleet") as fleet:
                self._start_sandboxes(fleet, hosts)
                for stream in range(3):
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                os.kill(os.getppid(), signal.SIGUSR1)
                destroyer, _ = server.accept()
            destroyer.close()

    def _start_sandboxes(self, fleet, hosts):
        for name, variables in hosts.items():
            board = fleet.add(name, **(variables or {}).get("sandbox", {}))
            with fleet.ssh_config.open("a") as stream:
                stream.write(f"Host {name}\n  HostName 127.0.0.1\n  Port {board.port}\n  User {USER}\n")
        inventory = json.loads(fleet.inventory(crossfleet_output_dir=self.output).read_text())
        inventory["all"]["vars"] |= inventory["boards"].pop("vars") | {"ansible_ssh_private_key_file": str(fleet.key)}
        inventory["sandboxes"] = inventory.pop("boards")
        (self.inventory / "1-boards.json").write_text(json.dumps(inventory))

    def _keeper_address(self):
        return f"\0crossfleet-scenario-{self.work.stat().st_ino}"


if __name__ == "__main__":
    getattr(Scenario(), sys.argv[1])()
