"""What a board needs in order to run some ELF files, read from the files themselves."""

from __future__ import annotations

import collections
import dataclasses
import io
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from elftools.elf.elffile import ELFFile

from ....module_utils.builder.release.libraries import RUNTIME
from ....module_utils.errors import CrossfleetError
from ....module_utils.toolchain.target import Abi, Target
from ...manifest import Needs

MAGIC = b"\x7fELF"
_MACHINES = {"EM_ARM": "arm", "EM_AARCH64": "aarch64"}
_SOFT_FLOAT = 0x200
_TEXTREL = 0x4
_STT_GNU_IFUNC = 10
# From Arm's "Addenda to the ABI": the values of Tag_CPU_arch and Tag_FP_arch.
_ARCHITECTURES = {**dict.fromkeys((6, 7, 8, 9), 6), 10: 7, 14: 8}
_FLOAT_UNITS = {1: "vfp", 2: "vfp", 3: "vfpv3", 4: "vfpv3", 5: "vfpv4", 6: "vfpv4", 7: "vfpv4", 8: "vfpv4"}
# The ways in which a program asks what its CPU can do.
_CPU_QUERIES = (b"getauxval\0", b"/proc/cpuinfo\0", b"/proc/self/auxv\0")


@dataclass(frozen=True)
class BinaryNeeds:
    machine: str
    bits: int
    float_abi: str
    cpu_architecture: int
    cpu_features: frozenset[str]
    kernel: tuple[int, ...]
    page_alignment: int
    libraries: dict[str, set[str]]
    patches_its_code: bool
    picks_its_code: bool  # at run time, by the CPU, so that its tags tell only the most that it can use


def read(name: str, data: bytes) -> BinaryNeeds:
    try:
        return _parse(data)
    except Exception as error:  # pyelftools also fails with an assertion, a TypeError and more
        raise CrossfleetError(
            f"{name} starts like a program or a library, but cannot be read as one. If it is damaged, replace it. "
            "If it is data, ship it with an app, and not directly in bin, lib or libexec."
        ) from error


def _parse(data: bytes) -> BinaryNeeds:
    elf: Any = ELFFile(io.BytesIO(data))
    machine = _MACHINES.get(elf["e_machine"], str(elf["e_machine"]))
    tags = [tag for section in elf.iter_sections("SHT_DYNAMIC") for tag in section.iter_tags()]
    libraries: dict[str, set[str]] = {tag.needed: set() for tag in tags if tag["d_tag"] == "DT_NEEDED"}
    for section in elf.iter_sections("SHT_GNU_verneed"):
        for library, versions in section.iter_versions():
            libraries[library.name] = {version.name for version in versions}
    attributes = {
        attribute.tag: attribute.value
        for section in elf.iter_sections("SHT_ARM_ATTRIBUTES")
        for vendor in section.iter_subsections("aeabi")
        for scope in vendor.iter_subsubsections()
        for attribute in scope.iter_attributes()
    }
    features = set()
    if float_unit := _FLOAT_UNITS.get(attributes.get("TAG_FP_ARCH", 0)):
        features.add(float_unit)
    if attributes.get("TAG_ADVANCED_SIMD_ARCH"):
        features.add("neon")
    notes = [note for section in elf.iter_sections("SHT_NOTE") for note in section.iter_notes()]
    kernels = [note["n_desc"] for note in notes if note["n_type"] == "NT_GNU_ABI_TAG"]
    return BinaryNeeds(
        machine=machine,
        bits=elf.elfclass,
        float_abi="soft" if machine == "arm" and elf["e_flags"] & _SOFT_FLOAT else "hard",
        cpu_architecture=8 if machine == "aarch64" else _ARCHITECTURES.get(attributes.get("TAG_CPU_ARCH", 0), 5),
        cpu_features=frozenset(features),
        kernel=max(((k["abi_major"], k["abi_minor"], k["abi_tiny"]) for k in kernels), default=(0, 0, 0)),
        page_alignment=min((segment["p_align"] for segment in elf.iter_segments("PT_LOAD")), default=1 << 16),
        libraries=libraries,
        patches_its_code=any(
            tag["d_tag"] == "DT_TEXTREL" or (tag["d_tag"] == "DT_FLAGS" and tag["d_val"] & _TEXTREL) for tag in tags
        ),
        picks_its_code=any(query in data for query in _CPU_QUERIES) or _has_indirect_functions(elf),
    )


