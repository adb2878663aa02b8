"""The memory pages that match the topic and what is being typed."""

import asyncio

from textual import on, work

from tui.api import asking
from tui.api.asking import Match
from tui.ui import previews
from tui.ui.dialogs.choose import Choose
from tui.ui.dialogs.search import titled
from tui.ui.keys import bind
from tui.ui.shell import ask, flow
from tui.ui.widgets.table import Column, RowTable

_PAGES_SHOWN = 5
_TYPING_SECONDS = 0.35


class Recall(RowTable[Match]):
    BINDINGS = [bind("recall.read", "enter", "Read", "Read the recalled page")]

    def __init__(self) -> None:
        super().__init__()
        self.add_class("frame").border_title = "Recall"
        self.empty = "Pages that match what you write show here."
        self._found: dict[Match, str] = {}

    @work(exclusive=True)
    async def look_up(self, text: str) -> None:
        await asyncio.sleep(_TYPING_SECONDS if self.rows else 0)
        found = await titled(asking.pages_for(text, _PAGES_SHOWN))
        if found != self._found:
            self._found = found
            columns: list[Column[Match]] = [Column("", lambda match: found[match])]
            self.show(columns, list(found), lambda match: match.path, keep_cursor=self.has_focus)
            self.refresh_bindings()

    @on(RowTable.Chosen)
    @flow
    async def action_read(self) -> None:
        if page := self.current:
            await ask(
                Choose(page.path.rpartition("/")[2], previews.of_path(page.path), size="wide")
            )
