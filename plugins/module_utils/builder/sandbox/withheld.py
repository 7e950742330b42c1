"""Which of a project's files are shipped only if the user names them: private ones, and source code."""

from __future__ import annotations

import functools
import os
import re
import shutil
from pathlib import Path

from ... import trees
from ...errors import some_of
from ..supervisor import AccessKind
from .folders import Folders
from .kept import TEST

HIDDEN_FILE = "hidden"
PRIVATE_KEY = "a private key"
VAULT = "a vault, or its password"
INVENTORY = "Ansible's"
LOGIN = "an index's password"
SOURCE_CODE = "source code"
_SAMPLE_BYTES = 1 << 20
_BY_NAME = {
    PRIVATE_KEY: re.compile(r"id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.*\.(key|p12|pfx|jks|keystore|ppk)"),
    VAULT: re.compile(r"(?i).*vault.?(pass|pw|key|secret).*"),
    INVENTORY: re.compile(r"(group|host)_vars|ansible\.cfg"),
}
_BY_TEXT = {
    PRIVATE_KEY: re.compile(rb"PRIVATE KEY( BLOCK)?-----(\r?\n|\\[nr])|AGE-SECRET-KEY-1\w{40}|^PuTTY-User-Key-File-"),
    VAULT: re.compile(rb"\$ANSIBLE_VAULT;\d"),
    INVENTORY: re.compile(rb"""\b(ansible_(host|user|\w*pass(word)?)|crossfleet_(apps|stacks))["']? *[:=]"""),
}
_LISTS_REQUIREMENTS = re.compile(r".*\.(txt|in|lock)|(pyproject|uv|pylock.*)\.toml|setup\.(py|cfg)|pip\.conf|Pipfile")
_URL_WITH_LOGIN = re.compile(
    rb"""((index-url|find-links|\B-[if]|git\+|@|url *=)[ ="']*https?://[^/\s]+@|https?://[^/\s]+@\S+\.(whl|zip|tar\.gz))"""
)
_SOURCE_CODE = re.compile(
    r"(?i)#?.*\.(c|cc|cp|cpp|cxx|c\+\+|cppm|ixx|cu|cuh|m|mm|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|tcc|s|asm|ld|lds|y|yy|l|ll"
    r"|f|f90|f95|rs|go|zig|java|kt|cs|swift|vala|ino|pyx|patch|diff)(\.(in|orig|bak|old|rej|save|tmp|\d+)|~|#)?"
)
_FOR_BUILDING = re.compile(
    r".*\.(o|lo|a|la|d|gch|cmake|ninja|mk|mak|am|ac|m4|bzl|bazel)|CMake(Lists|Cache)\.txt|(GNUm|[Mm])akefile.*"
    r"|meson(\.build|\.options|_options\.txt)|compile_commands\.json|BUILD|WORKSPACE"
    r"|configure(\.in)?|config\.(log|status)|install_manifest\.txt"
)
_FOLDERS_FOR_BUILDING = re.compile(r"CMakeFiles|Testing|meson-(logs|private|info|uninstalled)|autom4te\.cache")
# By the first 15 letters of a process's name. ccache and b2sum hash what the compilers read,
# and install is how replay.sh keeps a program.
_TOOLCHAIN = re.compile(r"cc1.*|ccache|b2sum|as|ld.*|ar|nm|ranlib|collect2|lto.*|git|install|(arm|aarch64)-linux-.*")
# No program needs these, so nobody is told that they stay behind.
_OF_TOOLS = re.compile(r"\.(git.*|clang.*|ninja_.*|deps|dirstamp|cmake|editorconfig|vscode|idea|DS_Store|.*ignore)")


def is_for_building(path: Path) -> bool:
    return bool((_FOLDERS_FOR_BUILDING if path.is_dir() else _FOR_BUILDING).fullmatch(path.name))


def is_of_a_tool(path: Path) -> bool:
    return bool(_OF_TOOLS.fullmatch(path.name))


def is_source_code(path: Path) -> bool:
    return bool(_SOURCE_CODE.fullmatch(path.name)) and not path.is_dir()


