"""Finding a cross compiler, and trying it before a long build relies on it."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from ..commands import capture
from ..errors import CrossfleetError
from .target import Target

_MACHINE_MACROS = {"arm": "__arm__", "aarch64": "__aarch64__"}
_PROGRAM = """
#include <cmath>
#include <iostream>
#include <stdexcept>
#include <thread>
int main(int count, char**) {
    std::thread([=] { std::cout << std::pow(count, 0.3); }).join();
    if (count > 1) throw std::runtime_error("no");
}
"""


def find_prefix(folder: Path, triplet: str) -> str:
    """What goes before `g++` in the compiler's path. Vendors have their own, such as `arm-none-linux-gnueabihf-`."""
    found = sorted(path for pattern in ("bin/*g++", "usr/bin/*g++", "*g++") for path in folder.glob(pattern))
    found = [path for path in found if not path.name.endswith("clang++")]
    chosen = [path for path in found if path.name == f"{triplet}-g++"] or found
    if not chosen:
        raise CrossfleetError("the toolchain has no bin/*g++. Name the folder that holds its bin, or a tar file of it")
    if len({path.resolve() for path in chosen}) > 1:
        raise CrossfleetError(
            f"the toolchain has several compilers ({', '.join(path.name for path in chosen)}). "
            "Name a folder that holds one"
        )
    return str(chosen[0])[: -len("g++")]


def macros(command: list[str], header: str = "") -> dict[str, str]:
    text = capture([*command, "-dM", "-E", "-xc++", *(["-include", header] if header else []), "/dev/null"])
    return dict(re.findall(r"^#define (\w+) (.*)$", text, re.MULTILINE))


def check_machine(prefix: str, target: Target) -> None:
    """Check what machine the compiler is for when it has no flags, since its own libraries were built that way."""
    try:
        made_for = capture([f"{prefix}g++", "-dumpmachine"]).strip()
        defined = macros([f"{prefix}g++"])
    except (CrossfleetError, OSError) as error:
        raise CrossfleetError(
            f"the compiler does not run on the builder ({error}). Use a toolchain made for this kind of host"
        ) from None
    if _MACHINE_MACROS[target.machine] not in defined or "__linux__" not in defined or "__ARMEB__" in defined:
        raise CrossfleetError(
            f"the toolchain is for {made_for}, and the base {target.base} needs one for {target.triplet}. "
            "Use another toolchain or another base"
        )
    if target.float_abi == "soft" and "__ARM_PCS_VFP" in defined:
        raise CrossfleetError(
            f"the toolchain, {made_for}, has the hard-float ABI, and the base {target.base} has soft floats. "
            "Use the base armhf, with the flags -march=armv6 -mfpu=vfp -marm"
        )
    if target.machine == "arm" and target.float_abi == "hard" and "__ARM_PCS_VFP" not in defined:
        raise CrossfleetError(
            f"the toolchain, {made_for}, has the soft-float ABI, and the boards have hard floats. "
            "Use one whose name ends in gnueabihf"
        )


def own_headers(prefix: str, cxx: bool) -> list[Path]:
    """The folders of the headers that come with the compiler and not with the C library."""
    listed = capture([f"{prefix}g++", "-E", "-Wp,-v", "-xc++", "/dev/null", "-o", "/dev/null"])
    folders = [Path(line).resolve() for line in re.findall(r"^ (/.*)$", listed, re.MULTILINE)]
    builtin = Path(capture([f"{prefix}g++", "-print-file-name=include"]).strip()).resolve()
    kept = (builtin, builtin.with_name("include-fixed"))
    return [folder for folder in folders if folder in kept or (cxx and "c++" in folder.parts)]


def check_link(command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "try.cpp").write_text(_PROGRAM)
        capture([*command, "-std=c++14", "-pthread", "try.cpp", "-o", "try"], cwd=Path(scratch), shown=_first_errors)


def _first_errors(lines: list[str]) -> list[str]:
    return [line for line in lines if re.search("error|undefined|cannot find", line)][:2] or lines[-3:]


def library_versions(command: list[str]) -> tuple[str, str]:
    """The versions of the C and the C++ library that programs are built against."""
    defined = macros(command, "cstdio")
    if "__GLIBC__" not in defined:
        raise CrossfleetError("its C library is not glibc, as the boards' is. Use a toolchain with `gnu` in its name")
    # Before GCC 7 the C++ library told no release, and only worked with the compiler of its own.
    gcc = defined.get("_GLIBCXX_RELEASE", defined["__GNUC__"])
    return f"{defined['__GLIBC__']}.{defined['__GLIBC_MINOR__']}", gcc


def time_bits(command: list[str]) -> int:
    """The width of time_t."""
    defined = macros(command, "ctime")
    return 64 if "__LP64__" in defined or "__USE_TIME_BITS64" in defined else 32


def lock_policy(command: list[str]) -> str:
    """How a shared_ptr guards its counts. The C++ library's headers decide, and before GCC 9 the flags did."""
    text = capture([*command, "-E", "-P", "-xc++", "-include", "ext/concurrence.h", "/dev/null"])
    return "mutex" if re.search(r"__default_lock_policy\s*=\s*_S_mutex", text) else "atomic"
