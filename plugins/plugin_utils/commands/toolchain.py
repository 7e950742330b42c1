"""The steps of the role `toolchain`: find the packages that a builder lacks, and set up one target there."""

from __future__ import annotations

from typing import Annotated

from ...module_utils.builder.requests import Describe
from ..building import built_in, targets, users
from ..schema.base import Field, Model
from ..schema.targets import OwnTargets
from ..schema.values import AS_MAPPING, Name, Names, Text
from .build_steps import builder
from .task import Task, TaskResult


class PackageArguments(Model):
    packages: list[str]
    target: Names
    targets: Annotated[OwnTargets, AS_MAPPING] = Field({})


class ToolchainArguments(Model):
    target: Name
    targets: Annotated[OwnTargets, AS_MAPPING]
    cache_dir: Text
    debian_mirror: Text = ""


def find_missing(task: Task, args: PackageArguments) -> TaskResult:
    """Name those of some Debian packages, and of some targets' cross compilers, that the builder lacks."""
    known = targets.with_own(built_in.presets(), args.targets)
    users.require("crossfleet_target", "target", args.target, known)
    compilers = builder.compilers([known[name] for name in args.target])
    return {"missing": task.connection.ask(Describe(packages=args.packages + compilers)).missing}


def set_up(task: Task, args: ToolchainArguments) -> TaskResult:
    target = targets.with_own(built_in.presets(), args.targets)[args.target]
    return {"changed": builder.set_up(task, target, args.cache_dir, args.debian_mirror)}
