#!/usr/bin/env python3
"""Deploy a real distribution, with no checks, to many sandboxes, beside `unarchive` and `ssh | tar`.

The sandboxes are native sshds on this machine, so that emulation does not hide the deploy's own cost.
Every run starts with no open connection, and all work on the same number of boards at a time.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / ".collections")]

from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import (  # noqa: E402
    Manifest,
    read_manifest,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder  # noqa: E402
from measure import Cost, measure  # noqa: E402
from support import playbooks  # noqa: E402
from support.sandbox import USER, Fleet  # noqa: E402

# The sandboxes hide python3, and `unarchive` needs it.
BOARD_PYTHON = os.path.realpath("/usr/bin/python3")


class Bench:
    def __init__(self, fleet: Fleet, options: argparse.Namespace) -> None:
        self.fleet = fleet
        self.options = options
        self.folder = fleet.folder
        self.sockets = self.folder / "cp"
        self.env = playbooks.environment(
            ANSIBLE_FORKS=str(options.forks), ANSIBLE_PIPELINING="1", ANSIBLE_SSH_CONTROL_PATH_DIR=str(self.sockets)
        )
        self.inventory = fleet.inventory(
            crossfleet_stacks=[options.stack], crossfleet_run_checks=False, ansible_python_interpreter=BOARD_PYTHON
        )
        self.manifest = self.publish(options.manifest)
        self.archive = options.manifest.with_name(self.manifest.archive.name)

    def publish(self, source: Path) -> Manifest:
        manifest = read_manifest(source)
        path = OutputFolder(self.folder / "out").manifest(manifest.stack, manifest.target)
        manifest.write(path)
        shutil.copy(source.with_name(manifest.archive.name), path.parent)
        return manifest

    def wipe(self) -> None:
        for board in self.fleet:
            for entry in board.home.iterdir():
                shutil.rmtree(entry)

    def run(self, name: str, command: list[str]) -> Cost:
        os.sync()
        before = [board.commands() for board in self.fleet]
        cost = measure(command, self.folder, self.env)
        for path in self.sockets.glob("*"):
            subprocess.run(["ssh", "-S", path, "-O", "exit", "board"], capture_output=True, check=False)
        self.commands = max(board.commands() - count for board, count in zip(self.fleet, before, strict=True))
        cells = [len(self.fleet), f"{cost.wall:.1f}", f"{cost.cpu:.1f}", cost.memory_mb, self.commands]
        print("|", " | ".join(map(str, [name, *cells])), "|", flush=True)
        return cost

    def deploy(self, name: str) -> Cost:
        cost = self.run(f"crossfleet, {name}", playbooks.command("deploy", self.inventory))
        for board in self.fleet:
            live = (board.home / "crossfleet" / self.manifest.stack / "current").readlink().name
            if live != self.manifest.release:
                raise SystemExit(f"{board.name} has the release {live}, not {self.manifest.release}.")
        return cost

    def most_bytes_sent(self) -> int:
        boards = json.loads((self.folder / "out/report.json").read_text())["boards"].values()
        return int(max(board["stacks"][self.manifest.stack]["bytes_sent"] for board in boards))

    def unarchive(self, name: str) -> Cost:
        playbook = Path(__file__).resolve().with_name("unarchive.yml")
        return self.run(f"unarchive, {name}", playbooks.command(playbook, self.inventory, archive=self.archive))

    def ssh_tar(self, *, with_sync: bool = False) -> Cost:
        (self.folder / "ports").write_text("".join(f"{board.port}\n" for board in self.fleet))
        name, ending = ("ssh \\| tar, then sync", " && sync -f .") if with_sync else ("ssh \\| tar", "")
        each = f'ssh -F "$0" -p "$2" {USER}@127.0.0.1 "tar -xzf -{ending}" <"$1"'
        xargs = ["xargs", "--arg-file=ports", "--max-args=1", f"--max-procs={self.options.forks}"]
        return self.run(name, [*xargs, "sh", "-c", each, str(self.fleet.ssh_config), str(self.archive)])


def compare(bench: Bench) -> list[str]:
    plain = bench.ssh_tar()
    bench.wipe()
    bench.ssh_tar(with_sync=True)
    bench.wipe()
    module_first, module_again = bench.unarchive("first"), bench.unarchive("no change")
    bench.wipe()
    first, again = bench.deploy("first"), bench.deploy("no change")
    return [
        f"First deploy: {module_first.wall / first.wall:.2f} times as fast as unarchive, "
        f"and {first.wall / plain.wall:.2f} times the time of ssh | tar.",
        f"No change: {module_again.wall / again.wall:.1f} times as fast as unarchive, "
        f"with at most {bench.commands} SSH commands a board.",
    ]


def scale(bench: Bench) -> list[str]:
    first, again = bench.deploy("first"), bench.deploy("no change")
    count = len(bench.fleet)
    found = [
        f"{count} boards: {first.wall / count:.3f} s a board at first and {again.wall / count:.3f} s with no change, "
        f"in {max(first.memory_mb, again.memory_mb)} MB."
    ]
    if bench.options.changed and count == min(bench.options.scale):
        bench.manifest = bench.publish(bench.options.changed)
        bench.deploy("one line changed")
        sent, size = bench.most_bytes_sent(), bench.manifest.archive.size
        found.append(f"One line changed: {sent:,} of {size:,} bytes sent, {sent / size:.1%}.")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "out/dist/armnn_classic-armhf.json"
    parser.add_argument("--manifest", type=lambda text: Path(text).resolve(), default=default)
    parser.add_argument("--changed", type=Path, help="the manifest after a one-line change, for the smallest --scale")
    parser.add_argument("--boards", type=int, default=100, help="how many for the comparison; 0 leaves it out")
    parser.add_argument("--scale", type=int, nargs="*", default=[20, 200], help="more sizes, for crossfleet alone")
    parser.add_argument("--forks", type=int, default=20)
    parser.add_argument("--folder", default="/var/tmp", help="where the boards keep their files")
    options = parser.parse_args()
    if not options.manifest.exists():
        parser.error(f"There is no distribution at {options.manifest}. Run `make lab`, or give --manifest.")
    options.stack = read_manifest(options.manifest).stack

    print("| run | boards | wall s | CPU s | controller MB | SSH commands a board |\n|---|---|---|---|---|---|")
    found = []
    for work, count in [(compare, options.boards), *((scale, count) for count in options.scale)]:
        if count:
            with tempfile.TemporaryDirectory(dir=options.folder) as folder, Fleet(folder) as fleet:
                for _ in range(count):
                    fleet.add()
                found += work(Bench(fleet, options))
    print("", *found, sep="\n")


if __name__ == "__main__":
    main()
