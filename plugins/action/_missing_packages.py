"""Tell which of some Debian packages, and of some targets' cross compilers, a builder lacks."""

from __future__ import annotations

from typing import Annotated

from ..module_utils.builder.requests import Describe
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building import built_in, targets, users
from ..plugin_utils.schema.base import Field, Model
from ..plugin_utils.schema.targets import OwnTargets
from ..plugin_utils.schema.values import AS_MAPPING, Names


class Arguments(Model):
    packages: list[str]
    target: Names
    targets: Annotated[OwnTargets, AS_MAPPING] = Field({})


class ActionModule(BuildAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        known = targets.with_own(built_in.presets(), args.targets)
        users.require("crossfleet_target", "target", args.target, known)
        compilers = [f"g++-{known[name].triplet}" for name in args.target if not known[name].toolchain]
        return {"missing": self.ask(Describe(packages=args.packages + compilers)).missing}
