"""Build armnn_classic by the guide's steps and by crossfleet, from the same sources and with empty caches."""

from __future__ import annotations

import argparse
import shutil
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils import archives
from ansible_collections.crossfleet.arm.plugins.module_utils.origins import fetcher
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in
from build_support import HEADING, Cost, library_costs, measure, play, row

# Each of our libraries, and its step in by_hand.sh.
STEPS = {
    "boost": "boost",
    "protobuf_host": "protobuf_host",
    "protobuf": "protobuf_board",
    "tensorflow_protos": "tensorflow_protos",
    "armnn_classic": "armnn",
}


def unpack(gathered: Path, folder: Path) -> None:
    """The by-hand side is not charged for this."""
    for name, recipe in built_in.catalog().builds.items():
        if name in (*STEPS, "compute_library_classic") and recipe.source.origins:
            for archive in fetcher.find(gathered, recipe.source.origins):
                archives.unpack(archive, folder / "unpacked", name)
            top = folder / "unpacked" if name == "compute_library_classic" else next((folder / "unpacked").iterdir())
            top.rename(folder / name.removesuffix("_protos").removesuffix("_classic"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder with 6 GB free; the other build benchmarks read it")
    folder = parser.parse_args().folder.resolve()
    folder.mkdir(parents=True)
    play(folder / "gather", "gather")
    gathered = (folder / "gather/out/sources").rename(folder / "sources")
    unpack(gathered, folder / "by_hand")

    ours = play(folder / "crossfleet", crossfleet_offline_dir=gathered)
    script = shutil.copy(Path(__file__).with_name("by_hand.sh"), folder)
    by_hand = {name: measure([script, folder / "by_hand", step], folder, f"{step}.log") for name, step in STEPS.items()}

    print(HEADING)
    for name, cost in by_hand.items():
        print(row(name, cost, library_costs(folder / "crossfleet")[name]))
    costs = by_hand.values()
    total = Cost(sum(c.seconds for c in costs), sum(c.cpu_seconds for c in costs), max(c.peak_mb for c in costs))
    print(row("all, with Ansible and packing", total, ours))


if __name__ == "__main__":
    main()
