"""Labs for tests: their own boards, homes and ports, on the roots of the user's cache, which are slow to make."""

import json
from pathlib import Path

import yaml

from .playbooks import ROOT
from .ports import free_port


def make_cache(folder):
    roots = Path("~/.cache/crossfleet/lab/roots").expanduser()
    roots.mkdir(parents=True, exist_ok=True)
    (folder / "lab").mkdir(parents=True)
    (folder / "lab/roots").symlink_to(roots)
    return folder


def write_inventory(path, names=None, **variables):
    """Write inventories/lab again, or the named boards, on free ports. Return their variables.

    A board of inventories/mixed or inventories/vm has its settings from there.
    """
    inventory = yaml.safe_load((ROOT / "inventories/lab/hosts.yml").read_text())
    usual = inventory["emulated"]["hosts"]
    known = usual | yaml.safe_load((ROOT / "inventories/mixed/pi5.yml").read_text())["emulated"]["hosts"]
    vms = yaml.safe_load((ROOT / "inventories/vm/hosts.yml").read_text())["emulated"]
    known |= {name: vms["vars"] | own for name, own in vms["hosts"].items()}
    for name in vms["hosts"]:
        del known[name]["ansible_ssh_common_args"]
    boards = {name: known.get(name, {}) | {"ansible_port": free_port()} for name in names or usual}
    inventory["emulated"]["hosts"] = boards
    path.write_text(json.dumps(inventory | {"all": {"vars": variables}}, default=str))
    return boards
