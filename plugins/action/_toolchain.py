"""Write a target's toolchain files on the builder, and install and try a user's own toolchain and sysroot."""

from __future__ import annotations

import dataclasses
from typing import Annotated

from ..module_utils.builder.requests import Describe, SetUpTarget
from ..module_utils.toolchain.target import Archive
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building import built_in, targets, texts
from ..plugin_utils.schema.base import Model, parse
from ..plugin_utils.schema.targets import OwnTargets
from ..plugin_utils.schema.values import AS_MAPPING, Name, Text
from ..plugin_utils.schema.variables import CacheDir


class Arguments(Model):
    target: Name
    targets: Annotated[OwnTargets, AS_MAPPING]
    cache_dir: Text
    debian_mirror: Text = ""


class ActionModule(BuildAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        target = targets.pinned(targets.with_own(built_in.presets(), args.targets)[args.target])
        builder = self.ask(Describe(args.cache_dir))
        if target.is_own:
            parse(CacheDir, str(builder.cache), "crossfleet_cache_dir")
        plan = texts.setup_plan(target, builder, args.debian_mirror)
        outcome = self.ask(SetUpTarget(plan))
        if outcome.send:
            archives = {kind: part.archive for kind, part in target.parts.items() if isinstance(part, Archive)}
            sent = {kind: self.send(archives[kind], kind) for kind in outcome.send}
            outcome = self.ask(SetUpTarget(dataclasses.replace(plan, sent=sent)))
        return {"changed": outcome.changed}
