"""The time from an edit of one source file to the app being live on the lab's pi4, beside the same loop by hand."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from build_support import LAB, LAB_SSH_CONFIG, measure, play_as_checked_out
from support import playbooks

EDITS = 3
CHECK = 'product "$CROSSFLEET_RELEASE/files/product.tflite"'
# The board has the stack already, so only the program is sent. Its connection is kept open, as Ansible's is.
BY_HAND = """
options="-F $0 -o ControlMaster=auto -o ControlPersist=60 -o ControlPath=$PWD/ssh"
cmake --build build
scp $options build/product pi4:/tmp/product
ssh $options pi4 'cd crossfleet/tflite/current && bin/crossfleet-run /tmp/product product.tflite' | grep '19 and -3'
"""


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

        ours, by_hand = [], []
        for _ in range(EDITS + 1):
            edit(source)
            by_hand.append(measure(["sh", "-ec", BY_HAND, LAB_SSH_CONFIG], folder, "log").seconds)
            ours.append(play_as_checked_out(folder, "site", "--limit=pi4", crossfleet_apps={"product": app}).seconds)
            sent = json.loads((folder / "out/report.json").read_text())["boards"]["pi4"]["stacks"]["product"][
                "bytes_sent"
            ]
            print(f"by hand {by_hand[-1]:.1f} s, crossfleet {ours[-1]:.1f} s, {sent:,} bytes", flush=True)
        own, theirs = statistics.median(ours[1:]), statistics.median(by_hand[1:])
        print(f"The median edit: {own:.1f} s against {theirs:.1f} s by hand, or {own / theirs:.2f} times.")


if __name__ == "__main__":
    main()
