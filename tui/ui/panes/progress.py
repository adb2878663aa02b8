"""Progress, as pictures."""

import asyncio

from rich.console import Console, ConsoleOptions, RenderResult
from textual import work
from textual.app import ComposeResult
from textual.widget import Widget

from tui.clock import local_day
from tui.study.progress import Progress, measure_progress
from tui.ui.charts import progress_pictures
from tui.ui.core import Core
from tui.ui.panes.pane import Pane
from tui.ui.widgets.reader import Reader


class _Pictures:
    def __init__(self, core: Core, progress: Progress) -> None:
        self._core, self._progress = core, progress

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from progress_pictures(self._progress, options.max_width, self._core.safe)


class ProgressPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader("Progress")

    def compose(self) -> ComposeResult:
        yield self.reader

    def update(self, event: str) -> None:
        self._measure()

    @work(exclusive=True)
    async def _measure(self) -> None:
        snapshot, today = self.core.snapshot, local_day(self.core.workspace.clock())
        progress = await asyncio.to_thread(
            measure_progress, snapshot.study.history, snapshot.vault, today
        )
        self.reader.show([_Pictures(self.core, progress)])

    @property
    def first_focus(self) -> Widget:
        return self.reader
