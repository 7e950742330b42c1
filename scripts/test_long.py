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
OPTIONS = ("ARGS", "PYTEST_ADDOPTS")  # the variables that can leave tests out


@dataclass(frozen=True)
class Outcome:
    inputs: str  # a hash of the checkout and options. It is empty if the checkout changed during the run
    has_passed: bool
    seconds: int
    skipped_tests: int

    def verdict(self, inputs: str) -> str:
        if not self.has_passed:
            return "FAILED"
        return "passed" if self.inputs == inputs else "STALE"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--folder", type=Path, default=Path("out/test-long"), help="for the logs and the outcomes")
    arguments = parser.parse_args()
    phony = " ".join(re.findall(r"(?m)^\.PHONY:(.*)", Path("Makefile").read_text())).split()
    for target in arguments.targets:
        if os.path.exists(target) and target not in phony:  # make would find nothing to do, and succeed
            parser.error(f"{target} is no part. Give a tier with TIER=, or a scenario as test-NAME.")
    arguments.folder.mkdir(parents=True, exist_ok=True)

    inputs = hash_of_inputs()
    outcomes = {target: earlier_pass(arguments.folder, target, inputs) for target in arguments.targets}
    with contextlib.suppress(KeyboardInterrupt):
        for target in [target for target, outcome in outcomes.items() if not outcome]:
            outcomes[target] = run(arguments.folder, target)
    print(table(outcomes, inputs))
    sys.exit(not all(outcome and outcome.verdict(inputs) == "passed" for outcome in outcomes.values()))


def hash_of_inputs() -> str:
    listed = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    digest = hashlib.sha256(json.dumps([os.environ.get(name, "") for name in OPTIONS]).encode())
    for name in sorted(set(listed.split(b"\0"))):
        if os.path.isfile(name):
            digest.update(b"%b\0%o\0" % (name, os.stat(name).st_mode))
            digest.update(hashlib.sha256(Path(os.fsdecode(name)).read_bytes()).digest())
    return digest.hexdigest()


def earlier_pass(folder: Path, target: str, inputs: str) -> Outcome | None:
    path = folder / f"{target}.json"
    saved = json.loads(path.read_text()) if path.exists() else {}
    return Outcome(**saved) if saved.get("inputs") == inputs and saved["has_passed"] else None


def run(folder: Path, target: str) -> Outcome:
    print(f"{target}: running. Its log is {folder / target}.log", flush=True)
    inputs, began = hash_of_inputs(), time.monotonic()
    environment = {**os.environ, "MAKEFLAGS": ""}  # with -i or -n, make would succeed whatever the tests do
    with (
        (folder / f"{target}.log").open("w") as log,
        subprocess.Popen(["make", "--no-print-directory", target], stdout=log, stderr=log, env=environment) as make,
    ):
        while make.returncode is None:
            note_resources(folder, target)
            with contextlib.suppress(subprocess.TimeoutExpired):
                make.wait(SAMPLE_SECONDS)
    seconds = round(time.monotonic() - began)
    skipped = sum(map(int, re.findall(rb"(\d+) skipped.* in [\d.]+s", (folder / f"{target}.log").read_bytes())))
    outcome = Outcome(inputs if inputs == hash_of_inputs() else "", make.returncode == 0, seconds, skipped)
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


def table(outcomes: dict[str, Outcome | None], inputs: str) -> str:
    width = max(map(len, ["TARGET", *outcomes]))
    lines = [f"{'TARGET':{width}}  OUTCOME  MINUTES  SKIPPED TESTS"]
    for target, outcome in outcomes.items():
        if outcome:
            verdict = outcome.verdict(inputs)
            lines.append(f"{target:{width}}  {verdict:7}  {outcome.seconds / 60:7.1f}  {outcome.skipped_tests:13}")
        else:
            lines.append(f"{target:{width}}  not run")
    if any(outcome and outcome.verdict(inputs) == "STALE" for outcome in outcomes.values()):
        lines.append("STALE: it has passed, but the checkout has changed since the start. Run it again.")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
