"""Try crossfleet on real boards, and write a report that names no host, login or path. See docs/hardware.md."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
CPP, PYTHON = "trial_counter", "trial_python"
PYTHON_PROGRAM = "import numpy\nprint('The product is', numpy.dot([3, 2], [3, 5]))\n"
# Whatever the inventory says, nothing of the user's own takes part.
APART: dict[str, object] = {
    **{name: {} for name in ("apps", "models", "model_choices", "expected_failures", "sources", "options")},
    **dict.fromkeys(("registry", "release", "before_activate", "after_activate", "health_check"), ""),
    **{"pull": False, "run_checks": True, "canaries": 0, "max_failures": "100%", "rollback_on_halt": False},
    **{"keep_releases": 3, "test_retries": 0},
}
# An inventory may also set these by the name that a role has for them.
ROLES_NAMES = {
    **{name: f"device_{name}" for name in ("stacks", "release", "output_dir", "run_checks", "expected_failures")},
    **{name: f"device_{name}" for name in ("before_activate", "after_activate", "health_check")},
    **{name: f"device_{name}" for name in ("keep_releases", "test_retries")},
    "apps": "app_projects",
}
TARGETS = ("armhf", "arm64", "armv6")  # the name of any other is the user's own

Report = dict[str, Any]  # as report.json has it
Board = dict[str, Any]


@dataclass
class Trial:
    folder: Path
    options: list[str]  # for ansible-playbook
    steps: dict[str, Report] = field(default_factory=dict)

    def run(self, playbook: str, variables: dict[str, object], is_quiet: bool = False) -> Report:
        every = APART | {"output_dir": self.folder / "out", "lock_file": self.folder / "crossfleet.lock"} | variables
        extra = {f"crossfleet_{name}": value for name, value in every.items()}
        extra |= {ROLES_NAMES[name]: value for name, value in every.items() if name in ROLES_NAMES}
        extra["builder_output_dir"] = every["output_dir"]
        report = self.folder / "out/report.json"
        report.unlink(missing_ok=True)
        command = ["ansible-playbook", f"{ROOT}/playbooks/{playbook}.yml", *self.options]
        command += ["-e", json.dumps(extra, default=str)]
        done = subprocess.run(command, stdout=subprocess.PIPE if is_quiet else None, text=True, check=False)
        found: Report = json.loads(report.read_text()) if report.exists() else {"boards": {}, "problems": []}
        if is_quiet and not found["boards"]:
            print(done.stdout)
        return found

    def play(self, title: str, playbook: str, **variables: object) -> None:
        print(f"\n== {title}", flush=True)
        self.steps[title] = self.run(playbook, variables)

    def ship(self, title: str, name: str, app: dict[str, object], playbook: str = "site") -> None:
        self.play(title, playbook, stacks=[name], apps={name: app})


def why_left_out(board: Board) -> str:
    """Only a board that has answered is known to have nothing live."""
    if board["unlisted"] or any(stack["live"] for stack in board["stacks"].values()):
        return "it runs releases of crossfleet's. Use a spare card, or another login"
    return "" if board["stacks"] else f"its status is {board['status']}"


def fail_if_another_is_live(report: Report, earlier: Report) -> None:
    """`verify` checks whichever release is live."""
    for name, board in report["boards"].items():
        live = [each["boards"].get(name, {}).get("stacks", {}).get(CPP, {}).get("live") for each in (report, earlier)]
        if board["status"] == "passed" and live[0] != live[1]:
            board["status"] = "failed"


def try_apps(trial: Trial) -> None:
    project = shutil.copytree(ROOT / "examples/starter/counter", trial.folder / CPP, dirs_exist_ok=True)
    counter: dict[str, object] = {"path": project, "checks": [{"run": "counter", "expect": "Hello, lab!"}]}
    trial.ship("a C++ app", CPP, counter)
    source = project / "counter.cpp"
    source.write_text(source.read_text().replace("lab!", "board!"))
    updated = counter | {"checks": [{"run": "counter", "expect": "Hello, board!"}]}
    trial.ship("an update", CPP, updated)
    trial.ship("a rollback", CPP, updated, "rollback")
    trial.ship("the first release again", CPP, counter, "verify")
    fail_if_another_is_live(trial.steps["the first release again"], trial.steps["a C++ app"])
    trial.ship("a service", CPP, updated | {"service": {"program": "counter", "watch": 3}})

    project = trial.folder / PYTHON
    project.mkdir(exist_ok=True)
    (project / "main.py").write_text(PYTHON_PROGRAM)
    (project / "requirements.txt").write_text("numpy\n")
    trial.ship("a Python app", PYTHON, {"path": project, "checks": [{"run": "main", "expect": "The product is 19"}]})


def plain(text: object) -> str:
    """A board's own text, fit for a table."""
    return re.sub(r"[^\w ,.+/:-]", " ", str(text))[:100]


