"""Run make's targets one by one, and end with a table. One that has passed on these very files is not run again."""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

SAMPLE_SECONDS = 10


@dataclass(frozen=True)
class Outcome:
    files: str  # a hash of the checkout as it was
    has_passed: bool
    seconds: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--folder", type=Path, default=Path("out/test-long"), help="for the logs and the outcomes")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    files = hash_of_checkout()
    outcomes = {target: earlier_pass(arguments.folder, target, files) for target in arguments.targets}
    with contextlib.suppress(KeyboardInterrupt):
        for target in [target for target, outcome in outcomes.items() if not outcome]:
            outcomes[target] = run(arguments.folder, target, files)
    print(table(outcomes))
    sys.exit(not all(outcome and outcome.has_passed for outcome in outcomes.values()))


def hash_of_checkout() -> str:
    listed = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    digest = hashlib.sha256()
    for name in sorted(set(listed.split(b"\0"))):
        if os.path.isfile(name):
            digest.update(name + b"\0" + hashlib.sha256(Path(os.fsdecode(name)).read_bytes()).digest())
    return digest.hexdigest()


def earlier_pass(folder: Path, target: str, files: str) -> Outcome | None:
    path = folder / f"{target}.json"
    outcome = Outcome(**json.loads(path.read_text())) if path.exists() else None
    return outcome if outcome and outcome.has_passed and outcome.files == files else None


def run(folder: Path, target: str, files: str) -> Outcome:
    print(f"{target}: running. Its log is {folder / target}.log", flush=True)
    began = time.monotonic()
    with (
        (folder / f"{target}.log").open("w") as log,
        subprocess.Popen(["make", "--no-print-directory", target], stdout=log, stderr=log) as make,
    ):
        while make.returncode is None:
            note_resources(folder, target)
            with contextlib.suppress(subprocess.TimeoutExpired):
                make.wait(SAMPLE_SECONDS)
    outcome = Outcome(files, make.returncode == 0, round(time.monotonic() - began))
    (folder / "outcome.new").write_text(json.dumps(asdict(outcome)))
    (folder / "outcome.new").replace(folder / f"{target}.json")
    return outcome


def note_resources(folder: Path, target: str) -> None:
    """Each line is synced, so that the last one tells what a machine lacked if it goes down."""
    memory_kb = int(re.findall(r"MemAvailable: +(\d+)", Path("/proc/meminfo").read_text())[0])
    disk_bytes = shutil.disk_usage(Path.home()).free
    with (folder / "resources.log").open("a") as log:
        log.write(f"{time.strftime('%F %T')} {target}: {memory_kb >> 10} MB of memory, {disk_bytes >> 20} MB of disk\n")
        log.flush()
        os.fsync(log.fileno())


def table(outcomes: dict[str, Outcome | None]) -> str:
    rows = [("TARGET", "OUTCOME", "MINUTES")]
    for target, outcome in outcomes.items():
        if outcome:
            rows.append((target, "passed" if outcome.has_passed else "FAILED", f"{outcome.seconds / 60:.1f}"))
        else:
            rows.append((target, "not run", "-"))
    width = max(len(row[0]) for row in rows)
    return "\n".join(f"{target:{width}}  {verdict:7}  {minutes:>7}" for target, verdict, minutes in rows)


if __name__ == "__main__":
    main()
