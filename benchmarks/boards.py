"""The manual's table of runtimes, in milliseconds from your own boards. It names no host and no path."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

import runtime_table
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from support import playbooks

SECONDS_FOR_ELEVEN_RUNS = 120  # Arm NN's reference backend would take many minutes


def cell(place: dict[str, Any]) -> str:
    if place["median_ms"] is None:
        return str(place["remark"].partition(":")[0])
    return f"{place['median_ms']:,.1f}" + (" (throttled)" if place["throttled"] else "")


def report(rankings: list[dict[str, Any]], commit: str) -> str:
    tables: dict[str, dict[tuple[str, ...], dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for ranking in rankings:
        kind = re.sub(r"[^\w ,.+-]", " ", ranking["kind"])  # a board's own text
        title = f"{kind} (emulated)" if ranking["emulated"] else kind
        for place in ranking["places"]:
            row = (f"`{place['stack']}`", f"`{place['backend']}`", str(place["threads"] or 1))
            tables[title][row][ranking["model"]] = cell(place)
    parts = [f"The median time of one inference, in milliseconds, with crossfleet at {commit}.\n"]
    for title, cells in tables.items():
        parts += [
            f"### {title}\n",
            runtime_table.markdown(["stack", "backend", "threads"], dict(sorted(cells.items()))),
        ]
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the builds and the table")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for ansible-playbook, such as -i hosts.yml")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    variables = {
        "crossfleet_models": {name: {"file": str(path)} for name, path in runtime_table.models().items()},
        "crossfleet_model_choices": {},
        "crossfleet_output_dir": str(folder),
        "crossfleet_check_timeout": SECONDS_FOR_ELEVEN_RUNS,
    }
    results = OutputFolder(folder).benchmark.benchmark_json
    results.unlink(missing_ok=True)
    playbook = str(playbooks.ROOT / "playbooks/benchmark.yml")
    done = subprocess.run(["ansible-playbook", playbook, "-e", json.dumps(variables), *arguments.options], check=False)
    if results.exists():
        commit = subprocess.getoutput("git describe --always --dirty 2>/dev/null") or "an unknown commit"
        table = report(json.loads(results.read_text())["rankings"], commit)
        (folder / "runtimes.md").write_text(table)
        print(f"\n{table}\nThis is also in {folder / 'runtimes.md'}")
    raise SystemExit(done.returncode)


if __name__ == "__main__":
    main()
