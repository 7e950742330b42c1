"""All the reasons for which a deploy would refuse a board, from its probe."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ..building import armv6
from ..building.catalog import Catalog
from ..fleet.admission import admit
from ..fleet.errors import Failure
from ..fleet.profile import Profile
from ..fleet.services import title
from ..output.folder import OutputFolder
from ..schema.variables import BuildVariables
from .findings import Finding


def examine(
    profile: Profile, variables: BuildVariables, catalog: Catalog, output_dir: Path, *, is_started: bool
) -> list[Finding]:
    faults = [profile.apps_fault, *profile.lacks_access]
    faults += [why_unbuildable(profile, stack, variables, catalog) for stack in profile.stacks]
    if not is_started:
        found = [Finding("It is not running. `site` starts an emulated board.", is_fault=False)]
    elif isinstance(profile.found, Failure):
        found = [Finding.of(profile.found.reason, profile.found.log)]
    elif fault := _fault(profile.probe):
        found = [Finding(fault)]
    else:
        found = []
        faults += _faults_in_probe(profile, output_dir)
    return found + [Finding(fault) for fault in dict.fromkeys(faults) if fault]


def why_unbuildable(profile: Profile, stack: str, variables: BuildVariables, catalog: Catalog) -> str:
    """Why the board's CPU is too little for a stack, if it is."""
    target = catalog.targets.get(profile.target)
    if not target:
        return ""
    return _fault(lambda: armv6.check_wanted(stack, variables.apps.get(stack), target, catalog))


def _faults_in_probe(profile: Profile, output_dir: Path) -> list[str]:
    states = profile.probe().stacks
    services = {title(stack, name): each for stack, state in states.items() for name, each in state.services.items()}
    return [
        _fault(profile.require_lasting_home),
        _fault(lambda: _admit_what_is_built(profile, output_dir)),
        *(f"{subject} is dead. Run `status`." for subject, it in services.items() if it.condition == "dead"),
    ]


def _admit_what_is_built(profile: Profile, output_dir: Path) -> None:
    """What a release needs of a board is known only once it is built."""
    built = [stack for stack in profile.stacks if OutputFolder(output_dir).manifest(stack, profile.target).exists()]
    admit(profile.probe(), [profile.wanted(output_dir, stack) for stack in built])


def _fault(check: Callable[[], object]) -> str:
    try:
        check()
    except CrossfleetError as error:
        return str(error)
    return ""
