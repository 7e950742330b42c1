#!/usr/bin/python
"""Lay out a distribution from store entries and pack it."""

from __future__ import annotations

DOCUMENTATION = """
module: _pack
short_description: Lay out a distribution from store entries and pack it
description: [Private to the collection. It may change in any release.]
author: The crossfleet developers
attributes:
  check_mode: {description: Can run in check mode., support: none}
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.build.assembly import assemble
from ..module_utils.build.store import Store
from ..module_utils.running import run_module

ARGUMENTS = {
    "layout": {"type": "dict", "required": True},
    "cache_dir": {"type": "path", "required": True},
    "archive": {"type": "path", "required": True},
}


def work(module: AnsibleModule) -> dict[str, Any]:
    assemble(Store(Path(module.params["cache_dir"])), module.params["layout"], Path(module.params["archive"]))
    return {"changed": True}


if __name__ == "__main__":
    run_module(AnsibleModule(ARGUMENTS, supports_check_mode=False), work)
