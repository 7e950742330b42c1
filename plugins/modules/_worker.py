#!/usr/bin/python
"""Start or stop a compile farm's worker."""

from __future__ import annotations

DOCUMENTATION = """
module: _worker
short_description: Start or stop a compile farm's worker
description: [Private to the collection. It may change in any release.]
author: The crossfleet developers
attributes:
  check_mode: {description: Can run in check mode., support: none}
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.build import farm, survey
from ..module_utils.errors import CrossfleetError
from ..module_utils.running import run_module

ARGUMENTS = {
    "name": {},
    "address": {},
    "port": {"type": "int", "default": 0},
    "builder": {"type": "dict"},
    "targets": {"type": "dict"},
    "stop": {"type": "dict"},
}


def work(module: AnsibleModule) -> dict[str, Any]:
    params = module.params
    if params["stop"]:
        return {"changed": True, "summary": farm.stop(params["stop"])}
    installed = survey.packages()
    own = {name: survey.toolchain(target, installed, Path()) for name, target in params["targets"].items()}
    try:
        farm.check_compilers(own, params["builder"]["toolchains"])
        client = params["builder"]["addresses"][params["address"]]
        worker = farm.start(params["address"], params["port"], client, params["targets"], survey.local_jobs())
    except (CrossfleetError, OSError) as error:
        module.warn(f"The worker {params['name']} is left out of the farm: {error}")
        return {}
    return {"changed": True, "worker": {"name": params["name"], **worker}}


if __name__ == "__main__":
    run_module(AnsibleModule(ARGUMENTS, supports_check_mode=False), work)
