"""The Desk: today's queue or, while a session runs, its timer and notes."""

from textual.app import ComposeResult
from textual.widget import Widget

from tui.ui.flows import studying
from tui.ui.keys import bind
from tui.ui.panes.desk_queue import Queue
from tui.ui.panes.desk_sitting import SittingView
from tui.ui.panes.pane import Pane
from tui.ui.sitter import SITTING, TICK
from tui.workspace.monitor import SNAPSHOT


class DeskPane(Pane):
    BINDINGS = [bind("desk.new", "n", "New", "Study any topic, or type a new one")]
    FOLLOWS = (SNAPSHOT, SITTING, TICK)

    def __init__(self) -> None:
        super().__init__()
        self.queue, self.sitting = Queue(), SittingView()
        self.sitting.display = False

    def compose(self) -> ComposeResult:
        yield self.queue
        yield self.sitting

    @property
    def _view(self) -> Queue | SittingView:
        return self.sitting if self.sitting.display else self.queue

    def update(self, event: str) -> None:
        studying_now = bool(self.core.sitter.sitting or self.core.sitter.starting)
        swapped = studying_now != self.sitting.display
        self.sitting.display, self.queue.display = studying_now, not studying_now
        self._view.update(event)
        if swapped or self.screen.focused is None:
            self.screen.set_focus(self.first_focus)

    @property
    def first_focus(self) -> Widget:
        return self._view.first_focus

    @property
    def place(self) -> tuple[str, int] | None:
        return self._view.place

    def reveal(self, path: str) -> None:
        self.queue.reveal(path)

    def action_new(self) -> None:
        self.core.launch(studying.start(self.core))
