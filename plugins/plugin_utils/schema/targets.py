"""Targets: our presets, and `crossfleet_targets`, which are the user's own."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, Tag

from .base import Model
from .names import split_names
from .values import BY_NAME, DebianName, ExistingFile, Name, Sha256, Trimmed, as_list, by_key, rule


class Preset(Model):
    architecture: str = Field(description="Debian's name for it.")
    machine: Literal["arm", "aarch64"]
    processor: str = Field(description="CMake's name for it.")
    triplet: str
    loader: str
    float_abi: Literal["hard", "soft"]
    cpu_architecture: int = Field(description="The Arm architecture that every board of the target has.")
    cpu_features: list[str] = Field(description="The CPU features that every board of the target has.")
    time_bits: Literal[32, 64]
    lock_policy: Literal["atomic", "mutex"]
    flags: str
    link_flags: str


class InFolder(Model):
    folder: Annotated[Trimmed, rule(r"(?s)[/~].*", "It is on the builder, so its path must start with / or ~.")] = (
        Field(description="A folder on the builder.")
    )


class InArchive(Model):
    archive: ExistingFile = Field(description="A tar file on the controller.")


class AtUrl(Model):
    url: Trimmed = Field(description="The address of a tar file.")
    sha256: Sha256 = Field(description="The file's SHA-256 checksum.")


class FromSuite(Model):
    suite: DebianName = Field(description="The Debian release whose packages make the sysroot.")
    packages: Annotated[
        list[DebianName],
        BeforeValidator(lambda typed: split_names(typed or []), json_schema_input_type=str | list[str]),
        AfterValidator(sorted),
    ] = Field([], description="More packages, beside the C and C++ libraries.")


_Folder = Annotated[InFolder, Tag("<folder>")]
_Archive = Annotated[InArchive, Tag("<archive>")]
_Url = Annotated[AtUrl, Tag("<url>")]
_Suite = Annotated[FromSuite, Tag("<suite>")]
ToolchainPart = Annotated[_Folder | _Archive | _Url, by_key(("folder", "archive", "url"), "{folder: /opt/gcc}")]
SysrootPart = Annotated[
    _Folder | _Archive | _Url | _Suite, by_key(("folder", "archive", "url", "suite"), "{suite: bullseye}")
]


def _flags(typed: object) -> list[str]:
    return " ".join(str(item) for item in as_list(typed)).split()


# They stand in CMake, jam and shell text.
Flag = Annotated[str, rule(r"-[\w=+.,/:-]+", "A flag must start with '-', and hold no quote or shell character.")]


class OwnTarget(Model):
    EXAMPLE = "{base: armhf, sysroot: {suite: bullseye}}"

    base: Name = Field(description="The preset that it starts from, such as `armhf` or `arm64`.")
    flags: Annotated[list[Flag], BeforeValidator(_flags, json_schema_input_type=str | list[str])] = Field(
        [], description="Compiler flags, after those of the base."
    )
    toolchain: ToolchainPart | None = Field(None, description="A cross compiler, in place of the builder's own.")
    sysroot: SysrootPart | None = Field(None, description="The board's headers and libraries, to build against.")


TargetName = Annotated[
    Name, rule(r"[a-z0-9][a-z0-9_-]{0,39}", "A target's name has at most 40 letters, digits, _ and -.")
]
OwnTargets = Annotated[dict[TargetName, OwnTarget], BY_NAME]