def files_read_by_tests(folders: Folders) -> set[Path]:
    """The project's files that `make check` has read or started on the builder, other than to compile them."""
    read = (each for each in folders.directory.supervisor.accesses(TEST) if each.use == AccessKind.READ and each.exists)
    return {each.path for each in read if folders.tree in each.path.parents and not _TOOLCHAIN.fullmatch(each.program)}


class Withheld:
    """Decides which files are not shipped, and notes each for the user."""

    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        bundle = folders.directory.bundle
        self._named = {*folders.named_inputs, *(bundle / name for name in folders.inputs.named_files)}
        self._of_ansible = {self._in_the_build(name) for name in folders.inputs.of_ansible}
        self._real_names = {self._in_the_build(name): real for name, real in folders.inputs.real_names.items()}
        self._withheld: dict[str, str] = {}

    def _in_the_build(self, name_in_bundle: str) -> Path:
        top, _, rest = name_in_bundle.partition("/")
        return self._folders.top / rest if top == "source" else self._folders.directory.bundle / name_in_bundle

    def is_named(self, path: Path) -> bool:
        """Whether the user has named a path in `inputs` or `files`."""
        return path in self._named

    def why_private(self, path: Path) -> str:
        """Why a path is private by its own name and content, whatever its folders are called. Empty if it is not."""
        if path in self._of_ansible:
            return INVENTORY
        names = {path.name, self._real_names.get(path, path.name)}
        if any(name.startswith(".") for name in names):
            return HIDDEN_FILE
        for reason, pattern in _BY_NAME.items():
            if any(map(pattern.fullmatch, names)):
                return reason
        if path.is_symlink() or not path.is_file():
            return ""
        with path.open("rb") as stream:
            text = stream.read(_SAMPLE_BYTES)
        if _LISTS_REQUIREMENTS.fullmatch(path.name) and _URL_WITH_LOGIN.search(text.replace(b"\0", b"")):  # or UTF-16
            return LOGIN
        if b"\0" in text or text.startswith(b"#!"):  # a program, which may well hold such words
            return ""
        return next((reason for reason, pattern in _BY_TEXT.items() if pattern.search(text)), "")

    def is_compiled(self, path: Path) -> bool:
        """Whether the compiler has read it, whatever it is called."""
        return path in self._compiled

    @functools.cached_property
    def _compiled(self) -> set[Path]:
        accesses = self._folders.directory.supervisor.accesses()
        return {each.path for each in accesses if each.use == AccessKind.READ and each.program in ("cc1", "cc1plus")}

    def withhold(self, path: Path, reason: str) -> None:
        if not is_of_a_tool(path):
            self._withheld[self._name(path)] = reason

    def _name(self, path: Path) -> str:
        bundle = self._folders.directory.bundle
        return str(path.relative_to(bundle)) if bundle in path.parents else self._folders.with_users_paths(str(path))

    def copy_folder(self, folder: Path, copy: Path, with_source_code: bool) -> None:
        """Copy a folder without what is withheld, unless the user has named that."""
        leading = {parent for path in self._named for parent in path.parents}
        private_folders: set[Path] = set()

        def stays(path: Path) -> bool:
            if self.is_named(path):
                return False
            reason = self.why_private(path) or (HIDDEN_FILE if path.parent in private_folders else "")
            if reason and path in leading:
                private_folders.add(path)
                return False
            if not reason and not with_source_code and is_source_code(path):
                reason = SOURCE_CODE
            if reason:
                self.withhold(path, reason)
            return bool(reason)

        copy.mkdir(parents=True, exist_ok=True)
        for name, path in trees.listing(folder, stays).items():
            if path.is_symlink():
                (copy / name).symlink_to(os.readlink(path))
            elif path.is_dir():
                (copy / name).mkdir(exist_ok=True)
            else:
                shutil.copy(path, copy / name)

    def notes(self, key: str = "inputs") -> list[str]:
        """`key` is the app's key in which a file is named, to ship it."""
        listed = [f"{name} ({reason})" for name, reason in sorted(self._withheld.items())]
        if not listed:
            return []
        return [f"Not shipped: {some_of(listed)}. To ship one, name it in the app's {key}."]
