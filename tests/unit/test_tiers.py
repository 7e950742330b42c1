"""The Makefile gives each scenario a tier, and CONTRIBUTING.md and both kinds of CI agree with it."""

import re
import subprocess

import yaml
from support.playbooks import ROOT

SCENARIOS = sorted(path.parent.name.replace("_", "-") for path in ROOT.glob("molecule/*/molecule.yml"))


def make_variable(name):
    command = ["make", "--silent", "--no-print-directory", f"--eval=print: ; @echo $({name})", "print"]
    return subprocess.check_output(command, cwd=ROOT, text=True).split()


def tiers():
    names = re.findall(r"(?m)^TIER_(\w+) :=", (ROOT / "Makefile").read_text())
    return {name: make_variable(f"TIER_{name}") for name in names}


def test_each_scenario_is_in_one_tier():
    assert sorted(scenario for scenarios in tiers().values() for scenario in scenarios) == SCENARIOS


def test_each_scenario_is_run_by_make_test_or_by_make_test_long():
    assert sorted(make_variable("SCENARIOS") + make_variable("LONG_SCENARIOS")) == SCENARIOS


def test_the_table_for_contributors_has_the_same_tiers():
    section = (ROOT / "CONTRIBUTING.md").read_text().split("\n## Tiers\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    described = {tier.strip("` "): re.findall(r"`([\w-]+)`", scenarios) for tier, _, scenarios, _ in rows}
    assert described == tiers()


def test_the_hosted_workflow_runs_what_ci_runs():
    workflow = yaml.safe_load((ROOT / ".github/workflows/test.yml").read_text())
    hosted = [step["run"] for step in workflow["jobs"]["test"]["steps"] if "run" in step]
    assert hosted == re.findall(r"(?m)^make .*", (ROOT / ".ci/run").read_text())