def _has_indirect_functions(elf: ELFFile) -> bool:
    """The loader chooses their code, as for libatomic. Parsing each symbol of a large library would take seconds."""
    offset_of_type = 12 if elf.elfclass == 32 else 4
    tables = elf.iter_sections("SHT_DYNSYM")
    kinds = (info & 0xF for table in tables for info in table.data()[offset_of_type :: table["sh_entsize"]])
    return _STT_GNU_IFUNC in kinds


def read_if_for(target: Target, data: bytes) -> BinaryNeeds | None:
    """Read a binary, or return None if it is only data to the target, as firmware or another machine's program is."""
    try:
        binary = read("", data)
    except CrossfleetError:
        return None
    return binary if _is_for(target, binary) and "libc.so.6" in binary.libraries else None


def _is_for(target: Target, binary: BinaryNeeds) -> bool:
    return (binary.machine, binary.float_abi) == (target.machine, target.float_abi)


def _least_cpu(binary: BinaryNeeds, target: Target) -> BinaryNeeds:
    """A binary that picks its code at run time is taken to need no more than every CPU of the target has."""
    if not binary.picks_its_code:
        return binary
    features = binary.cpu_features
    if "vfpv4" in features:
        features |= {"vfpv3"}
    return dataclasses.replace(
        binary,
        cpu_architecture=min(binary.cpu_architecture, target.cpu_architecture),
        cpu_features=features & set(target.cpu_features),
    )


def needs(
    binaries: Mapping[str, BinaryNeeds],
    shipped: set[str],
    target: Target,
    abi: Abi,
    memory_mb: int,
    interpreted: Collection[str] = (),
) -> Needs:
    """What the board must supply, given that files of the names in `shipped` come along.

    A binary in `interpreted` is loaded by one of the board's own programs, and so runs on the board's own runtime.
    """
    libraries: dict[str, set[str]] = collections.defaultdict(set)
    for name, binary in binaries.items():
        if not _is_for(target, binary):
            raise CrossfleetError(
                f"{name} is built for {binary.machine} with {binary.float_abi} floats, "
                f"not for the target {target.name}. Its recipe must compile with $CXX or the CMake toolchain file."
            )
        if binary.patches_its_code:
            raise CrossfleetError(
                f"{name} has text relocations, and would not load. Compile all that it links with -fPIC."
            )
        for library, versions in binary.libraries.items():
            if library not in shipped or (name in interpreted and RUNTIME.fullmatch(library)):
                libraries[library] |= versions
    every = [_least_cpu(binary, target) for binary in binaries.values()]
    if not every:
        bits = 32 if target.machine == "arm" else 64
        return Needs(target.machine, bits, target.float_abi, 0, [], "0.0.0", 1 << 16, {}, memory_mb)
    return Needs(
        machine=target.machine,
        bits=every[0].bits,
        float_abi=every[0].float_abi,
        cpu_architecture=max(binary.cpu_architecture for binary in every),
        cpu_features=sorted(set().union(*(binary.cpu_features for binary in every))),
        kernel=".".join(map(str, max(binary.kernel for binary in every))),
        page_alignment=min(binary.page_alignment for binary in every),
        libraries={library: sorted(versions) for library, versions in sorted(libraries.items())},
        memory_mb=memory_mb,
        time_bits=abi.time_bits,
        lock_policy=abi.lock_policy,
    )
