"""The bytes that a change costs on the lab's pi4, beside what rsync sends and what zstd --patch-from makes."""

from __future__ import annotations

import argparse
import gzip
import json
import random
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import read_manifest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.builds import Build, kept_builds
from build_support import play_as_checked_out

FILE_BYTES = 40_000_000


def sent(folder: Path, playbook: str, stack: str, **variables: Any) -> int:
    play_as_checked_out(folder, playbook, "--limit=pi4", crossfleet_stacks=stack, **variables)
    output_dir = Path(variables.get("crossfleet_output_dir", folder / "out"))
    board = json.loads((output_dir / "report.json").read_text())["boards"]["pi4"]
    print(f"  ({board['seconds'].get('upload', 0):.1f} s for the upload, emulated)")
    return int(board["stacks"][stack]["bytes_sent"])


def insertion(folder: Path) -> None:
    project, old = folder / "project", random.Random(time.time_ns()).randbytes(FILE_BYTES)
    project.mkdir()
    (project / "show").write_text("#!/bin/sh\necho well\n")
    apps = {"weights": {"path": project, "build": "none", "files": [folder / "model.bin"]}}
    for path in (folder / "model.bin", folder / "copy.bin"):
        path.write_bytes(old)
    sent(folder, "site", "weights", crossfleet_apps=apps)
    (folder / "model.bin").write_bytes(old[: FILE_BYTES // 3] + b"a few bytes" + old[FILE_BYTES // 3 :])
    ours = sent(folder, "site", "weights", crossfleet_apps=apps)
    said = subprocess.check_output(
        ["rsync", "--no-whole-file", "--stats", "-z", "model.bin", "copy.bin"], cwd=folder, text=True
    )
    out, back = (int(each.replace(",", "")) for each in re.findall(r"Total bytes \w+: ([\d,]+)", said))
    print(f"An insertion: {ours:,} bytes, or {ours / FILE_BYTES:.3%}. rsync sends {out:,} and receives {back:,}.")


def as_tar(build: Build, path: Path) -> Path:
    with gzip.open(build.manifest.with_suffix(".tar.gz")) as packed, path.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    return path


def changed_lines(folder: Path, output_dir: Path) -> None:
    first, *changed = reversed(kept_builds(output_dir / "dist/armnn_classic-armhf.json"))
    variables = {"crossfleet_output_dir": output_dir, "crossfleet_run_checks": False, "crossfleet_keep_releases": 1}
    for build in changed:
        sent(folder, "deploy", "armnn_classic", crossfleet_release=first.release, **variables)
        ours = sent(folder, "deploy", "armnn_classic", crossfleet_release=build.release, **variables)
        old, new = as_tar(first, folder / "old.tar"), as_tar(build, folder / "new.tar")
        zstd = ["zstd", "-q", "-c", f"--patch-from={old}", str(new)]
        usual, best = (len(subprocess.check_output([*zstd, level])) for level in ("-3", "-19"))
        size = read_manifest(build.manifest).archive.size
        print(f"Arm NN {build.release}: {ours:,} bytes, or {ours / size:.2%} of the archive.")
        print(f"  zstd makes {usual:,} bytes, and {best:,} with -19.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changed", type=Path, help="the folder `changed` that warm_build.py has left")
    changed = parser.parse_args().changed
    with tempfile.TemporaryDirectory() as name:
        insertion(Path(name))
        if changed:
            changed_lines(Path(name), changed.resolve())


if __name__ == "__main__":
    main()
