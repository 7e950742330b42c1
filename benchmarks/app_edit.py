"""The time from an edit of one source file to its run on the lab's pi4: by `site`, by `dev`, and by hand."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from build_support import LAB, LAB_SSH_CONFIG, measure, play_as_checked_out, save_to_output
from support import playbooks
from support.dev import Dev

EDITS = 5
RUN = 'product "$CROSSFLEET_RELEASE/files/product.tflite"'
# The board has the stack already, so only the program is sent.
BY_HAND = """
cmake --build build
scp "$@" build/product pi4:/tmp/product
ssh "$@" pi4 'cd crossfleet/tflite/current && bin/crossfleet-run /tmp/product product.tflite' | grep '19 and -3'
"""
KEEP_OPEN = ["-oControlMaster=auto", "-oControlPersist=60", "-oControlPath=ssh"]


def prepare_the_loop_by_hand(folder: Path) -> None:
    for playbook in ("site", "sdk"):
        stack = {"crossfleet_stacks": "tflite", "crossfleet_run_checks": False}
        measure(playbooks.command(playbook, LAB, "--limit=pi4", **stack), folder, "log")
    shutil.unpack_archive(folder / "out/dist/tflite-armhf.tar.gz", folder)
    toolchain = f"--toolchain={folder}/out/sdk/tflite-armhf/toolchain.cmake"
    measure(["cmake", "-GNinja", "-Sby_hand", "-Bbuild", toolchain, "-DCMAKE_BUILD_TYPE=Release"], folder, "log")


def apps(folder: Path, copy: str) -> dict[str, Any]:
    app = {"path": folder / copy, "stack": "tflite", "files": [folder / "tflite-dist/product.tflite"]}
    return {"product": app | {"checks": [{"run": RUN, "expect": "19 and -3"}]}}


def loops(folder: Path, dev: Dev) -> dict[str, Callable[[], float]]:
    """Each makes an edit in its own copy of the project, and returns the seconds that it then takes."""
    by_hand = ["sh", "-ec", BY_HAND, "sh", f"-F{LAB_SSH_CONFIG}"]

    def edit(copy: str) -> str:
        """Each text is new, so that no cache has it."""
        source, text = folder / copy / "product.cpp", f"{time.time_ns()}: The product"
        source.write_text(source.read_text().replace("The product", text))
        return text

    def with_site() -> float:
        edit("site")
        return play_as_checked_out(folder, "site", "--limit=pi4", crossfleet_apps=apps(folder, "site")).seconds

    def with_ssh(*options: str) -> float:
        edit("by_hand")
        return measure([*by_hand, *options], folder, "log").seconds

    return {
        "by hand": with_ssh,
        "by hand, with the connection kept open": lambda: with_ssh(*KEEP_OPEN),
        "dev": lambda: save_to_output(dev, lambda: f"{edit('dev')} is 19 and -3"),
        "site": with_site,
    }


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for copy in ("by_hand", "dev", "site"):
            shutil.copytree(playbooks.ROOT / "examples/tflite_product", folder / copy)
        prepare_the_loop_by_hand(folder)
        with Dev(LAB, "--limit=pi4", cwd=folder, crossfleet_apps=apps(folder, "dev"), crossfleet_command=RUN) as dev:
            dev.until("19 and -3")
            every = loops(folder, dev)
            rounds = [{name: loop() for name, loop in every.items()} for _ in range(EDITS + 1)]
        board = json.loads((folder / "out/report.json").read_text())["boards"]["pi4"]
    medians = {name: statistics.median(each[name] for each in rounds[1:]) for name in every}
    for name, median in medians.items():
        print(f"{name}: {median:.2f} s, or {median / medians['by hand']:.2f} times the loop by hand")
    print(f"dev's first save: {rounds[0]['dev'] / medians['by hand']:.2f} times the loop by hand")
    print(f"site's last edit sent {board['stacks']['product']['bytes_sent']:,} bytes. Its seconds: {board['seconds']}")


if __name__ == "__main__":
    main()
