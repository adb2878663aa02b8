"""The memory pages that match the topic and what is being typed."""

import asyncio

from textual import on, work

from tui.memory.pages import Page
from tui.ui import previews
from tui.ui.dialogs.choose import Choose
from tui.ui.keys import bind
from tui.ui.searching import matches_for
from tui.ui.widgets.table import Column, RowTable

_PAGES_SHOWN = 5
_TYPING_SECONDS = 0.35


class Recall(RowTable[Page]):
    BINDINGS = [bind("recall.read", "enter", "Read", "Read the recalled page")]

    def __init__(self) -> None:
        super().__init__()
        self.add_class("frame").border_title = "Recall"
        self.empty = "Pages that match what you write show here."

    @work(exclusive=True)
    async def look_up(self, text: str) -> None:
        await asyncio.sleep(_TYPING_SECONDS if self.rows else 0)
        matches = await matches_for(self.core, text, _PAGES_SHOWN, question=True)
        found = (previews.thing_at(self.core.snapshot, match.path) for match in matches)
        pages = [page for page in found if isinstance(page, Page)]
        if pages != self.rows:
            columns: list[Column[Page]] = [Column("", lambda page: page.title)]
            self.show(columns, pages, lambda page: page.name, keep_cursor=self.has_focus)
            self.refresh_bindings()

    @on(RowTable.Chosen)
    def action_read(self) -> None:
        if page := self.current:
            text = previews.of_page(self.core, page)
            self.core.launch(self.core.ask(Choose(page.name, text, size="wide")))
