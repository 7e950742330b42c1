"""Build the Compute Library by the guide's command and by crossfleet, with the same options and empty caches."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils import archives
from ansible_collections.crossfleet.arm.plugins.module_utils.origins import fetcher
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in
from build_support import HEADING, measure, play, row

GUIDE = "extra_cxx_flags=-fPIC Werror=0 debug=0 asserts=0 neon=1 opencl=0 os=linux arch=armv7a examples=1"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder with 2 GB free")
    folder = parser.parse_args().folder.resolve()
    folder.mkdir(parents=True)
    play(folder / "gather", "gather", crossfleet_stacks="compute_library")
    gathered = folder / "gather/out/sources"
    ours = play(
        folder / "crossfleet",
        crossfleet_stacks="compute_library",
        crossfleet_offline_dir=gathered,
        crossfleet_options={"compute_library": {"examples": True}},
    )
    [archive] = fetcher.find(gathered, built_in.catalog().builds["compute_library"].source.origins)
    archives.unpack(archive, folder / "by_hand", "compute_library")
    [source] = (folder / "by_hand").iterdir()
    by_hand = measure(["scons", f"-j{len(os.sched_getaffinity(0))}", *GUIDE.split()], source, "scons.log")
    print(HEADING, row("compute_library, with Ansible and packing", by_hand, ours), sep="\n")


if __name__ == "__main__":
    main()
