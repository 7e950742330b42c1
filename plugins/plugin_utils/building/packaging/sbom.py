"""A distribution's bill of materials, in CycloneDX. It lists what is shipped, by the names that scanners look up."""

from __future__ import annotations

import collections
import uuid
from collections.abc import Collection
from datetime import UTC, datetime

from cyclonedx.model import HashAlgorithm, HashType, Property
from cyclonedx.model.bom import Bom, BomMetaData
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.model.license import LicenseExpression
from cyclonedx.output.json import JsonV1Dot6
from packageurl import PackageURL

from ....module_utils.archives import EPOCH
from ....module_utils.builder.record import Dependency
from ....module_utils.origins.debian import DebianSource
from ....module_utils.origins.debian_libraries import LockedPackages
from ....module_utils.origins.upstream import Sdist, Wheel
from ...manifest import Manifest
from ..libraries import PlannedLibrary
from ..plan import PlannedDistribution
from .contents import ShippedPackage

_DEBIAN_NUMBERS = {"buster": "10", "bullseye": "11", "bookworm": "12", "trixie": "13", "forky": "14"}
_USUAL_SUITE = "bookworm"
_GCC_RUNTIME = "GPL-3.0-or-later WITH GCC-exception-3.1"
_RUNTIME = {  # each one's source package, product and licence
    "libc6": ("glibc", "gnu:glibc", "LGPL-2.1-or-later"),
    **dict.fromkeys(("libstdc++6", "libgcc-s1", "libatomic1"), ("gcc", "gnu:gcc", _GCC_RUNTIME)),
}


def render(
    planned: PlannedDistribution,
    manifest: Manifest,
    packages: list[ShippedPackage],
    dependencies: Collection[Dependency] = (),
) -> str:
    """The same distribution gives the same text: the time is fixed and the serial number is the archive's hash."""
    whole = Component(
        name=planned.name,
        bom_ref=planned.name,
        version=manifest.release,
        type=ComponentType.APPLICATION,
        hashes=[HashType(alg=HashAlgorithm.SHA_256, content=manifest.archive.sha256)],
    )
    suite = _most_common_suite(packages)
    system = Component(name="debian", bom_ref="debian", version=_number(suite), type=ComponentType.OPERATING_SYSTEM)
    libraries = {each.name: each for each in planned.libraries if _is_a_component(each)}
    parts = {name: _library(library, suite, planned.target.architecture) for name, library in libraries.items()}
    others = [_package(each) for each in packages]
    others += [_of_a_toolchain(name, version, suite) for name, version in planned.runtime.items()]
    others += [_dependency(each) for each in dict.fromkeys(dependencies)]
    every = [*parts.values(), *others]

    bom = Bom(
        components=[system, *every],
        serial_number=uuid.UUID(manifest.archive.sha256[:32], version=4),
        metadata=BomMetaData(component=whole, timestamp=datetime.fromtimestamp(EPOCH, UTC)),
    )
    # Trivy scans only the Debian packages that hang from a system.
    of_debian = [each for each in every if each.purl and each.purl.type == "deb"]
    bom.register_dependency(system, of_debian)
    bom.register_dependency(whole, [system, *every])
    for name, library in libraries.items():
        bom.register_dependency(parts[name], [parts[needed] for needed in library.library.needs if needed in parts])
    return JsonV1Dot6(bom).output_as_string(indent=1) + "\n"


def _is_a_component(planned: PlannedLibrary) -> bool:
    """An app is the whole, and packages count one by one."""
    holds_packages = any(isinstance(origin, LockedPackages) for origin in planned.library.origins)
    return bool(planned.license) and not (planned.library.for_host or planned.bundle.is_project or holds_packages)


def _most_common_suite(packages: list[ShippedPackage]) -> str:
    """Trivy takes one system for a whole file."""
    counts = collections.Counter(each.suite for each in packages)
    return max(sorted(counts), key=counts.__getitem__, default=_USUAL_SUITE)


