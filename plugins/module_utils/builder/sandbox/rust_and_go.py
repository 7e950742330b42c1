"""The scripts that answer to cargo, rustc and go in a project's build, so that they build for the board."""

from __future__ import annotations

import re
from pathlib import Path

from ... import languages, trees
from ...commands import capture
from ...files import value_sha256
from ...languages import GO, RUST, LanguageToolchain
from ...origins.vendored import CARGO_CONFIG
from ...toolchain.target import Target
from ...unity.grouping import HEADERS
from ..record import Dependency
from . import tools
from .folders import Folders

_DEBIANS_CRATES = "usr/share/cargo/registry"
_USE_DEBIANS_CRATES = '[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "@VENDOR@"\n'
_LOCKED_CRATE = re.compile(r'(?m)^name = "(.*)"\nversion = "(.*)"\nsource = .*\n(?:checksum = "(\w{64})")?')
_SUMMED_MODULE = re.compile(r"(?m)^(\S+) (v[^\s/]+) h1:")
_VENDORED_MODULE = re.compile(r"(?m)^# (?:.* => )?([^\s./]\S*) (v\S+)$")


def rust_triple(target: Target) -> str:
    if target.machine == "aarch64":
        return "aarch64-unknown-linux-gnu"
    if target.float_abi == "soft":
        return "armv5te-unknown-linux-gnueabi"
    return "armv7-unknown-linux-gnueabihf" if target.cpu_architecture >= 7 else "arm-unknown-linux-gnueabihf"


def write(folders: Folders) -> None:
    options = folders.directory.library.options
    if RUST in options:
        _write_rust(folders)
    if GO in options:
        _write_go(folders)


def dependencies(folders: Folders) -> list[Dependency]:
    """What the project's locks name, and the standard libraries, which are linked into its programs."""
    options = folders.directory.library.options
    if RUST not in options and GO not in options:
        return []
    files = trees.listing(folders.top, lambda path: path.name == ".git" or _is_third_partys(path)).values()
    found = []

    def texts(name: str) -> list[str]:
        return [path.read_text(errors="replace") for path in files if path.name == name and path.is_file()]

    if RUST in options:
        found.append(Dependency("generic", "rust", languages.release_number(_rust(folders).version)))
        found += [Dependency("cargo", *crate) for text in texts("Cargo.lock") for crate in _LOCKED_CRATE.findall(text)]
    if GO in options:
        modules = [module for text in texts("go.sum") for module in _SUMMED_MODULE.findall(text)]
        modules += [module for text in texts("modules.txt") for module in _VENDORED_MODULE.findall(text)]
        found.append(Dependency("golang", "stdlib", languages.release_number(_go(folders).version)))
        found += [Dependency("golang", *module) for module in modules]
    return list(dict.fromkeys(found))


def _is_third_partys(path: Path) -> bool:
    return path.is_dir() and (path.parent.name == "vendor" or (path / ".cargo-checksum.json").exists())


def _rust(folders: Folders) -> LanguageToolchain:
    directory, root = folders.directory, folders.work / "tools/rust"
    packages = directory.needed(RUST)
    if not packages:
        return directory.builders_toolchains[RUST]
    if root.exists():
        return LanguageToolchain(root, capture([root / "bin/rustc", "--version"]))
    return languages.debians_rust(packages.resolve(), root, directory.needed("rust_library"))


def _go(folders: Folders) -> LanguageToolchain:
    packages = folders.directory.needed(GO)
    return languages.debians_go(packages.resolve()) if packages else folders.directory.builders_toolchains[GO]


