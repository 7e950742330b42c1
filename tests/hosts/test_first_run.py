"""The README's commands, typed by a newcomer on a stand-in for their system. docs/hosts.md describes the stand-ins."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import apt
from support import lab, playbooks

SCRIPTS = Path(__file__).with_name("stand_in")
PASSWORD = "open sesame\n"
SUDO = [] if os.geteuid() == 0 else ["sudo", *(["--askpass"] if "SUDO_ASKPASS" in os.environ else [])]
# The user's own unshare is still refused, and nothing keeps a build from imitating a board.
TRY_NAMESPACES = """
unshare --map-root-user true || echo refused
python3 -c 'import pathlib, plugins.module_utils.builder.imitation as it; print(it.obstacle(pathlib.Path.home(), []))'
"""


class StandIn:
    def __init__(self, folder, system, boards):
        self.root = folder / "root"
        self.checkout = self.root / "home/newcomer/crossfleet"
        copy = copy_checkout(folder / "crossfleet")
        lab.write_inventory(copy / "inventories/lab/hosts.yml", boards)
        subprocess.run([*SUDO, SCRIPTS / "make.sh", self.root, system, apt.debian_mirror()], check=True)
        subprocess.run([*SUDO, "mv", copy, self.checkout], check=True)

    def run(self, *command, **options):
        entered = [*SUDO, SCRIPTS / "enter.sh", self.root, *command]
        return subprocess.run(entered, input=PASSWORD, text=True, check=True, **options)

    def ask(self, script):
        return self.run("sh", "-c", script, stdout=subprocess.PIPE).stdout

    def make_lab(self, arguments=""):
        """Return the report's boards."""
        self.run("make", "lab", f"ARGS={arguments}")
        return json.loads(self.ask("cat out/report.json"))["boards"]


def copy_checkout(folder):
    listed = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    for name in subprocess.check_output(listed, cwd=playbooks.ROOT, text=True).split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(playbooks.ROOT / name, folder / name, follow_symlinks=False)
    return folder


@pytest.fixture
def stand_in(tmp_path):
    yield lambda system, boards: StandIn(tmp_path, system, boards)
    subprocess.run([*SUDO, "rm", "--recursive", "--force", "--one-file-system", tmp_path / "root"], check=True)


def passed_tests(boards, stack):
    assert {board["status"] for board in boards.values()} == {"passed"}
    return {name: board["stacks"][stack]["checks"]["unit_tests"]["counts"]["passed"] for name, board in boards.items()}


def debian_entries(host):
    return host.ask("apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'").split()


def test_cloud_image(stand_in):
    host = stand_in("cloud-image", ["pi3"])
    boards = host.make_lab("-e crossfleet_stacks=hello")
    assert passed_tests(boards, "hello") == {"pi3": 7}
    assert debian_entries(host)[0].startswith("mirror+file:")
    assert host.ask(TRY_NAMESPACES).split() == ["refused", "None"]


def test_ubuntu_24_04(stand_in):
    host = stand_in("ubuntu-24.04", ["pi3", "pi4", "tk1"])
    boards = host.make_lab()
    assert passed_tests(boards, "armnn_classic") == {"pi3": 3133, "pi4": 3133, "tk1": 3133}
    assert debian_entries(host) == []


@pytest.mark.parametrize("system", ["ubuntu-22.04", "ubuntu-26.04"])
def test_other_ubuntus(stand_in, system):
    host = stand_in(system, ["pi3", "pi4"])
    boards = host.make_lab("-e crossfleet_stacks=hello")
    assert passed_tests(boards, "hello") == {"pi3": 7, "pi4": 7}
