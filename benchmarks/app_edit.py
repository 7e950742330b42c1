"""The time from an edit of one source file to the app being live on the lab's pi4, beside the same loop by hand."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from build_support import LAB, LAB_SSH_CONFIG, Cost, measure, play_as_checked_out
from support import playbooks

EDITS = 3
CHECK = 'product "$CROSSFLEET_RELEASE/files/product.tflite"'
# The board has the stack already, so only the program is sent.
BY_HAND = """
cmake --build build
scp "$@" build/product pi4:/tmp/product
ssh "$@" pi4 'cd crossfleet/tflite/current && bin/crossfleet-run /tmp/product product.tflite' | grep '19 and -3'
"""
KEEP_OPEN = ["-oControlMaster=auto", "-oControlPersist=60", "-oControlPath=ssh"]


def edit(source: Path) -> None:
    """Each text is new, so that no cache has it."""
    source.write_text(source.read_text().replace("The product", f"{time.time_ns()}: The product"))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for playbook in ("site", "sdk"):
            stack = {"crossfleet_stacks": "tflite", "crossfleet_run_checks": False}
            measure(playbooks.command(playbook, LAB, "--limit=pi4", **stack), folder, "log")
        shutil.unpack_archive(folder / "out/dist/tflite-armhf.tar.gz", folder)
        source = shutil.copytree(playbooks.ROOT / "examples/tflite_product", folder / "app") / "product.cpp"
        toolchain = f"--toolchain={folder}/out/sdk/tflite-armhf/toolchain.cmake"
        measure(
            ["cmake", "-G", "Ninja", "-S", "app", "-B", "build", toolchain, "-DCMAKE_BUILD_TYPE=Release"], folder, "log"
        )
        app = {"path": source.parent, "stack": "tflite", "files": [folder / "tflite-dist/product.tflite"]}
        app["checks"] = [{"run": CHECK, "expect": "19 and -3"}]

        by_hand = ["sh", "-ec", BY_HAND, "sh", f"-F{LAB_SSH_CONFIG}"]
        loops: dict[str, Callable[[], Cost]] = {
            "crossfleet": lambda: play_as_checked_out(folder, "site", "--limit=pi4", crossfleet_apps={"product": app}),
            "by hand": lambda: measure(by_hand, folder, "log"),
            "by hand, with the connection kept open": lambda: measure([*by_hand, *KEEP_OPEN], folder, "log"),
        }
        seconds: dict[str, list[float]] = {name: [] for name in loops}
        for _ in range(EDITS + 1):
            edit(source)
            for name, loop in loops.items():
                source.touch()
                seconds[name].append(loop().seconds)
        board = json.loads((folder / "out/report.json").read_text())["boards"]["pi4"]
    medians = {name: statistics.median(each[1:]) for name, each in seconds.items()}
    for name, median in medians.items():
        print(f"{name}: {median:.1f} s. crossfleet takes {medians['crossfleet'] / median:.2f} times as long.")
    print(f"The last edit sent {board['stacks']['product']['bytes_sent']:,} bytes. Its seconds: {board['seconds']}")


if __name__ == "__main__":
    main()
