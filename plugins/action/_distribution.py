"""Have the builder pack a distribution, fetch it, and write its manifest and bill of materials."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..module_utils.files import locked, replacing
from ..plugin_utils.build import bill, distribution, plan
from ..plugin_utils.build.action import BuildAction


class ActionModule(BuildAction):
    ARGUMENTS: ClassVar = {
        "plan": {"type": "dict", "required": True},
        "texts": {"type": "dict", "required": True},
        "cache_dir": {"required": True},
        "output_dir": {"type": "path", "required": True},
    }

    def work(self, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        planned = args["plan"]
        manifest_path, archive_path, bill_path = distribution.paths(Path(args["output_dir"]), planned)
        packed = self.builder_scratch("archive")
        self.module("_pack", layout=plan.layout(planned, args["texts"]), cache_dir=args["cache_dir"], archive=packed)
        with locked(manifest_path.with_name(".lock")):
            with replacing(archive_path) as archive, replacing(bill_path) as bill_file:
                self.receive(packed, archive)
                manifest = distribution.describe(archive, archive_path.name, planned)
                bill_file.write_text(bill.render(planned, manifest), encoding="utf-8")
            manifest.write(manifest_path)
        self.show(f"  {archive_path}: release {manifest.release}, {manifest.archive.size / 1e6:.1f} MB")
        return {"changed": True, "archive": str(archive_path), "release": manifest.release}
