#!/usr/bin/python
"""Start a library's build, or tell how far it is."""

from __future__ import annotations

DOCUMENTATION = """
module: _library_job
short_description: Start a library's build, or tell how far it is
description: [Private to the collection. It may change in any release.]
author: The crossfleet developers
attributes:
  check_mode: {description: Can run in check mode., support: none}
"""

import shutil
import uuid
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.build import farm, library, logs
from ..module_utils.build.jobs import Job
from ..module_utils.running import run_module

ARGUMENTS = {
    "library": {"type": "dict", "required": True},
    "downloads": {"type": "list", "elements": "path", "required": True},
    "cache_dir": {"type": "path", "required": True},
    "jobs": {"type": "int", "required": True},
    "workers": {"type": "list", "elements": "dict", "required": True},
    "bundle": {"type": "path"},
    "wait": {"type": "int", "required": True},
}


def work(module: AnsibleModule) -> dict[str, Any]:
    params, planned = module.params, module.params["library"]
    cache = Path(params["cache_dir"])
    job = Job(cache / "logs" / planned["entry"])
    if params["bundle"]:
        # Ansible removes its own copy when the task ends, and the job may outlive that.
        bundle = job.folder / f"bundle-{uuid.uuid4().hex}"
        job.folder.mkdir(parents=True, exist_ok=True)
        shutil.move(params["bundle"], bundle)
        compilers = farm.Compilers(params["jobs"], params["workers"])
        downloads = [Path(path) for path in params["downloads"]]
        if not job.start(lambda: library.build(planned, cache, compilers, bundle, downloads, job.log)):
            bundle.unlink()
    result = job.wait(params["wait"])
    if result is None:
        return {"progress": logs.progress(job.log)}
    return {**result, "log": str(job.log), "excerpt": logs.first_error(job.log) if result["error"] else ""}


if __name__ == "__main__":
    run_module(AnsibleModule(ARGUMENTS, supports_check_mode=False), work)
