"""The frame of every builder module."""

from __future__ import annotations

from typing import Any, Callable

from ansible.module_utils.basic import AnsibleModule

from .errors import CrossfleetError


def run_module(module: AnsibleModule, work: Callable[[AnsibleModule], dict[str, Any]]) -> None:
    try:
        result = work(module)
    except (CrossfleetError, OSError) as error:
        module.fail_json(msg=str(error))
    module.exit_json(**result)
