"""Targets, from our presets and from `crossfleet_targets`."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import file_sha256
from ...module_utils.origins.upstream import Url
from ...module_utils.toolchain.target import Abi, Archive, DebianSuite, Folder, PartSource, Target
from ..schema.names import unknown
from ..schema.targets import AtUrl, FromSuite, InArchive, InFolder, OwnTarget, Preset

# A user's target of such a name may be older than the preset, and takes its place.
_LATER_PRESETS = ("armv6",)


def of_preset(name: str, preset: Preset) -> Target:
    settings = preset.model_dump(exclude={"time_bits", "lock_policy"})
    return Target(name=name, abi=Abi(preset.time_bits, preset.lock_policy), **settings)


def with_own(presets: Mapping[str, Target], own: Mapping[str, OwnTarget]) -> dict[str, Target]:
    return {**presets, **{name: _own(name, written, presets) for name, written in own.items()}}


def _own(name: str, written: OwnTarget, presets: Mapping[str, Target]) -> Target:
    place = f"crossfleet_targets.{name}"
    if name in presets and name not in _LATER_PRESETS:
        raise CrossfleetError(f"{place}: a target of that name exists already. Choose another name.")
    if written.base not in presets:
        raise CrossfleetError(f"{place}.base: {unknown('base', written.base, presets)}")
    if written.base == name:  # its tools would stay in the preset's folder, under the preset's names
        raise CrossfleetError(f"{place}: it cannot have the name of its base. Choose another name.")
    base = presets[written.base]
    return dataclasses.replace(
        base,
        name=name,
        base=base.name,
        flags=" ".join([base.flags, *written.flags]),
        toolchain=_part(written.toolchain),
        sysroot=_part(written.sysroot),
    )


def _part(written: InFolder | InArchive | AtUrl | FromSuite | None) -> PartSource | None:
    match written:
        case InFolder():
            return Folder(written.folder)
        case InArchive():
            return Archive(written.archive)
        case AtUrl():
            return Url(written.url, written.sha256)
        case FromSuite():
            return DebianSuite(written.suite, written.packages)
    return None


def pinned(target: Target) -> Target:
    """The target with the checksum of each archive, by which the builder knows whether it has it."""

    def pin(part: PartSource | None) -> PartSource | None:
        return Archive(part.archive, file_sha256(part.archive)) if isinstance(part, Archive) else part

    return dataclasses.replace(target, toolchain=pin(target.toolchain), sysroot=pin(target.sysroot))
