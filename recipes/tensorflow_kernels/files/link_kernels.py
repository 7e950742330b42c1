"""link_kernels.py LIBRARY OPERATION...: compile the operations' kernels, and link them with TensorFlow's client.

A kernel calls code in other files. Those are found from the symbols that are still undefined, round by round, so that
little is compiled in vain. Each file's command never changes, so ccache has all but the new ones.
"""

from __future__ import annotations

import concurrent.futures
import os
import re
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from kernel_files import Sources, UnknownOperation

SOURCE, BUILD, DEPS = (Path(os.environ[name]) for name in ("SOURCE", "BUILD", "DEPS"))
RUNTIME = DEPS / "tensorflow_runtime"
CLIENT = [RUNTIME / "lib/libclient.a", RUNTIME / "lib/liboperations.a"]
FRAMEWORK = RUNTIME / "lib/libtensorflow_framework.so"
COMPILER = [os.environ["CXX"], *os.environ["TARGET_FLAGS"].split()]
FLAGS = [
    *os.environ["CXXFLAGS"].split(),
    *("-std=gnu++17", "-O2", "-fPIC", "-fvisibility-inlines-hidden", "-ffunction-sections", "-include", "cstdint"),
    *(
        "-DNDEBUG",
        "-DIS_MOBILE_PLATFORM",
        "-D__ANDROID_TYPES_SLIM__",
        "-DEIGEN_MPL2_ONLY",
        "-DEIGEN_MAX_ALIGN_BYTES=64",
    ),
    *("-I.", f"-isystem{RUNTIME}/include", f"-isystem{DEPS}/gemmlowp"),
]
# A session feeds and fetches through these, whatever its graph holds.
ALWAYS = {SOURCE / f"tensorflow/core/kernels/{name}.cc" for name in ("function_ops", "sendrecv_ops")}


def object_of(source: Path) -> Path:
    return BUILD / "-".join(source.relative_to(SOURCE).with_suffix(".o").parts[2:])


def compile_one(source: Path) -> None:
    subprocess.run(["ccache", *COMPILER, *FLAGS, "-c", source.relative_to(SOURCE), "-o", object_of(source)], check=True)


def compile_all(sources: Collection[Path]) -> None:
    """The longest files go first, so that no core ends alone."""
    ordered = sorted(sources, key=lambda source: (-source.stat().st_size, source))
    with concurrent.futures.ThreadPoolExecutor(int(os.environ["JOBS"])) as threads:
        for number, (source, _none) in enumerate(zip(ordered, threads.map(compile_one, ordered)), 1):
            print(f"[{number}/{len(ordered)}] {source.name}", flush=True)


def tool(name: str, *arguments: str | Path) -> list[str]:
    command = [f"{os.environ['TRIPLET']}-{name}", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def symbols(*arguments: str | Path) -> set[str]:
    """TensorFlow's own, with each class or function that has a name."""
    lines = tool("nm", "--demangle", "--extern-only", *arguments)
    return {match[1] for line in lines if (match := re.match(r"[0-9a-f ]{8} \w (.*(tensorflow|tsl)::.*)", line))}


def name_in(symbol: str) -> str:
    """The outermost class or function, as a header spells it."""
    while (shorter := re.sub(r"<[^<>]*>", "", symbol)) != symbol:
        symbol = shorter
    qualified = symbol.partition("(")[0].split()[-1] if "operator" not in symbol else symbol.partition("::operator")[0]
    parts: list[str] = re.findall(r"\w+", qualified.split()[-1])
    return next((part for part in parts if not part.islower()), parts[-1])


def compile_with_dependencies(sources: Sources, first: set[Path]) -> set[Path]:
    """Compile the first files, and then the files that define what they lack."""
    defined = symbols("--defined-only", "--dynamic", FRAMEWORK) | symbols("--defined-only", *CLIENT)
    taken: set[Path] = set()
    due = first
    while due:
        compile_all(due)
        taken |= due
        defined |= symbols("--defined-only", *map(object_of, due))
        lacking = {source: symbols("--undefined-only", object_of(source)) - defined for source in taken}
        due = set()
        for source, missing in lacking.items():
            if names := set(map(name_in, missing)):
                found = sources.find_by_headers(names, source) - taken or sources.find_by_text_search(names) - taken
                due |= sources.likeliest(found)
    return taken


def link(library: Path, sources: Collection[Path]) -> None:
    """Kernels and operations register themselves as they are loaded, so all are linked whole."""
    objects = sorted(map(object_of, sources))
    whole: list[str | Path] = ["-Wl,--whole-archive", *CLIENT, "-Wl,--no-whole-archive", *objects]
    options = ["-s", "-Wl,--no-undefined", f"-Wl,-soname,{library.name}", "-Wl,-rpath,$ORIGIN"]
    flags = os.environ["TARGET_LINK_FLAGS"].split()
    command: list[str | Path] = [*COMPILER, *flags, "-shared", *options, *whole, FRAMEWORK]
    subprocess.run([*command, "-pthread", "-latomic", "-o", library], check=True)


def main(library: Path, operations: list[str]) -> None:
    sources = Sources(SOURCE)
    defined_already = {f"core/ops/{member.partition('.')[0]}.cc" for member in tool("ar", "t", CLIENT[1])}
    wanted = {path for name in operations for path in sources.of_operation(name)}
    wanted -= {SOURCE / "tensorflow" / name for name in defined_already}
    link(library, compile_with_dependencies(sources, ALWAYS | wanted))


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2:])
    except UnknownOperation as error:
        sys.exit(f"error: {error} Correct crossfleet_options.tensorflow.")
    except subprocess.CalledProcessError:
        sys.exit("An operation needs more than the portable runtime has. Take it out of crossfleet_options.tensorflow.")
