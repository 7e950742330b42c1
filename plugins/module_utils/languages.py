"""The toolchains of Rust and Go: the builder's own, or Debian's in a folder."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import debian_tools
from .commands import capture
from .errors import CrossfleetError

PYTHON, RUST, GO = "python", "rust", "go"
# A login over SSH does not have these on its PATH.
_USUAL_FOLDERS = ("~/.cargo/bin", "/usr/local/go/bin")


@dataclass(frozen=True)
class LanguageToolchain:
    root: Path  # Rust's sysroot, or GOROOT
    version: str


def builders_rust(triple: str = "", channel: str = "") -> LanguageToolchain | None:
    """None unless it has the standard library for `triple`. `channel` is one that rustup must have installed."""
    variables = {"RUSTUP_AUTO_INSTALL": "0", **({"RUSTUP_TOOLCHAIN": channel} if channel else {})}
    root = Path(_ask("rustc", ["--print", "sysroot"], variables))
    if not (root.is_absolute() and (root / "bin/cargo").exists() and (root / "lib/rustlib" / triple).is_dir()):
        return None
    return LanguageToolchain(root, capture([root / "bin/rustc", "--version"]).strip())


def builders_go() -> LanguageToolchain | None:
    root = Path(_ask("go", ["env", "GOROOT"], {"GOTOOLCHAIN": "local"}))
    return go_in(root) if root.is_absolute() and (root / "VERSION").exists() else None


def go_in(root: Path) -> LanguageToolchain:
    return LanguageToolchain(root, (root / "VERSION").read_text().split()[0])


def debians_go(packages: Path) -> LanguageToolchain:
    [root] = packages.glob("usr/lib/go-*")
    return go_in(root)


def debians_rust(packages: Path, root: Path, for_target: Path | None = None) -> LanguageToolchain:
    """Make a sysroot in `root`, from Debian's packages for the builder and from its library for the target."""
    for name in ("rustc", "cargo"):
        debian_tools.install_program(packages, name, root / "bin" / name)
    (root / "lib/rustlib").mkdir(parents=True)
    for top in filter(None, (packages, for_target)):
        for folder in top.glob("usr/lib/rustlib/*-linux-*"):
            if not (root / "lib/rustlib" / folder.name).exists():
                (root / "lib/rustlib" / folder.name).symlink_to(folder)
    return LanguageToolchain(root, capture([root / "bin/rustc", "--version"]).strip())


def release_number(version: str) -> str:
    """1.85.0, from what a compiler says of itself."""
    return str(re.findall(r"\d[\w.-]*", version)[0])


def _ask(program: str, arguments: list[str], variables: dict[str, str]) -> str:
    """The last line of its answer, or nothing if the builder has no such program that works."""
    path = ":".join([os.environ["PATH"], *map(os.path.expanduser, _USUAL_FOLDERS)])
    try:
        said = capture([shutil.which(program, path=path) or program, *arguments], cwd=Path("/"), env=variables)
    except CrossfleetError:
        return ""
    return said.strip().rpartition("\n")[2]
