"""How many of a random draw of Debian 12's small programs go live on two boards, from upstream's unchanged tarball.

It builds and runs other people's code, and needs root. Use a throwaway machine.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import debian_sources
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.systems import table
from debian_sources import Source
from support import lab, playbooks

BOARDS = ["pi3", "pi4"]  # with Debian 11 and Debian 12
CLONE_NEWNET = 0x40000000
NOT_SERVED, NOT_NATIVE = "set apart: the mirror does not serve it", "set apart: it does not build for the builder"
BUILT, LIVE = "built", "live"
# A program runs if it ends by itself or is still at work after ten seconds, with no signal and no word of the loader.
SOME_PROGRAM_RUNS = r"""
for program in $(tr '\0' '\n' <"$CROSSFLEET_RELEASE/.crossfleet/linked"); do
    timeout -k 2 10 "${program##*/}" --help >said 2>&1
    status=$?
    echo "${program##*/} ended with $status" && head -c 2000 said
    case $status in 12[5-9] | 1[3-9]?) continue ;; esac
    grep -qE 'while loading shared|symbol lookup error|not found \(required' said || exit 0
done
exit 1
"""


@dataclass
class Trial:
    source: Source
    folder: Path
    project: Path = field(default_factory=Path)
    outcome: str = ""
    tests: str = "none"

    @property
    def test_check(self) -> str:
        system = table.find(self.project)
        return system.test_commands[0] if system and system.test_commands else ""

    def play(self, playbook: str, inventory: Path, check: str) -> str:
        """What went wrong, if anything did."""
        name = "deb_" + re.sub(r"\W", "_", self.source.name)[:36]
        app = {"path": self.project, "packages": self.source.packages("armhf"), "checks": [check]}
        output = self.folder / ("out" if check == SOME_PROGRAM_RUNS else "out-tests")
        variables = {"crossfleet_apps": {name: app}, "crossfleet_output_dir": output}
        done = playbooks.run(playbook, inventory, cwd=self.folder, **variables)
        (self.folder / f"{output.name}-{playbook}.log").write_text(done.stdout)
        if not done.returncode:
            return ""
        failure = re.search(r"(?m)^fatal: .* => (\{.*)", done.stdout)
        return " ".join((json.loads(failure[1])["msg"] if failure else done.stdout).split())[:300]


def build(trial: Trial, top: Path, inventory: Path) -> None:
    trial.folder.mkdir(parents=True, exist_ok=True)
    project = debian_sources.fetch(trial.source, top / "apt", trial.folder)
    if not project:
        trial.outcome = NOT_SERVED
    elif not debian_sources.builds_natively(trial.source, project, top / "native", trial.folder / "native.log"):
        trial.outcome = NOT_NATIVE
    else:
        trial.project = project
        trial.outcome = trial.play("build", inventory, SOME_PROGRAM_RUNS) or BUILT
    if trial.outcome == BUILT and trial.test_check:
        fault = trial.play("build", inventory, trial.test_check)
        trial.tests = "none" if "it has none" in fault else fault or BUILT


def deploy(trial: Trial, inventory: Path) -> None:
    trial.outcome = trial.play("deploy", inventory, SOME_PROGRAM_RUNS) or LIVE
    if trial.tests == BUILT:
        trial.tests = trial.play("deploy", inventory, trial.test_check) or "passed"


def leave_the_network() -> None:
    """A drawn program may take --help for the name of a host."""
    if ctypes.CDLL(None).unshare(CLONE_NEWNET):
        raise SystemExit("A network namespace cannot be made.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def report(trials: list[Trial], seed: str, population: int) -> None:
    print(f"\nSeed {seed}, from {population} sources.\n\n| source | outcome | own tests |\n|---|---|---|")
    for trial in sorted(trials, key=lambda trial: trial.source.name):
        print(f"| {trial.source.name} {trial.source.version} | {trial.outcome} | {trial.tests} |")
    counted = [trial for trial in trials if trial.outcome not in (NOT_SERVED, NOT_NATIVE)]
    live = [trial for trial in counted if trial.outcome == LIVE]
    tested = [trial.tests for trial in live if trial.tests != "none"]
    print(f"\n{len(live)} of {len(counted)} are live. {tested.count('passed')} of {len(tested)} pass their own tests.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the sources, the cache and the logs")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seed", help="to repeat a draw. By default, the hash of the commit")
    arguments = parser.parse_args()
    top = arguments.folder.resolve()
    seed = arguments.seed or subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=playbooks.ROOT, text=True)
    if not (top / "cache").exists():
        lab.make_cache(top / "cache")
    inventory = top / "hosts.yml"
    lab.write_inventory(inventory, BOARDS, crossfleet_cache_dir=top / "cache")

    sources = debian_sources.population(top / "apt")
    drawn = debian_sources.draw(sources, seed.strip(), arguments.count)
    trials = [Trial(source, top / "projects" / source.name) for source in drawn]
    for trial in trials:
        build(trial, top, inventory)
        print(f"{trial.source.name}: {trial.outcome}", flush=True)

    for playbook in ("lab_up", "lab_down"):  # making the boards needs the mirror
        playbooks.run(playbook, inventory, cwd=top).check_returncode()
    leave_the_network()
    try:
        playbooks.run("lab_up", inventory, cwd=top).check_returncode()
        for trial in (trial for trial in trials if trial.outcome == BUILT):
            deploy(trial, inventory)
            print(f"{trial.source.name}: {trial.outcome}", flush=True)
    finally:
        playbooks.run("lab_down", inventory, cwd=top)
    report(trials, seed.strip(), len(sources))


if __name__ == "__main__":
    main()
