"""A run that is refused at its start must not leave an earlier run's pass as its report."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from .. import inventory
from ..output import saved
from ..report import files
from ..report.model import make_report
from ..schema.base import Model
from .base import Arguments
from .building import BuildAction

Hosts = dict[str, dict[str, object]]

_OUTPUT_DIR = "crossfleet_output_dir"


class StartArguments(Model):
    boards: list[str]
    playbook: str = ""  # if it is one that makes a report


class StartAction(BuildAction[Arguments]):
    _requires_connection = False

    def inventory_variables(self, boards: list[str]) -> tuple[Hosts, Hosts]:
        """The crossfleet variables of the boards, and those of the builders and the controller."""
        others = [*self.group("builders"), "localhost"]
        return {name: self._ours(name) for name in boards}, {name: self._ours(name) for name in others}

    def _ours(self, host: str) -> dict[str, object]:
        return self.host_variables(host, [name for name in self.task_vars["hostvars"][host] if inventory.is_ours(name)])

    @contextlib.contextmanager
    def refusing(self, step: str, args: StartArguments) -> Iterator[None]:
        try:
            yield
        except CrossfleetError as error:
            if args.playbook and not self.check_mode:
                self._replace_report(step, self.hidden(str(error)), args)
            raise

    def _replace_report(self, step: str, message: str, args: StartArguments) -> None:
        try:
            typed = self.host_variables(next(iter(args.boards), "localhost"), [_OUTPUT_DIR])
            output_dir = Path(str(typed.get(_OUTPUT_DIR, "out"))).expanduser().resolve()
            if (output_dir / "report.json").exists():
                saved.start_run(output_dir, args.boards, args.playbook)
                saved.save_problem(output_dir, step, message)
                files.write_reports(make_report([saved.finish_run(output_dir)]), output_dir)
        except (CrossfleetError, OSError) as error:
            self.warn(f"The reports in the output folder may be of an earlier run: {error}")
