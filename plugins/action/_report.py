"""The steps of the role `report`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import releases, report
from ..plugin_utils.report import html

html.compile_templates()  # once, before Ansible forks


class ActionModule(Action):
    COMMANDS = {
        "start": report.start,
        "note_failure": report.note_failure,
        "finish": report.finish,
        "merge": report.merge,
        "list_releases": releases.list_releases,
    }
