"""A distribution's bill of materials, in CycloneDX."""

from __future__ import annotations

import uuid
from datetime import UTC, datetime

from cyclonedx.model import HashAlgorithm, HashType, Property
from cyclonedx.model.bom import Bom, BomMetaData
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.model.license import LicenseExpression
from cyclonedx.output.json import JsonV1Dot6
from packageurl import PackageURL

from ...module_utils.archives import EPOCH
from ...module_utils.origins.debian_libraries import LockedPackage, LockedPackages
from ..manifest import Manifest
from ..planning.libraries import PlannedLibrary
from ..planning.plan import Distribution

_DEBIAN_NUMBERS = {"buster": "10", "bullseye": "11", "bookworm": "12", "trixie": "13", "forky": "14"}
_GCC_RUNTIME = "GPL-3.0-or-later WITH GCC-exception-3.1"
_RUNTIME_LICENSES = {"libc6": "LGPL-2.1-or-later", "libstdc++6": _GCC_RUNTIME, "libgcc-s1": _GCC_RUNTIME}


def render(planned: Distribution, manifest: Manifest) -> str:
    """The same distribution gives the same text: the time is fixed and the serial number is the archive's hash."""
    whole = Component(
        name=planned.name,
        bom_ref=planned.name,
        version=manifest.release,
        type=ComponentType.APPLICATION,
        hashes=[HashType(alg=HashAlgorithm.SHA_256, content=manifest.archive.sha256)],
    )
    shipped = {each.name: each for each in planned.libraries if each.license and not each.library.for_host}
    parts = {name: _library(library) for name, library in shipped.items()}
    for package, version in planned.runtime.items():
        parts[package] = _component(package, version, _RUNTIME_LICENSES[package])
    contents = {name: _packages(library) for name, library in shipped.items()}
    bom = Bom(
        components=[*parts.values(), *(package for packages in contents.values() for package in packages)],
        serial_number=uuid.UUID(manifest.archive.sha256[:32], version=4),
        metadata=BomMetaData(component=whole, timestamp=datetime.fromtimestamp(EPOCH, UTC)),
    )
    bom.register_dependency(whole, parts.values())
    for name, library in shipped.items():
        needs = [parts[needed] for needed in library.library.needs if needed in parts]
        bom.register_dependency(parts[name], needs + contents[name])
    return JsonV1Dot6(bom).output_as_string(indent=1) + "\n"


def _component(name: str, version: str, license_: str) -> Component:
    purl = PackageURL("generic", name=name, version=version)
    return Component(name=name, bom_ref=name, version=version, purl=purl, licenses=[LicenseExpression(license_)])


def _library(planned: PlannedLibrary) -> Component:
    component = _component(planned.public_name, planned.library.version, planned.license)
    for origin in (each for each in planned.library.origins if not isinstance(each, LockedPackages)):
        pinned = f"{origin.describe()} {' '.join(origin.pins())}"
        component.properties.add(Property(name="crossfleet:origin", value=pinned))
    for patch in planned.bundle.patches:
        component.properties.add(Property(name="crossfleet:patch", value=patch.name))
    return component


def _packages(planned: PlannedLibrary) -> list[Component]:
    locked = [origin for origin in planned.library.origins if isinstance(origin, LockedPackages)]
    return [_package(package, origin.suite) for origin in locked for package in origin.locked_packages]


def _package(package: LockedPackage, suite: str) -> Component:
    """Debian's advisories go by release and source package, which scanners read from `distro` and `upstream`."""
    qualifiers = {
        "arch": package.architecture,
        "distro": f"debian-{_DEBIAN_NUMBERS.get(suite, suite)}",
        "upstream": package.source if package.source != package.name else "",
        "repository_url": package.repository,
    }
    purl = PackageURL("deb", "debian", package.name, package.version, qualifiers)
    hashes = [HashType(alg=HashAlgorithm.SHA_256, content=package.sha256)]
    return Component(name=package.name, bom_ref=str(purl), version=package.version, purl=purl, hashes=hashes)
