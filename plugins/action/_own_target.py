"""Set up a user's own target on the builder, sending its archives only if the builder lacks them."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils import inventory
from ..plugin_utils.build import targets
from ..plugin_utils.build.action import BuildAction


class ActionModule(BuildAction):
    ARGUMENTS: ClassVar = {
        "target": {"type": "dict", "required": True},
        "cache_dir": {"required": True},
        "debian_mirror": {"default": ""},
    }

    def work(self, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        inventory.check_cache_dir(args["cache_dir"])
        args["target"] = targets.pinned(args["target"])
        state = self.module("_kit", **args)
        if "send" in state:
            sent = {kind: self.send(Path(args["target"][kind]["archive"]), kind) for kind in state["send"]}
            state = self.module("_kit", **args, sent=sent)
        return {"changed": state["changed"]}
