"""What a build system is. Each has one file beside this one, and one line in table.py."""

from __future__ import annotations

import abc
import re
from pathlib import Path
from typing import ClassVar, Mapping, Sequence, Union

from ...app_format import Test
from ...unity.grouping import HEADERS, SOURCES
from ..planned import SystemStep
from ..sandbox import shell as shells
from ..sandbox.folders import LOCAL_PREFIX, Folders
from ..sandbox.shell import Shell

Values = Sequence[Union[str, bool]]
Options = Mapping[str, Values]

C_SOURCES = (*SOURCES, ".S", ".s")
C_CODE = (*C_SOURCES, *HEADERS)


class BuildSystem(abc.ABC):
    name: ClassVar[str]  # as an app's `build` has it
    build_files: ClassVar[Sequence[str]] = ()  # a project that has one of these is built with it
    builder_packages: ClassVar[Sequence[str]] = ()  # beside the toolchain
    prefix_option: ClassVar[str] = "PREFIX|prefix"  # a pattern for the names of the options that set the prefix
    test_commands: ClassVar[Sequence[str]] = ()  # the checks that stand for a project's own tests
    can_imitate_board: ClassVar[bool] = True
    goes_by_file_times: ClassVar[bool] = False  # whether it skips a file that is newer than what it is made from
    builds_helpers: ClassVar[bool] = False  # whether programs that it does not install are often not for the board
    ships_its_folder: ClassVar[bool] = False  # whether it installs the project as it is
    has_programs: ClassVar[bool] = True  # or else its release needs no launcher and no C library
    language: ClassVar[str] = ""  # whose own tools it needs
    installs_all_programs: ClassVar[bool] = False  # whether it installs just the programs that are to have launchers
    interpreters: ClassVar[Sequence[str]] = ()  # which it installs beside the project's programs
    needs_build_file: ClassVar[bool] = True  # even if the app names it
    code_suffixes: ClassVar[Sequence[str]] = ()  # of the files whose edits `rebuild` can take in
    may_miss_an_edit: ClassVar[bool] = False  # whether it knows only the dependencies that the project declares

    def is_in(self, folder: Path) -> bool:
        return any((folder / name).is_file() for name in self.build_files)

    def refusal(self, keys: Sequence[str]) -> str:
        """Why an app that sets these keys cannot be built with it, if it cannot."""
        return ""

    def asked_prefix(self, options: Options) -> str:
        """Where the project would be installed on a board, if the options say so."""
        paths = [joined(values, "", "", "") for name, values in options.items() if self._is_prefix(name)]
        return next((path for path in paths if path.startswith("/")), "")

    def default_prefix(self, folders: Folders) -> str:
        """Where the project would be installed on a board, if the options do not say."""
        return LOCAL_PREFIX

    def arguments(self, options: Options, prefix: str) -> list[str]:
        """`prefix` stands in place of the one that the options ask for."""
        own = {name: [prefix] if self._is_prefix(name) else values for name, values in options.items()}
        return [word for name, values in own.items() for word in self.words(name, values)]

    def _is_prefix(self, option: str) -> bool:
        return bool(re.fullmatch(self.prefix_option, option))

    def words(self, name: str, values: Values) -> list[str]:
        """One option, as its command line takes it."""
        return []

    def shell(self, folders: Folders, step: SystemStep) -> Shell:
        return shells.with_compilers(folders, step.imitates_board)

    @abc.abstractmethod
    def build(self, shell: Shell, step: SystemStep) -> None:
        """Build the project and, unless the step names targets, install it."""

    def rebuild(self, shell: Shell, step: SystemStep) -> None:
        """Compile and link again after an edit. Only a build system that has `code_suffixes` is asked."""
        self.build(shell, step)

    def tests(self, shell: Shell, step: SystemStep, command: str) -> list[Test]:
        """The tests of a project that has been built. Only a build system that has `test_commands` is asked."""
        return []

    def finish(self, folders: Folders) -> None:
        """Add to a release what must lie there unchanged, once all else has been laid out and linked."""
        return


def joined(values: Values, separator: str, yes: str, no: str) -> str:
    switches = {True: yes, False: no}
    return separator.join(value if isinstance(value, str) else switches[value] for value in values)
