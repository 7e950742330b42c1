"""What a board needs in order to run some ELF files, read from the files themselves."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import io
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from elftools.common.exceptions import ELFError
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
    bits: int
    cpu_architecture: int
    cpu_features: frozenset[str]
    kernel: tuple[int, ...]
    page_alignment: int
    libraries: dict[str, set[str]]
    patches_its_code: bool
    picks_its_code: bool  # at run time, by the CPU, so that its tags tell only the most that it can use


def read(target: Target, name: str, data: bytes) -> BinaryNeeds:
    """Read a file that must be one of the target's programs or libraries."""
    with _blaming(name):
        elf = ELFFile(io.BytesIO(data))
    machine, float_abi = _abi(elf)
    if (machine, float_abi) != (target.machine, target.float_abi):
        raise CrossfleetError(
            f"{name} is built for {machine} with {float_abi} floats, not for the target {target.name}. "
            "A program must be compiled with $CXX or the CMake toolchain file. "
            "If it is data of an app, such as firmware, put it in a subfolder, such as data/."
        )
    with _blaming(name):
        return _parse(elf, data)


def read_if_for(target: Target, name: str, data: bytes) -> BinaryNeeds | None:
    """Read a binary, or return None if it is only data to the target, as firmware or another machine's program is."""
    try:
        elf = ELFFile(io.BytesIO(data))
    except ELFError:
        return None
    with _blaming(name):
        if _abi(elf) != (target.machine, target.float_abi) or not any(elf.iter_segments("PT_DYNAMIC")):
            return None
        binary = _parse(elf, data)
    return binary if "libc.so.6" in binary.libraries else None


@contextlib.contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # pyelftools also fails with an assertion, a TypeError and more
        raise CrossfleetError(f"{name} is damaged, or is not whole. Build or download it again. ({error!r})") from error


def _abi(elf: ELFFile) -> tuple[str, str]:
    """The machine, and how floats are passed."""
    machine = _MACHINES.get(elf["e_machine"], str(elf["e_machine"]))
    return machine, "soft" if machine == "arm" and elf["e_flags"] & _SOFT_FLOAT else "hard"


def _parse(elf: Any, data: bytes) -> BinaryNeeds:
    tables = elf.iter_sections("SHT_DYNAMIC") if elf.num_sections() else elf.iter_segments("PT_DYNAMIC")
    tags = [tag for table in tables for tag in table.iter_tags()]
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
    kernels = [note["n_desc"] for note in notes if (note["n_name"], note["n_type"]) == ("GNU", "NT_GNU_ABI_TAG")]
    is_arm64 = elf["e_machine"] == "EM_AARCH64"
    return BinaryNeeds(
        bits=elf.elfclass,
        cpu_architecture=8 if is_arm64 else _ARCHITECTURES.get(attributes.get("TAG_CPU_ARCH", 0), 5),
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
        float_abi=target.float_abi,
        cpu_architecture=max(binary.cpu_architecture for binary in every),
        cpu_features=sorted(set().union(*(binary.cpu_features for binary in every))),
        kernel=".".join(map(str, max(binary.kernel for binary in every))),
        page_alignment=min(binary.page_alignment for binary in every),
        libraries={library: sorted(versions) for library, versions in sorted(libraries.items())},
        memory_mb=memory_mb,
        time_bits=abi.time_bits,
        lock_policy=abi.lock_policy,
    )
