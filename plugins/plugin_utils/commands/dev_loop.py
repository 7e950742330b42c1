"""On each save: build the app, send the board what has changed, and start the program again."""

from __future__ import annotations

import contextlib
import dataclasses
import shlex
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.app_format import launched_program
from ...module_utils.builder import lasting, logs
from ...module_utils.builder.lasting import LastingBuild
from ...module_utils.builder.planned import SYMBOLS, placeholder_prefix
from ...module_utils.builder.store import Store
from ...module_utils.errors import CrossfleetError, printable, some_of
from ...module_utils.files import write_json
from ..building import bundles
from ..building.libraries import PlannedLibrary
from ..building.progress import Plan
from ..dev import compile_commands, program, release_files, saves
from ..dev.release_files import BoardCopy, Files
from ..dev.session import Session
from ..fleet import backtraces
from ..fleet.board import stored_command
from ..fleet.drift import parse_listing
from ..fleet.profile import Profile
from ..output import gdb_script
from ..output.controller import controller_is_alive
from ..output.folder import SYMBOLS_FOLDER, OutputFolder
from ..output.secrets import hide
from ..output.ssh import Ssh
from . import boards
from .build_steps import libraries, planning
from .build_steps.job import BuildJob
from .settings import board_settings
from .task import Task


@dataclass
class Loop:
    task: Task
    job: BuildJob
    profile: Profile
    ssh: Ssh
    command: str
    ending: contextlib.ExitStack
    build: LastingBuild | None = None
    sources: saves.Sources | None = None  # None until a whole build has taken them
    files: Files = field(default_factory=dict)  # of the release. None are there until a whole build has succeeded
    copies: dict[str, list[str]] = field(default_factory=dict)  # the names in the release of unchanged sources
    unsent: dict[str, Path] = field(default_factory=dict)  # the edits since the last success
    session: Session | None = None
    on_board: BoardCopy | None = None

    @property
    def name(self) -> str:
        return self.profile.stacks[0]

    def run(self) -> None:
        plan, app = self._plan()
        try:
            lock = self.ending.enter_context(lasting.lock(app.library, plan.builder.cache))
        except BlockingIOError:
            raise CrossfleetError(f"Another run of dev is building {self.name} here. End that first.") from None
        self.ending.enter_context(Store(plan.builder.cache).in_use())
        watched = saves.folders_of(app.bundle)
        ours = [self.job.output_dir, plan.builder.cache, self.job.variables.lock_path]
        bursts = saves.watch(watched)
        self._tell(f"Watching {app.bundle.source}. Press Ctrl-C to end.")
        self._respond(None, watched, lock)
        for burst in bursts:
            if not controller_is_alive():
                return
            if self.session:
                self.session.require_open()
            written = {path for path in burst if not any(map(path.is_relative_to, ours))}
            if (edited := self._edited(written)) != {}:
                self._respond(edited, watched, lock)

    def _edited(self, written: set[Path]) -> dict[str, Path] | None:
        try:
            return self.sources.edited(written) if self.sources else None if written else {}
        except (CrossfleetError, OSError):  # a file has gone meanwhile, or the whole build will name the fault
            return None

    def _respond(self, edited: dict[str, Path] | None, watched: list[Path], lock: int) -> None:
        started = time.monotonic()
        self.unsent |= edited or {}
        self.files = {} if edited is None else self.files
        try:
            self._render_config_again()
            names = None if edited is None else self._build_the_edit(edited)
            if names is None:
                self._build_whole(watched, lock)
        except (CrossfleetError, OSError) as error:
            self._show(str(error))
            self._tell("The build has failed. Waiting for the next save.", "red")
            return
        self.unsent = {}
        self._tell(f"Built in {time.monotonic() - started:.1f} s. Starting the program.", "green")
        self._start(names)
        if self.build and edited:
            self.build.prepare_for_more_edits(_in_the_tree(edited))

    def _plan(self) -> tuple[Plan, PlannedLibrary]:
        plan = planning.plan_every_distribution(self.task, self.job)
        [app] = [each for each in plan.libraries if each.bundle.is_project]
        return plan, app

    def _build_the_edit(self, edited: dict[str, Path]) -> list[str] | None:
        """The names in the release of what is new. None if the edit needs a whole build."""
        if not (self.build and self.files and all(map(self._can_take_in, self.unsent))):
            return None
        self._tell(f"Saved: {some_of(sorted({path.name for path in edited.values()}), 5)}")
        with self._showing_the_compiler(self.build):
            binaries = self.build.rebuild(_in_the_tree(self.unsent))
        if binaries is None:
            return None
        copied = {name: path for source, path in self.unsent.items() for name in self.copies.get(source, [])}
        for name, path in copied.items():
            self.build.replace_copy(name, path)
        return [*copied, *(str(path.relative_to(self.build.directory.prefix)) for path in binaries)]

    def _can_take_in(self, name: str) -> bool:
        return bool(self.build and self.build.can_take_in(Path(name), is_shipped=name in self.copies))

    def _build_whole(self, watched: list[Path], lock: int) -> None:
        self._tell("Building the whole app.")
        self.files, self.sources = {}, None
        plan, app = self._plan()
        self.sources = saves.Sources(app.bundle, watched)
        others = [entry for entry in plan.needed if entry != app.entry]
        if obstacle := libraries.obstacle(self.task, plan, [app]):
            raise CrossfleetError(obstacle.message)
        libraries.build_missing(self.task, dataclasses.replace(plan, needed=others))

        build = self.build = LastingBuild(app.library, plan.builder.cache, plan.settings.jobs, lock)
        try:
            with tempfile.TemporaryDirectory() as scratch, self._showing_the_compiler(build):
                notes = build.build(bundles.pack(app.bundle, app.library, Path(scratch)))
        finally:
            self._write_compile_commands(build, app)
        for note in notes:
            self._tell(note, "yellow")
        store = Store(plan.builder.cache)
        self.files = release_files.of_layout(
            plan.distributions[0].layout,
            lambda entry: build.directory.entry if entry == app.entry else store.use(entry),
        )
        self.copies = release_files.unchanged_copies(self.sources.files, build.directory.prefix)
        self._write_gdb_script(build, app)

    def _render_config_again(self) -> None:
        """One of its templates may have been edited."""
        settings = self.profile.apps[self.name].settings
        if not (settings and any(path.startswith("config/") for path in settings.files)):
            return
        again = boards.inventory_profile(self.task, board_settings(self.task, stacks=[self.name]))
        if again.apps_fault:
            raise CrossfleetError(again.apps_fault)
        self.profile.secrets = sorted({*self.profile.secrets, *again.secrets})
        self.profile.apps = again.apps

    @contextlib.contextmanager
    def _showing_the_compiler(self, build: LastingBuild) -> Iterator[None]:
        """Its warnings and errors, with the user's own paths."""
        log = build.directory.log
        try:
            yield
        except CrossfleetError as error:
            said = logs.diagnostics(log) or logs.first_error(log)
            raise CrossfleetError(build.folders.with_users_paths(f"{said}\n{error}. The log is {log}")) from None
        if said := logs.diagnostics(log):
            self._show(build.folders.with_users_paths(said))

    def _write_compile_commands(self, build: LastingBuild, app: PlannedLibrary) -> None:
        if build.compiler_calls.exists() and app.bundle.top:
            entries = compile_commands.entries(build.compiler_calls, build.folders, app.bundle.top)
            if entries:
                write_json(self._folder / "compile_commands.json", entries)

    def _write_gdb_script(self, build: LastingBuild, app: PlannedLibrary) -> None:
        """There is none for a command that is no launcher with its arguments."""
        script, symbols = self._folder / "gdb", self._folder / SYMBOLS_FOLDER
        script.unlink(missing_ok=True)
        symbols.unlink(missing_ok=True)
        with contextlib.suppress(ValueError, OSError):
            launcher, *arguments = shlex.split(program.command(self.name, self.profile.apps[self.name], self.command))
            if path := launched_program((build.directory.prefix / "bin" / launcher).read_text(errors="replace")):
                gdbserver = stored_command("debug_dev", self.name, path, *arguments)
                gdb_script.write(script, self.ssh, gdbserver, symbols, Path(str(app.bundle.source)))
                symbols.symlink_to(build.directory.entry / SYMBOLS)

    def _start(self, names: list[str] | None) -> None:
        """`names` has the files of the release that may be new, and None stands for all."""
        if not (self.session and self.on_board):
            self.session, self.on_board = self._connect()
        app, own = self.profile.apps[self.name], self.profile.settings_beside_the_live(self.name)
        settings = program.settings_files(self.name, app, self.command, own)
        self.session.restart(self.on_board.update(self.files, names, settings))

    def _connect(self) -> tuple[Session, BoardCopy]:
        session = Session(self.ssh, self.name, self.profile.upload_limit, self._show, self._tell)
        self.ending.callback(session.close)
        if f"{self.name} stopped" in session.greeting:
            self._tell(f"The live {self.name} is stopped until dev ends.", "yellow")
        placeholder = placeholder_prefix(self.name).encode()
        return session, BoardCopy(parse_listing(session.greeting), session.greeting.get("place", b""), placeholder)

    @property
    def _folder(self) -> Path:
        return OutputFolder(self.job.output_dir).dev(self.name)

    def _show(self, text: str) -> None:
        text = hide(text, self.profile.secrets)
        if self.build:
            text = backtraces.with_lines_from(text, self.build.directory.entry / SYMBOLS)
        self.task.show("\n".join(printable(line.expandtabs()).rstrip() for line in text.split("\n")))

    def _tell(self, text: str, color: str = "cyan") -> None:
        self.task.tell(self.name, hide(text, self.profile.secrets), color)


def _in_the_tree(edited: dict[str, Path]) -> dict[str, Path]:
    """Of files by their names in the bundle, those that the build has a copy of, by their names there."""
    return {name.removeprefix("source/"): path for name, path in edited.items() if name.startswith("source/")}
