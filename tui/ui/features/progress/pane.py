"""Progress, as pictures."""

from rich.console import Console, ConsoleOptions, RenderResult
from textual.app import ComposeResult
from textual.widget import Widget

from tui.api.progress import Progress, progress
from tui.clock import local_day
from tui.drawing.charts import progress_pictures
from tui.ui.pane import Pane
from tui.ui.widgets.reader import Reader


class _Pictures:
    def __init__(self, measured: Progress) -> None:
        self._progress = measured

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from progress_pictures(self._progress, options.max_width)


class ProgressPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader("Progress")
        self._measured_at: object = None

    def compose(self) -> ComposeResult:
        yield self.reader

    def update(self, event: str) -> None:
        self._measure()

    @latest_only()
    async def _measure(self) -> None:
        if self._measured_at != self._moment():
            moment, measured = self._moment(), await self.api.fetch(progress(), whole_store=True)
            self._measured_at = moment
            self.reader.show([_Pictures(measured)])

    def _moment(self) -> object:
        """Autosaves change no total."""
        return self.api.monitor.version, local_day(self.api.now()), self.shell.inks

    @property
    def first_focus(self) -> Widget:
        return self.reader
