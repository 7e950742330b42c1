"""Start a run's results, or make the reports from them. Private to the report role."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.output import saved
from ..plugin_utils.output.console import SUMMED_UP
from ..plugin_utils.output.history import read_history
from ..plugin_utils.report import files, html, text, versions
from ..plugin_utils.report.model import Report, make_report, runs_to_merge
from ..plugin_utils.report.table import failures, table
from ..plugin_utils.schema.base import Field, Model
from ..plugin_utils.schema.values import CommaList, Text

html.compile_templates()  # once, before Ansible forks


class Arguments(Model):
    state: Literal["started", "finished", "merged"]
    output_dir: Path
    playbook: Text = ""
    boards: CommaList = Field([])
    merge_from: CommaList = Field([])


class ActionModule(FleetAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        if self.check_mode and args.state != "merged":
            return {"unpassed": [], "failure": ""}
        try:
            return self._work(args)
        except OSError as error:
            raise CrossfleetError(
                f"Cannot keep results in {args.output_dir}: {error}. Set crossfleet_output_dir to a folder with room."
            ) from None

    def _work(self, args: Arguments) -> TaskResult:
        if args.state == "started":
            run = saved.start_run(args.output_dir, args.boards, args.playbook)
            files.write_reports(make_report([run]), args.output_dir)
            return {}
        if args.state == "finished":
            run = saved.finish_run(args.output_dir)
            outcome = self._publish(make_report([run]), run.boards, args.output_dir)
            if run.action == "rollback":
                for sentence in versions.mixed(read_history(args.output_dir, name) for name in self.group("boards")):
                    self.warn(f"{sentence} To go to one version, give rollback crossfleet_release.")
            return outcome
        report = make_report(runs_to_merge(args.output_dir, args.merge_from), args.boards, args.output_dir)
        return self._publish(report, [], args.output_dir)

    def _publish(self, report: Report, boards: list[str], output_dir: Path) -> TaskResult:
        logs = {} if self.check_mode else files.write_failure_logs(report, output_dir)
        self.show(f"\n{table(report)}\n\n")
        self.show(text.headline(report), color="green" if report["passed"] else "red")
        if not self.check_mode:
            files.write_reports(report, output_dir)
            self.show(f"Reports in {output_dir}: {', '.join(files.NAMES)}")
        if explanation := failures(report, logs):
            self.show(f"\n{explanation}")
        unpassed = [name for name in boards if report["boards"][text.printable(name)]["status"] != "passed"]
        failure = "" if report["passed"] or unpassed else text.headline(report)
        return {"unpassed": unpassed, "failure": failure, SUMMED_UP: True}
