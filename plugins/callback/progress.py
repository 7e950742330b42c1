# Copyright: The crossfleet developers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The stdout callback crossfleet.arm.progress."""

from __future__ import annotations

DOCUMENTATION = r"""
name: progress
type: stdout
short_description: Show how far each library and board is, and each failure once
version_added: 1.1.0
author: The crossfleet developers (!UNKNOWN)
description:
  - On a terminal, it shows a live line with a progress bar for each library and each board.
  - In a pipe or in CI, it prints one plain line for each step.
  - It shows each failure once, at the end of the run, with the cause and the remedy.
  - It shows the tasks of your own playbooks as the default callback does. With C(-v) it shows every task that way.
requirements:
  - Set C(stdout_callback = crossfleet.arm.progress) in C(ansible.cfg).
  - The progress bars need the Python package C(rich).
extends_documentation_fragment:
  - ansible.builtin.default_callback
  - ansible.builtin.result_format_callback
"""

import contextlib
import functools
import importlib.util
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ansible.plugins.callback.default import CallbackModule as DefaultCallback
from ansible.utils import color

from ..plugin_utils.console.failures import TaskFailures
from ..plugin_utils.output import console

if TYPE_CHECKING:
    from ..plugin_utils.console.bars import Bars

_COLLECTION = Path(__file__).resolve().parents[2]
_NEVER_NEWS = ("add_host", "group_by", "set_fact")


@functools.cache
def _is_our_file(name: str) -> bool:
    path = Path(name).resolve()
    return path.is_relative_to(_COLLECTION / "playbooks") or path.is_relative_to(_COLLECTION / "roles")


def _message(result: Any) -> str:
    """A loop's own message says only that an item failed."""
    values = result.result
    failed = [each for each in values.get("results", []) if isinstance(each, dict) and each.get("failed")]
    own = failed[0] if failed else values
    said = [own.get(key) for key in ("msg", "censored", "stderr")]
    return "\n".join(str(each) for each in said if each) or f"The task '{result.task.name}' failed. Run again with -v."


