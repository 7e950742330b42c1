"""Under `dev`, the time from the save of a Python module to the program's output, on a sandbox."""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from build_support import save_to_output
from support.apps import write
from support.dev import Dev
from support.sandbox import sandboxes

EDITS = 5
PROJECT = {"requirements.txt": "", "say.py": "import word\nprint(word.WORD)\n", "word.py": "WORD = 'first word'\n"}
WITH_PYTHON = {"usr/bin/python3": Path("/usr/bin/python3").resolve()}  # the host's own, so nothing is emulated


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name, sandboxes(Path(name, "fleet"), 1, files=WITH_PYTHON) as fleet:
        project = Path(name, "app")
        write(project, PROJECT)

        def edit() -> str:
            word = f"word {time.time_ns()}"
            write(project, {"word.py": f"WORD = '{word}'\n"})
            return word

        app = {"path": project, "programs": ["say.py"], "board_python": True}
        with Dev(fleet.inventory(crossfleet_apps={"say": app}), cwd=name) as dev:
            dev.until("first word")
            seconds = [save_to_output(dev, edit) for _ in range(EDITS)]
    print(f"The median of {EDITS} edits: {statistics.median(seconds):.2f} s. The slowest took {max(seconds):.2f} s.")


if __name__ == "__main__":
    main()
