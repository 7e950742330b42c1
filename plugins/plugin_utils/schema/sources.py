"""Where a library's source comes from: a recipe's `source`, and `crossfleet_sources`, which replaces it."""

from __future__ import annotations

from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, Tag, model_validator

from ...module_utils.origins.debian import DebianPackages, DebianSource
from ...module_utils.origins.kinds import AnyOrigin
from ...module_utils.origins.upstream import Git, Sdist, Url, Wheel
from .base import Model
from .values import (
    Commit,
    ExistingFile,
    ExistingPath,
    Many,
    Names,
    Sha1,
    Sha256,
    Text,
    Trimmed,
    Version,
    by_key,
    rule,
)

_CHECKSUM = "The file's SHA-256 checksum."
_SUITE = "The Debian release, by its code name."
_ARCHITECTURE = "The architecture that it is for, by Debian's name."


class _WrittenOrigin(Model):
    """An origin as it is written. Its keys are the fields of KIND."""

    KIND: ClassVar[type[AnyOrigin]]

    def origin(self) -> AnyOrigin:
        return self.KIND(**dict(self))


class UrlOrigin(_WrittenOrigin):
    KIND = Url

    url: Trimmed = Field(description="The address of a tar or zip file.")
    sha256: Sha256 = Field(description=_CHECKSUM)


class GitOrigin(_WrittenOrigin):
    KIND = Git

    git: Trimmed = Field(description="The repository's URL.")
    commit: Commit = Field(description="The commit's whole hash.")


class WheelOrigin(_WrittenOrigin):
    KIND = Wheel

    wheel: Trimmed = Field(description="The Python package, as `NAME==VERSION`.")
    platform: Annotated[Trimmed, rule(r"\w+-[\w.]+", "Write it as cp311-manylinux2014_aarch64.")] = Field(
        description="The wheel's tags, as `PYTHON-PLATFORM`."
    )
    architecture: Trimmed | None = Field(None, description=f"{_ARCHITECTURE} Without it, it serves every target.")
    sha256: Sha256 = Field(description=_CHECKSUM)


class SdistOrigin(_WrittenOrigin):
    KIND = Sdist

    sdist: Annotated[Trimmed, rule(r"[\w.-]+==[\w.!+]+", "Write it as NAME==VERSION.")] = Field(
        description="The Python package whose source distribution is taken, as `NAME==VERSION`."
    )
    sha256: Sha256 = Field(description=_CHECKSUM)


class DebianSourceOrigin(_WrittenOrigin):
    KIND = DebianSource

    debian_source: Trimmed = Field(description="The source package whose upstream tarball is taken.")
    suite: Trimmed = Field(description=_SUITE)
    sha256: Sha256 = Field(description=_CHECKSUM)
    sha1: Sha1 | None = Field(None, description="The file's SHA-1, by which Debian's snapshot service finds it.")


class DebianPackagesOrigin(_WrittenOrigin):
    KIND = DebianPackages

    debian_packages: dict[Text, Sha256] = Field(min_length=1, description="Each binary package's SHA-256, by name.")
    suite: Trimmed = Field(description=_SUITE)
    architecture: Trimmed = Field(description=_ARCHITECTURE)
    sha1: dict[Text, Sha1] = Field({}, description="Each package's SHA-1, for Debian's snapshot service.")
    needs: dict[Annotated[str, rule("glibc|gcc", "Give glibc or gcc.")], Version] = Field(
        {}, description="The oldest `glibc`, and the oldest C++ library by its `gcc`, that they link with."
    )

    @model_validator(mode="after")
    def _all_or_none(self) -> Self:
        if self.sha1 and self.sha1.keys() != self.debian_packages.keys():
            raise ValueError("sha1 must name the same packages as debian_packages.")
        return self


WrittenOrigin = Annotated[
    Annotated[UrlOrigin, Tag("<url>")]
    | Annotated[GitOrigin, Tag("<git>")]
    | Annotated[WheelOrigin, Tag("<wheel>")]
    | Annotated[SdistOrigin, Tag("<sdist>")]
    | Annotated[DebianSourceOrigin, Tag("<debian_source>")]
    | Annotated[DebianPackagesOrigin, Tag("<debian_packages>")],
    by_key(("url", "git", "wheel", "sdist", "debian_source", "debian_packages"), "{url: ..., sha256: ...}"),
]


def _some(origins: list[WrittenOrigin]) -> list[WrittenOrigin]:
    if not origins:
        raise ValueError("it is empty. Give at least one, such as {url: ..., sha256: ...}.")
    return origins


class _Place(Model):
    EXAMPLE = "{path: ~/src/library}"

    version: Version = Field("", description="The version, for the bill of materials.")
    origins: Annotated[Many[WrittenOrigin], AfterValidator(_some)] = Field(
        [], description="Where to download it, in the order to try."
    )
    path: ExistingPath | None = Field(
        None, description="In place of `origins`: a folder or a tar file on the controller."
    )
    patches: Many[ExistingFile] = Field([], description="Patches on the controller, for `patch -p1`.")

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.path and self.origins:
            raise ValueError("it has both path and origins. Keep one.")
        if self.version and not (self.path or self.origins):
            raise ValueError("a version needs its source. Add origins, with a checksum or commit, or a path.")
        return self


class Source(_Place):
    license: Trimmed = Field("NOASSERTION", description="Its licence as an SPDX expression, for the bill of materials.")
    license_files: Many[Text] = Field([], description="Patterns for the licence texts that are shipped with it.")
    purl: Annotated[Trimmed, rule(r"pkg:[a-z]+/[\w./+-]+", "Give one with no version, such as pkg:conan/zlib.")] = (
        Field("", description="The package URL by which scanners know it, if its origin and its name do not tell.")
    )
    cpe: Annotated[Trimmed, rule(r"[\w.-]+:[\w.-]+", "Give VENDOR:PRODUCT, such as zlib:zlib.")] = Field(
        "", description="Its vendor and product in the National Vulnerability Database. By default, any with its name."
    )

    @model_validator(mode="after")
    def _some_place(self) -> Self:
        if not (self.path or self.origins):
            raise ValueError("it has neither origins nor a path. Add one.")
        return self


class SourceOverride(_Place):
    only_for: Names | None = Field(None, description="The targets for which this holds. By default, all.")