def _number(suite: str) -> str:
    return _DEBIAN_NUMBERS.get(suite, suite)


def _library(planned: PlannedLibrary, suite: str, architecture: str) -> Component:
    library = planned.library
    name = _package_url(planned)
    if name.type == "deb":
        component = _of_debian(planned.public_name, library.version, name.name, library.version, suite, architecture)
    else:
        purl = PackageURL(name.type, name.namespace, name.name, library.version)
        component = Component(name=name.name, version=library.version, purl=purl)
    component.bom_ref.value = planned.name
    component.cpe = _cpe(planned.cpe or f"*:{planned.public_name}", library.version)
    component.licenses.add(LicenseExpression(planned.license))
    for origin in library.origins:
        component.properties.add(
            Property(name="crossfleet:origin", value=f"{origin.describe()} {' '.join(origin.pins())}")
        )
    for patch in planned.bundle.patches:
        component.properties.add(Property(name="crossfleet:patch", value=patch.name))
    return component


def _package_url(planned: PlannedLibrary) -> PackageURL:
    """A library's package URL, without a version.

    For C and C++ that no registry gave, scanners know only Conan's names.
    """
    origin = next(iter(planned.library.origins), None)
    if planned.purl:
        return PackageURL.from_string(planned.purl)
    if isinstance(origin, DebianSource):
        return PackageURL("deb", "debian", origin.debian_source)
    if isinstance(origin, Wheel):
        return PackageURL("pypi", name=origin.wheel.partition("==")[0])
    if isinstance(origin, Sdist):
        return PackageURL("pypi", name=origin.sdist.partition("==")[0])
    return PackageURL("conan", name=planned.public_name)


def _cpe(product: str, version: str) -> str:
    escaped = "".join(letter if letter.isalnum() or letter in "._-" else f"\\{letter}" for letter in version)
    return f"cpe:2.3:a:{product}:{escaped}:*:*:*:*:*:*:*"


def _package(shipped: ShippedPackage) -> Component:
    package = shipped.package
    versions = (package.version, package.source, package.source_version or package.version)
    component = _of_debian(package.name, *versions, shipped.suite, package.architecture, package.repository)
    component.hashes.add(HashType(alg=HashAlgorithm.SHA_256, content=package.sha256))
    if package.name in _RUNTIME:
        component.licenses.add(LicenseExpression(_RUNTIME[package.name][2]))
    return component


def _dependency(dependency: Dependency) -> Component:
    namespace, _, name = dependency.name.rpartition("/")
    purl = PackageURL(dependency.ecosystem, namespace or None, name, dependency.version)
    hashes = [HashType(alg=HashAlgorithm.SHA_256, content=dependency.sha256)] if dependency.sha256 else []
    return Component(name=dependency.name, bom_ref=str(purl), version=dependency.version, purl=purl, hashes=hashes)


def _of_a_toolchain(name: str, version: str, suite: str) -> Component:
    """A library of a user's own toolchain, by Debian's name for it."""
    source, product, license_ = _RUNTIME[name]
    component = _of_debian(name, version, source, version, suite)
    component.cpe = _cpe(product, version)
    component.licenses.add(LicenseExpression(license_))
    return component


def _of_debian(
    name: str, version: str, source: str, source_version: str, suite: str, architecture: str = "", repository: str = ""
) -> Component:
    """Debian's advisories go by release and source package. Grype reads those in the URL, and Trivy in properties."""
    upstream = source if source_version == version else f"{source}@{source_version}"
    qualifiers = {
        "arch": architecture,
        "distro": f"debian-{_number(suite)}",
        "upstream": upstream if upstream != name else "",
        "repository_url": repository,
    }
    purl = PackageURL("deb", "debian", name, version, qualifiers)
    for_trivy = {"SrcName": source, "SrcVersion": source_version}
    properties = [Property(name=f"aquasecurity:trivy:{key}", value=value) for key, value in for_trivy.items()]
    return Component(name=name, bom_ref=str(purl), version=version, purl=purl, properties=properties)
