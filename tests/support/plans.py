"""Plans made from variables as a user types them, for a builder that is only described."""

import dataclasses
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils.builder.facts import Builder
from ansible_collections.crossfleet.arm.plugins.module_utils.toolchain.target import ToolchainFacts
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in, inputs, plan
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.progress import Goal, Want
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import BuildVariables

CATALOG = built_in.catalog()
TOOLCHAIN = ToolchainFacts(["g++ 12"], ["g++ 12"], {"libc6": "2.36-8cross1"})


def variables(**given):
    return BuildVariables.read({f"crossfleet_{name}": value for name, value in given.items()})


def planned(stack, target="armhf", toolchain=None, cache="/cache", output_dir=None, **given):
    """`toolchain` has what differs from TOOLCHAIN. The default `output_dir` is below the working one."""
    read = variables(**given)
    wants = [Want(stack, target)]
    known = inputs.catalog(Goal.DISTRIBUTIONS, wants, read, output_dir or Path("out").absolute())
    builder = Builder("amd64", Path(cache), 2, [], {target: dataclasses.replace(TOOLCHAIN, **(toolchain or {}))})
    gathered = inputs.gather(Goal.DISTRIBUTIONS, wants, read, known, builder)
    return plan.distribution(gathered, known.stacks[stack], known.targets[target])


def by_name(distribution):
    return {each.name: each for each in distribution.libraries}
