"""`site` on the lab when nothing has changed, beside Ansible's own `raw: true` on the same boards."""

from __future__ import annotations

import argparse
import statistics
import tempfile
from pathlib import Path

from build_support import play_as_checked_out

RUNS = 5
RAW = "- {hosts: boards, gather_facts: false, tasks: [{raw: 'true'}]}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", default="armnn_classic")
    stack = parser.parse_args().stack
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "raw.yml").write_text(RAW)
        ours, raw = [], []
        for _ in range(RUNS + 1):
            ours.append(play_as_checked_out(folder, "site", crossfleet_stacks=stack).seconds)
            raw.append(play_as_checked_out(folder, folder / "raw.yml").seconds)
    own, theirs = statistics.median(ours[1:]), statistics.median(raw[1:])
    print(f"The median of {RUNS} runs: site {own:.2f} s against raw {theirs:.2f} s, or {own / theirs:.1f} times.")


if __name__ == "__main__":
    main()
