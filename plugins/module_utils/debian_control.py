"""Debian's packages as apt describes them, and which of them a project's build or a release needs."""

from __future__ import annotations

import email.parser
import re
from dataclasses import dataclass
from typing import Callable, Iterable, List, Sequence

# The toolchain has these, and a release carries what it needs of them.
_TOOLCHAIN = re.compile(
    r"libc6|libc(-dev)?-bin|linux-libc-dev|libgcc-.*|libstdc\+\+.*|libatomic1|(binutils|cpp|gcc|g\+\+)(-.*)?"
)
# Not unpacked, but every native compiler comes with what they depend on, such as libcrypt.
_ONLY_FOR_THEIR_DEPENDENCIES = ("libc6-dev", "build-essential")
# The builder's own copies of these answer for them, since an emulated one would be ten times slower.
_TOOLS = re.compile(
    r"autoconf|automake|bash|bison|bzip2|ccache|cmake(-data)?|coreutils|dash|diffutils|findutils|git|grep|gzip|libtool"
    r"|make|mawk|meson|ninja-build|patch|pkg-config|pkgconf(-bin)?|sed|tar|util-linux|xz-utils"
    # These only install packages, or make them.
    r"|adduser|cdbs|debconf|debhelper|debianutils|dh-.*|dpkg(-dev)?|init-system-helpers|passwd|quilt|systemd|ucf"
)
_PERL = re.compile(r"perl(-base|-modules-[\d.]+)?")
PYTHON = re.compile(r"python3(\.\d+)?(-minimal)?")


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    architecture: str
    source: str
    depends: List[str]  # every alternative
    provides: List[str]
    filename: str = ""  # below its repository's URL. This and the checksum are only in an index
    sha256: str = ""
    source_version: str = ""  # if it differs from its own


def parse(text: str) -> list[Package]:
    """A control file, or the paragraphs of an index."""
    paragraphs = (email.parser.HeaderParser().parsestr(each) for each in re.split(r"\n{2,}", text.strip()))
    return [
        Package(
            name=fields["Package"],
            version=fields["Version"],
            architecture=fields["Architecture"],
            source=fields.get("Source", fields["Package"]).split()[0],
            depends=_names(f"{fields.get('Pre-Depends', '')},{fields.get('Depends', '')}"),
            provides=_names(fields.get("Provides", "")),
            filename=fields.get("Filename", ""),
            sha256=fields.get("SHA256", ""),
            source_version=fields.get("Source", "").partition("(")[2].rstrip(") "),
        )
        for fields in paragraphs
        if "Package" in fields
    ]


def _names(relations: str) -> list[str]:
    return re.findall(r"(?:^|[,|])\s*([a-z0-9][a-z0-9+.-]*)", relations)


def closure(packages: Sequence[Package], names: Iterable[str], stops: Callable[[str], object]) -> list[Package]:
    """The named packages and all that they depend on, by no way that leads through one that `stops`."""
    answering: dict[str, list[Package]] = {}
    for package in packages:
        for name in (package.name, *package.provides):
            answering.setdefault(name, []).append(package)
    found: dict[str, Package] = {}
    waiting = list(names)
    for name in waiting:
        for package in answering.get(name, []):
            if package.name not in found and not stops(package.name):
                found[package.name] = package
                waiting += package.depends
    return sorted(found.values(), key=lambda package: package.name)


def for_building(packages: Sequence[Package], names: Sequence[str], kept: str = "") -> list[Package]:
    """The packages that apt would install for these names, without those that the builder's own tools stand in for.

    Nothing stands in for a package that the pattern `kept` matches.
    """
    answered = [_TOOLCHAIN, _TOOLS, _PERL, PYTHON]
    # One of the builder's tools may be named only for the headers that it brings.
    wanted = [*names, *(package.name for package in packages if package.name.endswith("-dev"))]

    def is_answered(name: str) -> bool:
        return any(pattern.fullmatch(name) for pattern in answered) and not re.fullmatch(kept, name)

    def needed() -> list[Package]:
        return closure(packages, wanted, is_answered)

    # Only the board's own interpreter can load a module that is compiled for the board, or describe itself.
    compiled = [package for package in needed() if package.architecture != "all"]
    if any(name.startswith("perlapi-") for package in compiled for name in package.depends):
        answered.remove(_PERL)
    if any(package.name.startswith("python3") for package in compiled if not _is_standard_library(package.name)):
        answered.remove(PYTHON)
    return [package for package in needed() if package.name not in _ONLY_FOR_THEIR_DEPENDENCIES]


def _is_standard_library(name: str) -> bool:
    return name in ("python3-distutils", "python3-lib2to3")
