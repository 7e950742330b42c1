"""Make random edits to a project of each build system, and compare each release with that of a build with no cache."""

from __future__ import annotations

import argparse
import collections
import sys
import tempfile
from pathlib import Path

from support.random_edits import trials

# Of 100 edits. Those that keep a build folder get the most, and the slowest the fewest.
SHARES = {"cmake": 32, "meson": 24, "make": 24, "autotools": 8, "none": 8, "bazel": 4}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--systems", nargs="+", choices=list(SHARES), default=list(SHARES))
    arguments = parser.parse_args()
    wrong = 0
    for system in arguments.systems:
        counts = run(system, arguments.seed, arguments.edits * SHARES[system] // 100)
        print(f"{system}: {', '.join(f'{count} {name}' for name, count in counts.items())}", flush=True)
        wrong += counts["wrong"]
    sys.exit(bool(wrong))


def run(system: str, seed: int, edits: int) -> collections.Counter[str]:
    counts = collections.Counter({"edits": 0, "wrong": 0, "changed the release": 0, "in a kept folder": 0})
    last = ""
    with tempfile.TemporaryDirectory() as folder:
        for number, outcome in enumerate(trials(system, seed, edits, Path(folder)), 1):
            counts["edits"] += 1
            counts["changed the release"] += outcome.clean_release != last
            counts["in a kept folder"] += outcome.was_kept
            last = outcome.clean_release
            if outcome.release != outcome.clean_release:
                counts["wrong"] += 1
                print(
                    f"{system}, edit {number} ({outcome.edit}): {outcome.release}, and with no cache {last}", flush=True
                )
    return counts


if __name__ == "__main__":
    main()