def details(board: Board) -> Iterator[str]:
    """Reasons and logs are left out, since they have names and paths."""
    yield from (plain(found["kind"]) for found in board["diagnosis"])
    for stack in board["stacks"].values():
        for name, check in stack["checks"].items():
            failed = [plain(each["name"]) for each in check["failures"][:10]]
            kinds = [plain(found["kind"]) for found in check["diagnosis"]]
            cached = ["in an earlier run"] if check["cached"] else []
            yield " ".join([f"{plain(name)}: {plain(check['verdict'])}", *cached, *kinds, *failed])


def row(title: str, report: Report, name: str) -> str:
    board = report["boards"].get(name)
    remarks = [*details(board)] if board else []
    for problem in report["problems"]:
        remarks += [f"{plain(problem['step'])} failed", *(plain(found["kind"]) for found in problem["diagnosis"])]
    outcome = [board["status"], f"{sum(board['seconds'].values()):.0f}"] if board else ["not_reached", ""]
    return f"| {' | '.join([title, *outcome, '; '.join(remarks)])} |"


def describe(trial: Trial, name: str, first: Board) -> list[str]:
    target = first["target"] if first["target"] in TARGETS else "a target of its own"
    lines = [f"## {plain(first['model'])}, {target}{' (emulated)' if first['emulated'] else ''}", ""]
    lines += ["| step | status | seconds | checks and known failures |", "|---|---|---|---|"]
    lines += [row(title, report, name) for title, report in trial.steps.items()]
    last = [first, *(report["boards"][name] for report in trial.steps.values() if name in report["boards"])][-1]
    vitals = ", ".join(f"{key} {plain(value)}" for key, value in last["vitals"].items() if value is not None)
    return [*lines, "", f"At the end: {vitals or 'no vitals'}.", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="for the builds and the report")
    parser.add_argument("--without-armnn", action="store_true")
    arguments, options = parser.parse_known_args()
    trial = Trial(arguments.folder.resolve(), options)
    stacks = ["hello"] if arguments.without_armnn else ["hello", "armnn_classic"]
    (trial.folder / "hardware.md").unlink(missing_ok=True)
    print("Asking the boards what they run.", flush=True)
    every = trial.run("status", {"stacks": stacks}, is_quiet=True)["boards"]
    left_out = {name: why for name, board in every.items() if (why := why_left_out(board))}
    for name, why in left_out.items():
        print(f"{name} is left out, since {why}.", "" if every[name]["stacks"] else every[name]["reason"])
    boards = {name: board for name, board in every.items() if name not in left_out}
    if not boards:
        raise SystemExit("There is no board to try.")
    trial.options += ["--limit", ",".join(boards)]
    try:
        for stack in stacks:
            trial.play(f"the stack {stack}", "site", stacks=[stack])
        try_apps(trial)
    finally:
        trial.play("removing the apps", "remove", remove=[CPP, PYTHON], remove_data=True)
        trial.play("removing the stacks", "remove", remove=stacks)

    commit = subprocess.getoutput(f"git -C '{ROOT}' describe --always --dirty 2>/dev/null") or "an unknown commit"
    lines = [f"# crossfleet at {commit}", ""]
    lines += [line for name, first in boards.items() for line in describe(trial, name, first)]
    lines += [f"A board was left out, since {why}.\n" for why in left_out.values()]
    (trial.folder / "hardware.md").write_text("\n".join(lines))
    print("", *lines, f"This is also in {trial.folder / 'hardware.md'}", sep="\n")
    statuses = {report["boards"].get(name, {}).get("status") for report in trial.steps.values() for name in boards}
    raise SystemExit(statuses != {"passed"} or not all(board["stacks"] for board in every.values()))


if __name__ == "__main__":
    main()
