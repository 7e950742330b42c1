"""The CPU time and the bytes of a deploy after a folder of many files has been renamed, on a sandbox."""

from __future__ import annotations

import argparse
import json
import random
import resource
import tempfile
import time
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import builds
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from fleet_support import make_distribution
from support import playbooks
from support.sandbox import Sandbox, sandboxes

FILE_BYTES = 64 << 10


def build(output_dir: Path, folder: str, count: int) -> None:
    files = {f"{folder}/{number}.bin": random.Random(number).randbytes(FILE_BYTES) for number in range(count)}
    release = make_distribution(output_dir, "hello", files).release
    builds.keep(OutputFolder(output_dir).manifest("hello", "armhf"), release)


def deploy(inventory: Path, folder: Path, board: Sandbox) -> tuple[float, float]:
    """The CPU seconds of the controller and of the board. Both count only processes that have ended."""
    controller_before, board_before = controller_seconds(), board_seconds(board)
    done = playbooks.run("deploy", inventory, cwd=folder, crossfleet_stacks="hello")
    if done.returncode:
        raise SystemExit(done.stdout)
    board.cut_connections()
    time.sleep(1)  # for the listening sshd to collect them
    return controller_seconds() - controller_before, board_seconds(board) - board_before


def controller_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def board_seconds(board: Sandbox) -> float:
    fields = Path(f"/proc/{board.pid}/stat").read_text().rpartition(")")[2].split()
    children_user, children_system = map(int, fields[13:15])
    return (children_user + children_system) / 100


def measure(count: int) -> None:
    with tempfile.TemporaryDirectory() as name, sandboxes(Path(name, "fleet"), 1) as fleet:
        folder, inventory = Path(name), fleet.inventory()
        build(folder / "out", "pictures", count)
        deploy(inventory, folder, fleet[0])
        build(folder / "out", "photos", count)
        controller, board = deploy(inventory, folder, fleet[0])
        sent = json.loads((folder / "out/report.json").read_text())["boards"]["board0"]["stacks"]["hello"]["bytes_sent"]
        print(
            f"{count:,} files: {controller:.1f} CPU s on the controller, {board:.1f} on the board, {sent:,} bytes sent"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[3000, 30_000], help="numbers of files")
    for count in parser.parse_args().counts:
        measure(count)


if __name__ == "__main__":
    main()
