"""Keep the unity batches of finished builds, so that a build with the very same inputs need not compare them again."""

from __future__ import annotations

import argparse
import shutil
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils.builder.planned import BATCHES
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.store import Store
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.bundles import RECORDED_BATCHES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", nargs="+", type=Path, help="folders in a builder's store")
    RECORDED_BATCHES.mkdir(exist_ok=True)
    for entry in parser.parse_args().entries:
        cache = entry.resolve().parents[1]
        record = cache / "logs" / entry.name / BATCHES
        if not (Store(cache).has(entry.name) and record.exists()):
            parser.error(f"{entry.name} was not built in batches here.")
        print(shutil.copyfile(record, RECORDED_BATCHES / f"{entry.name}.json"))


if __name__ == "__main__":
    main()