class CallbackModule(DefaultCallback):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "crossfleet.arm.progress"

    def __init__(self) -> None:
        super().__init__()
        self._failures = TaskFailures()
        self._bars: Bars | None = None
        self._lock = threading.RLock()  # Ansible shows a worker's text from a thread of its own
        self._has_spoken = False  # in this task
        self._has_summed_up = False
        self._has_other_tasks = False

    def v2_playbook_on_start(self, playbook: Any) -> None:
        if self._display.verbosity:
            super().v2_playbook_on_start(playbook)
            return
        is_a_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb" and not os.environ.get("CI")
        if is_a_terminal and importlib.util.find_spec("rich"):
            from ..plugin_utils.console.bars import Bars

            self._bars, console.is_live = Bars(color.ANSIBLE_COLOR), True
        if not isinstance(self._display.display, functools.partial):
            # No callback hears of what a task shows while it runs. So this one stands before Ansible's display.
            self._display.display = functools.partial(self._show, self._display.display, os.getpid())

    def _show(self, display: Callable[..., None], owner: int, msg: str, *arguments: Any, **options: Any) -> None:
        if os.getpid() != owner:  # a worker, whose display only passes the text to us
            display(msg, *arguments, **options)
            return
        with self._lock:
            self._has_spoken = True
            if isinstance(msg, console.ProgressLine) and msg.is_trouble and msg.share < 1:
                self._failures.add(msg.subject, msg.state, is_noted=True)
            elif isinstance(msg, console.ProgressLine) and self._bars:
                self._bars.update(msg)
                display(msg, log_only=True)
            else:
                with self._bars.out_of_the_way() if self._bars else contextlib.nullcontext():
                    display(msg, *arguments, **options)
                    sys.stdout.flush()

    def _is_quiet(self, task_or_play: Any) -> bool:
        return not self._display.verbosity and _is_our_file(task_or_play.get_path().rpartition(":")[0])

    def _begin(self, task: str) -> None:
        with self._lock:
            self._has_spoken = False
            if self._bars:
                self._bars.begin(task)

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._play = play
        if not self._is_quiet(play):
            super().v2_playbook_on_play_start(play)

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        if self._is_quiet(task):
            self._begin("Check the variables" if task.action.endswith("validate_argument_spec") else task.name)
            return
        self._begin("")
        self._has_other_tasks = True
        super().v2_playbook_on_task_start(task, is_conditional)

    def v2_playbook_on_handler_task_start(self, task: Any) -> None:
        self._begin("")
        super().v2_playbook_on_handler_task_start(task)

    def v2_runner_on_ok(self, result: Any) -> None:
        if not self._is_quiet(result.task):
            super().v2_runner_on_ok(result)
            return
        values, action = result.result, result.task.action.rpartition(".")[2]
        self._handle_warnings(values)
        self._follow_the_results(result)
        if action == "debug":
            self._display.display(str(values.get("msg", "")))
        elif values.get("changed") and not self._has_spoken and action not in _NEVER_NEWS:
            place = "" if result.host.name == "localhost" else f"{result.host.name}: "
            self._display.display(f"{place}{result.task.name}: {'to do' if result.task.check_mode else 'done'}")
            self._has_spoken = False

    def _follow_the_results(self, result: Any) -> None:
        if result.result.get(console.NOTED):
            self._failures.note_last_of(result.host.name)
        if result.result.get(console.SUMMED_UP):
            self._failures.drop_noted()
            self._has_summed_up = True

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        if not self._is_quiet(result.task):
            super().v2_runner_on_failed(result, ignore_errors)
            return
        self._handle_warnings(result.result)
        is_the_verdict = self._has_summed_up and result.task.action == "ansible.builtin.fail"
        if not (ignore_errors or is_the_verdict or result.result.get(console.SUMMED_UP)):
            self._failures.add(result.host.name, _message(result))
        self._follow_the_results(result)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        if self._is_quiet(result.task):
            self._failures.add(result.host.name, _message(result))
        else:
            super().v2_runner_on_unreachable(result)

    def v2_on_file_diff(self, result: Any) -> None:
        if not self._is_quiet(result.task):
            super().v2_on_file_diff(result)
        elif result.result.get("changed") and (diff := self._get_diff(result.result["diff"])):
            self._display.display(diff)

    def v2_runner_on_skipped(self, result: Any) -> None:
        if not self._is_quiet(result.task):
            super().v2_runner_on_skipped(result)

    def v2_runner_item_on_ok(self, result: Any) -> None:
        if self._is_quiet(result.task):
            self._handle_warnings(result.result)
        else:
            super().v2_runner_item_on_ok(result)

    def v2_runner_item_on_failed(self, result: Any) -> None:
        if not self._is_quiet(result.task):
            super().v2_runner_item_on_failed(result)

    def v2_runner_item_on_skipped(self, result: Any) -> None:
        if not self._is_quiet(result.task):
            super().v2_runner_item_on_skipped(result)

    def v2_playbook_on_include(self, included_file: Any) -> None:
        if not self._is_quiet(included_file._task):
            super().v2_playbook_on_include(included_file)

    def v2_playbook_on_no_hosts_matched(self) -> None:
        if not self._is_quiet(self._play):
            super().v2_playbook_on_no_hosts_matched()

    def v2_playbook_on_no_hosts_remaining(self) -> None:
        if not self._is_quiet(self._play):
            super().v2_playbook_on_no_hosts_remaining()

    def v2_playbook_on_stats(self, stats: Any) -> None:
        has_an_ending = self._has_spoken or self._has_summed_up
        self._begin("")
        if has_recap := self._display.verbosity or self._has_other_tasks:
            super().v2_playbook_on_stats(stats)
        texts = self._failures.texts()
        for text in texts:
            self._display.display(f"\n{text}", color="red")
        if not (texts or has_an_ending or has_recap):
            self._display.display("Done." if stats.changed else "Done. Nothing has changed.", color="green")
        self._failures, self._has_summed_up = TaskFailures(), False
