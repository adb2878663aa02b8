"""Progress, as pictures."""

from rich.console import Console, ConsoleOptions, RenderResult
from textual.app import ComposeResult
from textual.widget import Widget

from tui.api.live import CARDS, FILES
from tui.api.progress import Outlook, outlook
from tui.clock import local_day
from tui.drawing.charts import progress_pictures
from tui.ui.dialogs.pick import Candidate
from tui.ui.flows import reviewing, studying
from tui.ui.keys import bind
from tui.ui.pane import Pane
from tui.ui.shell import flow, latest_only
from tui.ui.widgets.reader import Reader


class _Pictures:
    def __init__(self, measured: Outlook, keys: tuple[str, str]) -> None:
        self._outlook, self._keys = measured, keys

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from progress_pictures(self._outlook, options.max_width, self._keys)


class ProgressPane(Pane):
    BINDINGS = [
        bind("progress.review", "r", "Review cards", "Review the cards that are due"),
        bind("progress.weakest", "w", "Study weakest", "Start a session on the weakest topic"),
        bind("progress.neglected", "n", "Study neglected", "Start one on the most neglected"),
    ]
    FOLLOWS = (FILES, CARDS)

    def __init__(self) -> None:
        super().__init__()
        self.reader = Reader("Progress")
        self._measured_at: object = None
        self._outlook: Outlook | None = None

    def compose(self) -> ComposeResult:
        yield self.reader

    def update(self, event: str) -> None:
        if not reviewing.is_open():
            self._measure()

    @latest_only()
    async def _measure(self) -> None:
        if self._measured_at != self._moment():
            moment, measured = self._moment(), await self.api.fetch(outlook(), whole_store=True)
            self._measured_at, self._outlook = moment, measured
            key_for = self.shell.key_for
            keys = key_for("progress.weakest"), key_for("progress.neglected")
            self.reader.show([_Pictures(measured, keys)])
            self.refresh_bindings()

    def _moment(self) -> object:
        """Autosaves change no total."""
        monitor = self.api.monitor
        return monitor.version, monitor.cards_version, local_day(self.api.now()), self.shell.inks

    @property
    def first_focus(self) -> Widget:
        return self.reader

    def applies(self, action: str) -> bool:
        found = self._outlook
        applies = {
            "review": found and found.coming[0].cards,
            "weakest": found and found.weakest,
            "neglected": found and found.neglected,
        }
        return bool(applies.get(action, True))

    @flow
    async def action_review(self) -> None:
        await reviewing.review()

    @flow
    async def action_weakest(self) -> None:
        if self._outlook and self._outlook.weakest:
            await studying.start(Candidate(*self._outlook.weakest[0][:2]))

    @flow
    async def action_neglected(self) -> None:
        if self._outlook and self._outlook.neglected:
            await studying.start(Candidate(*self._outlook.neglected[0][:2]))
