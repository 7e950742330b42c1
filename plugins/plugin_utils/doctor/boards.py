"""All the reasons for which a deploy would refuse a board, from its probe."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ..building import armv6
from ..building.catalog import Catalog
from ..fleet.admission import admit
from ..fleet.errors import BoardError, Failure
from ..fleet.profile import PROFILE, Profile
from ..manifest import manifest_path
from ..output.record import Record, Topic
from ..schema.variables import BuildVariables
from .findings import Finding

UNPROBED = Topic("unprobed", str)
# The lab writes the settings for ssh only as it starts its first board.
_NOT_STARTED = re.compile("Connection refused|Can't open user config file")


def examine(
    record: Record, name: str, variables: BuildVariables, catalog: Catalog, output_dir: Path, told: list[str]
) -> list[Finding]:
    """`told` has the inventory's faults, which are not told again."""
    profile = record.find(PROFILE, name)
    if not profile:
        reason = record.get(UNPROBED, name)
        is_told = any(reason.partition("\n")[0] in fault for fault in told)
        return [
            Finding("It was not asked, since its variables are wrong.", is_fault=False) if is_told else Finding(reason)
        ]
    faults = [profile.apps_fault, *profile.lacks_access]
    if isinstance(profile.found, Failure):
        error = profile.found.error()
        if profile.emulated and _NOT_STARTED.search(f"{error} {error.log}"):
            return [Finding("It is not running. `site` starts an emulated board.", is_fault=False)]
        return [Finding.of(str(error), error.log), *map(Finding, filter(None, faults))]

    if fault := _fault(profile.probe):
        return [Finding(fault)]
    faults.append(_fault(profile.require_lasting_home))
    for stack in profile.stacks if profile.target in catalog.targets else []:
        app, target = variables.apps.get(stack), catalog.targets[profile.target]
        faults.append(_fault(functools.partial(armv6.check_wanted, stack, app, target, catalog)))
    faults.append(_fault(lambda: _admit_what_is_built(profile, output_dir)))
    services = {stack: state.service for stack, state in profile.probe().stacks.items() if state.service}
    faults += [
        f"The service of {stack} is dead. Run `status`." for stack, it in services.items() if it.condition == "dead"
    ]
    return [Finding(fault) for fault in dict.fromkeys(faults) if fault]


def _admit_what_is_built(profile: Profile, output_dir: Path) -> None:
    """What a release needs of a board is known only once it is built."""
    built = [stack for stack in profile.stacks if manifest_path(output_dir, stack, profile.target).exists()]
    admit(profile.probe(), [profile.wanted(output_dir, stack) for stack in built])


def _fault(check: Callable[[], object]) -> str:
    try:
        check()
    except (BoardError, CrossfleetError) as error:
        return str(error)
    return ""
