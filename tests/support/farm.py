"""Builders in network namespaces of their own, joined by a bridge and cut off from all else.

Ansible reaches each through a Python interpreter that enters its namespace. What the builders
say to each other crosses the bridge.
"""

import contextlib
import json
import os
import subprocess
import sys

from support.sandbox import privilege


class Host:
    def __init__(self, folder, name, number, holder):
        self.name = name
        self.address = f"192.0.2.{number}"
        self.programs = folder / name / "bin"  # first on its PATH
        self.programs.mkdir(parents=True)
        self.holder = subprocess.Popen(
            [*holder, "sh", "-c", "echo; exec cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.holder.stdout.readline()
        self.pid = self.holder.pid if "sudo" not in holder else _last_descendant(self.holder.pid)
        self.enter = ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]
        self.python = folder / name / "python"
        self.python.write_text(
            f'#!/bin/sh\nPATH="{self.programs}:$PATH" exec {" ".join(self.enter)} '
            f'unshare --map-user=1000 --map-group=1000 "{sys.executable}" "$@"\n'
        )
        self.python.chmod(0o755)

    def ip(self, *commands):
        subprocess.run([*self.enter, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def replace_program(self, name, script):
        (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / name).chmod(0o755)


def _last_descendant(pid):
    children = subprocess.run(["pgrep", "--parent", str(pid)], capture_output=True, text=True).stdout.split()
    return _last_descendant(int(children[0])) if children else pid


@contextlib.contextmanager
def farm(folder, *workers):
    """Yield the hosts by name, "first" among them, and their inventory."""
    first = Host(folder, "first", 1, [*privilege(), "unshare", "--map-root-user", "--net"])
    hosts = {"first": first}
    try:
        first.ip(
            "link set lo up", "link add hub type bridge", f"address add {first.address}/24 dev hub", "link set hub up"
        )
        for number, name in enumerate(workers, 2):
            host = hosts[name] = Host(folder, name, number, [*first.enter, "unshare", "--net"])
            first.ip(
                f"link add port{number} type veth peer name eth0 netns {host.pid}",
                f"link set port{number} master hub up",
            )
            host.ip("link set lo up", f"address add {host.address}/24 dev eth0", "link set eth0 up")
        builders = {
            name: {
                "ansible_connection": "local",
                "ansible_host": host.address,
                "ansible_python_interpreter": os.fspath(host.python),
            }
            for name, host in hosts.items()
        }
        (folder / "builders.json").write_text(json.dumps({"builders": {"hosts": builders}}))
        yield hosts, folder / "builders.json"
    finally:
        for host in hosts.values():
            host.holder.communicate()
