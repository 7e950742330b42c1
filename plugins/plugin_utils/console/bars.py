"""A live line for each library and board that is being worked on, below all other output."""

from __future__ import annotations

import atexit
import contextlib
import os
from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ..output.console import ProgressLine

SUBJECT_WIDTH, BAR_WIDTH = 30, 20


class Bars:
    """The live lines. They are drawn when something happens, and never by a thread, since Ansible forks."""

    def __init__(self, has_colour: bool) -> None:
        self._console = Console(no_color=not has_colour, highlight=False)
        self._live = Live(
            console=self._console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self._lines: dict[str, ProgressLine] = {}
        self._task = ""
        atexit.register(self._give_the_cursor_back, os.getpid())

    def _give_the_cursor_back(self, owner: int) -> None:
        if os.getpid() == owner:
            self._live.stop()

    def begin(self, task: str) -> None:
        self._task = task
        self._lines.clear()
        self._draw()

    def update(self, line: ProgressLine) -> None:
        before = self._lines.get(line.subject)
        line.share = max(line.share, before.share if before else 0)
        self._lines[line.subject] = line
        if line.share >= 1:
            with self.out_of_the_way():
                self._console.print(_table([self._lines.pop(line.subject)]))
        self._draw()

    @contextlib.contextmanager
    def out_of_the_way(self) -> Iterator[None]:
        self._live.update("")
        self._live.stop()
        try:
            yield
        finally:
            self._draw()

    def _draw(self) -> None:
        if not (self._task or self._lines):
            self._live.stop()
            return
        self._live.update(self._picture())
        self._live.start()
        self._live.refresh()

    def _picture(self) -> RenderableType:
        room = max(1, self._console.height - 3)
        task = Text(f"{self._task} ...", style="dim", no_wrap=True, overflow="ellipsis")
        return Group(_table(list(self._lines.values())[:room]), task) if self._lines else task


def _table(lines: list[ProgressLine]) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(width=SUBJECT_WIDTH, no_wrap=True)
    table.add_column(width=BAR_WIDTH)
    table.add_column(ratio=1, no_wrap=True)
    for line in lines:
        ending = "red" if line.is_trouble else "green"
        gauge = ProgressBar(1, line.share, BAR_WIDTH, complete_style="cyan", finished_style=ending)
        table.add_row(Text(line.subject), gauge, Text(line.state))
    return table