def _write_rust(folders: Folders) -> None:
    target, scripts = folders.directory.library.target, tools.prefixed(folders)
    root, triple = _rust(folders).root, rust_triple(target)
    [builders] = re.findall(r"(?m)^host: (.*)", capture([root / "bin/rustc", "-vV"]))
    cross = {name: scripts / f"{target.triplet}-{name}" for name in ("gcc", "g++")}
    own = {name: _builders_compiler(folders, name) for name in ("gcc", "g++")}
    variables = {
        "CARGO_HOME": folders.work / "tools/cargo",
        "CARGO_BUILD_TARGET": triple,
        "CARGO_BUILD_JOBS": folders.directory.compilers.local_jobs,
        "RUSTC": scripts / "crossfleet-rustc",
        f"CARGO_TARGET_{_as_a_name(builders).upper()}_LINKER": own["gcc"],
        f"CARGO_TARGET_{_as_a_name(triple).upper()}_LINKER": cross["gcc"],
        f"CC_{_as_a_name(triple)}": cross["gcc"],
        f"CXX_{_as_a_name(triple)}": cross["g++"],
        f"AR_{_as_a_name(triple)}": tools.real(folders, "ar"),
        "HOST_CC": own["gcc"],
        "HOST_CXX": own["g++"],
        "PKG_CONFIG_ALLOW_CROSS": 1,
    }
    settings = {
        "cargo": [root / "bin/cargo", "--offline", *_crates_setting(folders)],
        "variables": [f"{name}={value}" for name, value in variables.items()],
    }
    tools.fill_in(folders, "cargo.sh", scripts / "cargo", settings)
    # Flags in a variable would take the place of those in the project's .cargo/config.toml.
    maps = [f"--remap-path-prefix={old}={new}" for old, new in tools.prefix_maps(folders).items()]
    rustc = {"rustc": [root / "bin/rustc", f"--sysroot={root}", *maps]}
    tools.fill_in(folders, "rustc.sh", scripts / "crossfleet-rustc", rustc)
    for_target = [f"--target={triple}", f"-Clinker={cross['gcc']}"]
    tools.fill_in(folders, "rustc.sh", scripts / "rustc", {**rustc, "for_target": for_target})


def _as_a_name(triple: str) -> str:
    return triple.replace("-", "_")


def _builders_compiler(folders: Folders, name: str) -> Path:
    """For build scripts and macros. On the imitated board, a bare gcc, as or ld is the board's."""
    triplet, folder = capture(["/usr/bin/gcc", "-dumpmachine"]).strip(), folders.work / "tools/builders"
    real = {tool: Path(f"/usr/bin/{triplet}-{tool}").resolve() for tool in ("as", "ld", name)}  # past the bare names
    for tool in ("as", "ld"):
        tools.forward(folder / tool, str(real[tool]))
    tools.forward(folder / name, f"{real[name]} -B{folder}/")
    return folder / name


def _crates_setting(folders: Folders) -> list[str]:
    fetched = folders.directory.needed("crates")
    if fetched:
        text, vendor = (fetched / CARGO_CONFIG).read_text(encoding="utf-8"), fetched / "vendor"
    elif folders.packages and (folders.packages / _DEBIANS_CRATES).is_dir():
        text, vendor = _USE_DEBIANS_CRATES, folders.packages / _DEBIANS_CRATES
    else:
        return []
    config = folders.work / "tools/crates.toml"
    config.write_text(text.replace("@VENDOR@", str(vendor)), encoding="utf-8")
    return [f"--config={config}"]


def _write_go(folders: Folders) -> None:
    directory, scripts = folders.directory, tools.prefixed(folders)
    target, modules = directory.library.target, directory.needed("go_modules")
    (directory.cache / "go").mkdir(exist_ok=True)
    variables = {
        "GOROOT": _go(folders).root,
        "GOTOOLCHAIN": "local",
        "GOCACHE": directory.cache / "go",
        "GOMODCACHE": folders.work / "tools/go",
        "GOPROXY": modules.as_uri() if modules else "off",
        "GONOPROXY": "none",
        "GOSUMDB": "off",  # go.sum has every hash
        "CC": scripts / f"{target.triplet}-gcc",
        "CXX": scripts / f"{target.triplet}-g++",
        "AR": tools.real(folders, "ar"),
    }
    settings = {
        "variables": [f"{name}={value}" for name, value in variables.items()],
        "architecture": "arm64" if target.machine == "aarch64" else "arm",
        "arm_version": 5 if target.float_abi == "soft" else min(target.cpu_architecture, 7),
        "c_inputs": _c_inputs(folders),
    }
    tools.fill_in(folders, "go.sh", scripts / "go", settings)
    tools.forward(scripts / "gofmt", str(_go(folders).root / "bin/gofmt"))


def _c_inputs(folders: Folders) -> str:
    """A hash of what cgo's code may depend on, and Go's cache does not know of."""
    library = folders.directory.library
    files = trees.listing(folders.top, lambda path: path.name == ".git" or path == folders.build.parent)
    headers = {name: path for name, path in files.items() if path.suffix in (*HEADERS, ".c", ".inc", ".pc")}
    compiler = (tools.prefixed(folders) / f"{library.target.triplet}-gcc").read_text()
    return value_sha256([library.compiler, library.needs, compiler, trees.digest(headers)])[:16]
