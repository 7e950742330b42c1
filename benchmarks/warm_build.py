"""After cold_build.py: a rebuild after one changed line, a new builder with a shared store, and a compile farm."""

from __future__ import annotations

import argparse
import filecmp
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from ansible_collections.crossfleet.arm.plugins.module_utils import archives
from ansible_collections.crossfleet.arm.plugins.module_utils.origins import fetcher
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in
from build_support import ARCHIVE, library_costs, play
from support.farm import farm

# The largest file of the core, a layer, and a kernel of the reference backend.
EDITED = ("src/armnn/Network.cpp", "src/armnn/layers/PadLayer.cpp", "src/backends/reference/workloads/Softmax.cpp")


def rebuild(folder: Path, scratch: Path) -> None:
    [archive] = fetcher.find(folder / "sources", built_in.catalog().builds["armnn_classic"].source.origins)
    archives.unpack(archive, scratch / "checkout", "Arm NN")
    checkout = next((scratch / "checkout").iterdir())
    variables: dict[str, Any] = {
        "crossfleet_sources": {"armnn_classic": {"path": checkout}},
        "crossfleet_output_dir": folder / "changed",
    }
    print(f"the checkout, unchanged: {play(folder / 'crossfleet', **variables).seconds:.0f} s", flush=True)
    for name in EDITED:
        text = (checkout / name).read_text()
        (checkout / name).write_text(f'{text}\nconst char* changed_in_{scratch.name}() {{ return "a new line"; }}\n')
        print(f"one line in {name}: {play(folder / 'crossfleet', **variables).seconds:.0f} s", flush=True)
        print(f"  of which {_compiling_seconds(folder):.0f} s for the slowest compile and the links", flush=True)
        (checkout / name).write_text(text)


def _compiling_seconds(folder: Path) -> float:
    """From the last build's .ninja_log: from the start of its longest command to the end."""
    log = max(folder.glob("crossfleet/cache/logs/armnn_classic-*/ninja_log"), key=lambda path: path.stat().st_mtime)
    spans = [[int(time) for time in line.split("\t")[:2]] for line in log.read_text().splitlines()[1:]]
    longest = max(spans, key=lambda span: span[1] - span[0])
    return (max(end for _, end in spans) - longest[0]) / 1000


def shared_store(folder: Path, scratch: Path) -> None:
    store: dict[str, Any] = {"crossfleet_shared_store": scratch / "shared"}
    (scratch / "shared").mkdir()
    play(folder / "crossfleet", **store, crossfleet_shared_store_writable=True)
    print(f"a new builder with a warm shared store: {play(scratch, **store).seconds:.0f} s")
    print(f"  libraries built: {len(library_costs(scratch))}; {_sameness(folder, scratch)}")


def compile_farm(folder: Path, scratch: Path) -> None:
    with farm(scratch, one={}, two={}) as (_, inventory):
        play(scratch, inventory=inventory, crossfleet_offline_dir=folder / "sources", crossfleet_jobs=1)
    workers = re.findall(r"(\w+) compiled (\d+) files", (scratch / "build.log").read_text())
    files = sum(log.read_text().split().count("cache_miss") for log in scratch.glob("cache/logs/*/ccache"))
    here, alone = (sum(c.cpu_seconds for c in library_costs(f).values()) for f in (scratch, folder / "crossfleet"))
    print(
        f"a cold build on a farm: of {files} files, " + ", ".join(f"{name} compiled {count}" for name, count in workers)
    )
    print(f"  the first host spent {here:.0f} CPU s, against {alone:.0f} alone; {_sameness(folder, scratch)}")


def _sameness(folder: Path, scratch: Path) -> str:
    if filecmp.cmp(folder / "crossfleet" / ARCHIVE, scratch / ARCHIVE, shallow=False):
        return "the archive is the same, byte for byte"
    return f"THE ARCHIVE DIFFERS: see {shutil.copy(scratch / ARCHIVE, folder / 'different.tar.gz')}"


def main() -> None:
    parts = {"shared": shared_store, "farm": compile_farm, "rebuild": rebuild}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of cold_build.py")
    parser.add_argument("--only", choices=parts, action="append")
    args = parser.parse_args()
    for name in args.only or parts:
        with tempfile.TemporaryDirectory(dir=args.folder) as scratch:
            parts[name](args.folder.resolve(), Path(scratch).resolve())


if __name__ == "__main__":
    main()
