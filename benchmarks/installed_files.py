"""The CPU time of building an app that installs many files and links, at one size and at ten times that."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils.files import read_json
from support.apps import PRINT, AppBuilder

RULES = "mine:\ninstall: ; install mine /usr/local/bin && cp -dR data /usr/local/share/mine\n"


def main() -> None:
    for files, links in ((4000, 1000), (40000, 10000)):
        with tempfile.TemporaryDirectory() as folder:
            print(f"{files} files and {links} links: {cpu_seconds(Path(folder), files, links):.1f} CPU s", flush=True)


def cpu_seconds(folder: Path, files: int, links: int) -> float:
    """Of the builder's job, and of all that the controller does before and after it."""
    app = AppBuilder(folder)
    app.write({"Makefile": RULES, "mine.c": PRINT.format('"hello"')})
    app.write({f"data/{number % 100}/{number}.txt": f"{number}\n" for number in range(files)})
    app.write({f"data/links/{number}": Path(f"../{number % 100}/{number}.txt") for number in range(links)})
    before = time.process_time()
    built = app.build()
    if built.error:
        raise SystemExit(built.error)
    [result] = app.cache.glob("logs/mine_app-*/result.json")
    return float(read_json(result)["cpu_seconds"]) + time.process_time() - before


if __name__ == "__main__":
    main()
