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
APART = {
    **{f"crossfleet_{name}": {} for name in ("apps", "models", "model_choices", "expected_failures")},
    **{f"crossfleet_{name}": "" for name in ("registry", "release", "before_activate", "after_activate")},
    **{"crossfleet_health_check": "", "crossfleet_pull": False, "crossfleet_run_checks": True},
    **{"crossfleet_canaries": 0, "crossfleet_max_failures": "100%", "crossfleet_rollback_on_halt": False},
}

Board = dict[str, Any]  # as report.json has it


@dataclass
class Trial:
    folder: Path
    options: list[str]  # for ansible-playbook
    steps: dict[str, dict[str, Board]] = field(default_factory=dict)

    def play(self, title: str, playbook: str, **variables: object) -> dict[str, Board]:
        print(f"\n== {title}", flush=True)
        own = {"output_dir": self.folder / "out", "lock_file": self.folder / "crossfleet.lock", **variables}
        every = APART | {f"crossfleet_{name}": value for name, value in own.items()}
        report = self.folder / "out/report.json"
        report.unlink(missing_ok=True)
        command = ["ansible-playbook", f"{ROOT}/playbooks/{playbook}.yml", *self.options]
        subprocess.run([*command, "-e", json.dumps(every, default=str)], check=False)
        self.steps[title] = json.loads(report.read_text())["boards"] if report.exists() else {}
        return self.steps[title]

    def ship(self, title: str, name: str, app: dict[str, object], playbook: str = "site") -> None:
        self.play(title, playbook, stacks=[name], apps={name: app})


def choose_boards(trial: Trial, stacks: list[str]) -> list[str]:
    """Those that answer, and on which nothing of crossfleet's is live."""
    trial.play("start", "lab_up")
    boards = trial.play("contact", "status", stacks=stacks)
    del trial.steps["start"]
    chosen = []
    for name, board in boards.items():
        if board["unlisted"] or any(stack["live"] for stack in board["stacks"].values()):
            print(f"{name} is left out, since it runs releases of crossfleet's. Use a spare card, or another login.")
        elif board["target"]:
            chosen.append(name)
    return chosen


def try_apps(trial: Trial) -> None:
    project = shutil.copytree(ROOT / "examples/starter/counter", trial.folder / CPP, dirs_exist_ok=True)
    counter: dict[str, object] = {"path": project, "checks": [{"run": "counter", "expect": "Hello"}]}
    trial.ship("a C++ app", CPP, counter)
    source = project / "counter.cpp"
    source.write_text(source.read_text().replace("lab!", "board!"))
    trial.ship("an update", CPP, counter)
    trial.ship("a rollback", CPP, counter, "rollback")
    trial.ship("a service", CPP, counter | {"service": {"program": "counter", "watch": 3}})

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
            yield " ".join([f"{plain(name)}: {plain(check['verdict'])}", *kinds, *failed])


def describe(trial: Trial, name: str) -> list[str]:
    first, *later = (boards.get(name) for boards in trial.steps.values())
    seen = [board for board in (first, *later) if board]
    emulated = " (emulated)" if seen[0]["emulated"] else ""
    lines = [f"## {plain(seen[0]['model'])}, {plain(seen[0]['target'])}{emulated}", ""]
    lines += ["| step | status | seconds | checks and known failures |", "|---|---|---|---|"]
    for title, board in zip(list(trial.steps)[1:], later, strict=True):
        cells = [board["status"], f"{sum(board['seconds'].values()):.0f}", "; ".join(details(board))] if board else []
        lines.append(f"| {' | '.join([title, *(cells or ['not_reached', '', ''])])} |")
    vitals = ", ".join(f"{key} {plain(value)}" for key, value in seen[-1]["vitals"].items() if value is not None)
    return [*lines, "", f"At the end: {vitals or 'no vitals'}.", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="for the builds and the report")
    parser.add_argument("--without-armnn", action="store_true")
    arguments, options = parser.parse_known_args()
    trial = Trial(arguments.folder.resolve(), options)
    stacks = ["hello"] if arguments.without_armnn else ["hello", "armnn_classic"]
    boards = choose_boards(trial, stacks)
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
    lines = [f"# crossfleet at {commit}", "", *(line for name in boards for line in describe(trial, name))]
    (trial.folder / "hardware.md").write_text("\n".join(lines))
    print("", *lines, f"This is also in {trial.folder / 'hardware.md'}", sep="\n")
    later = list(trial.steps.values())[1:]
    raise SystemExit(any(step.get(name, {}).get("status") != "passed" for step in later for name in boards))


if __name__ == "__main__":
    main()
