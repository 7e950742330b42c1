#!/usr/bin/python
"""List and prune the store."""

from __future__ import annotations

DOCUMENTATION = """
module: _store
short_description: List and prune the store
description: [Private to the collection. It may change in any release.]
author: The crossfleet developers
attributes:
  check_mode: {description: Can run in check mode., support: full}
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.build import housekeeping
from ..module_utils.running import run_module

ARGUMENTS = {
    "cache_dir": {"type": "path", "required": True},
    "max_days": {"default": ""},
    "max_size": {"default": ""},
}


def work(module: AnsibleModule) -> dict[str, Any]:
    cache = Path(module.params["cache_dir"])
    entries = housekeeping.entries(cache)
    doomed = housekeeping.past_limits(entries, module.params["max_days"], module.params["max_size"])
    if doomed and not module.check_mode:
        housekeeping.prune(cache, doomed)
    return {"changed": bool(doomed), "table": housekeeping.table(cache, entries, doomed, module.check_mode)}


if __name__ == "__main__":
    run_module(AnsibleModule(ARGUMENTS, supports_check_mode=True), work)
