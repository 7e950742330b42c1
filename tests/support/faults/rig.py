"""One gated board, the releases for it, and the controllers that deploy them."""

import contextlib
import hashlib
import os
import random
import subprocess
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import make_distribution

from .. import playbooks
from ..sandbox import Fleet
from .gate import open_gate

PLAYBOOK = Path(__file__).with_name("deploy.yml")
STACK = "hello"
PAYLOAD_BYTES = 200_000
PROGRAM = '#!/bin/sh\ncd "${0%/*}" && /usr/bin/sha256sum --check --quiet sums && echo "VERSION works"\n'
# The mark tells the trial that the check has run.
CHECK = Check("works", 'sh "$CROSSFLEET_RELEASE/program" && : >/tmp/checked', judge="output", expect="works")


class Release:
    def __init__(self, folder, version, common):
        own = random.Random(version).randbytes(PAYLOAD_BYTES)
        data = {"data/own": own, "data/common": common or own[::-1], f"data/only-{version}": b"x"}
        sums = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in data.items())
        self.version = version
        self.files = data | {"sums": sums.encode(), "program": PROGRAM.replace("VERSION", version).encode()}
        self.output = folder / version
        self.name = make_distribution(self.output, stack=STACK, files=self.files, checks=[CHECK]).release


class Controller(subprocess.Popen):
    def __init__(self, rig, release, **variables):
        self.log = release.output / "deploy.log"
        command = playbooks.command(PLAYBOOK, rig.inventory, crossfleet_output_dir=release.output, **variables)
        env = playbooks.environment(ANSIBLE_SSH_CONTROL_PATH_DIR=str(rig.folder / "cp"))
        with self.log.open("w") as log:
            super().__init__(command, cwd=rig.folder, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def ended(self):
        return self.poll() is not None


class Rig:
    """With `small`, releases share most of their bytes and activation has a health check. Without, neither."""

    def __init__(self, fleet, gate, small):
        self.folder = fleet.folder
        self.gate = gate
        self.board = fleet.add(files=gate.files(), disk_mb=16)
        hooks = {"crossfleet_health_check": 'sh "$CROSSFLEET_RELEASE/program"'} if small else {}
        self.inventory = fleet.inventory(crossfleet_stacks=[STACK], **hooks)
        self.common = random.Random(0).randbytes(5 * PAYLOAD_BYTES) if small else b""
        self.stack = self.board.home / "crossfleet" / STACK
        self.checked = self.board.home.parents[1] / "tmp/checked"

    def release(self, version):
        return Release(self.folder, version, self.common)

    def live(self):
        return os.readlink(self.stack / "current").removeprefix("releases/")

    def chunks(self):
        """The files of an upload that hold some data."""
        with contextlib.suppress(FileNotFoundError):
            return sorted(path for path in (self.stack / "incoming").iterdir() if path.stat().st_size)
        return []

    def phase(self, release, point):
        """How far the release has got, by what is on the board. Before its upload, None."""
        if (self.stack / "current").is_symlink() and self.live() == release.name:
            return "switched"
        if (self.stack / "releases" / release.name).exists():
            return "activation" if self.checked.exists() else "check"
        if point.is_upload or point.command == "mid-upload":
            return "upload"
        if self.chunks():
            return "unpack"
        return "assembly" if (self.stack / "staging").exists() else None

    def assert_whole(self, releases):
        """`current` holds exactly the files of one of these releases, which is returned."""
        live = self.live()
        release = next((release for release in releases if release.name == live), None)
        assert release, f"current is {live}, which is neither the old release nor a new one"
        folder = self.stack / "releases" / live
        found = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        assert found == release.files, f"current, which is {release.version}, is not whole"
        return release

    def assert_works(self, releases):
        release = self.assert_whole(releases)
        answer = self.board.run(f"sh crossfleet/{STACK}/current/program", check=False)
        assert answer.stdout.endswith(" works\n"), f"current does not run: {answer}"
        return release


@contextlib.contextmanager
def open_rig(folder, small):
    with open_gate() as gate, Fleet(folder) as fleet:
        yield Rig(fleet, gate, small)
