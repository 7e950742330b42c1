"""The record of a target, preset or the user's own."""

from __future__ import annotations

DOCUMENTATION = """
name: _target
short_description: The record of a target, preset or the user's own
description: [Private to the collection. It may change in any release.]
author: The crossfleet developers
"""

from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.build import catalog, targets
from ..plugin_utils.names import unknown


def target(name: str, own: Mapping[str, Any]) -> dict[str, Any]:
    try:
        known = targets.parse(own, catalog.presets())
    except CrossfleetError as error:
        raise AnsibleFilterError(str(error)) from None
    if name not in known:
        raise AnsibleFilterError(unknown("target", name, known))
    return known[name]


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"_target": target}
