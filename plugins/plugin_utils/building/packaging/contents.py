"""Which of the locked packages a distribution carries."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ....module_utils.builder.record import ProjectRecord
from ....module_utils.origins.debian_libraries import LockedPackage, LockedPackages
from ....module_utils.security_updates import DebianPackage
from .. import runtime
from ..plan import PlannedDistribution


@dataclass(frozen=True)
class ShippedPackage:
    package: LockedPackage
    suite: str


def shipped_packages(planned: PlannedDistribution, records: Mapping[str, ProjectRecord]) -> list[ShippedPackage]:
    """All of the runtime's packages, and each package of an app from which its build has taken something."""
    taken = {name for record in records.values() for name in record.packages}
    return [
        ShippedPackage(package, origin.suite)
        for each in planned.libraries
        for origin in each.library.origins
        if isinstance(origin, LockedPackages) and not each.library.for_host
        for package in origin.locked_packages
        if each.name == runtime.LIBRARY or package.name in taken
    ]


def of_debian(packages: list[ShippedPackage], architecture: str) -> list[DebianPackage]:
    """The packages for the manifest. Those of another repository are left out, since Debian does not fix them."""
    own = [each for each in packages if not each.package.repository]
    return [DebianPackage(each.package.name, each.package.version, each.suite, architecture) for each in own]
