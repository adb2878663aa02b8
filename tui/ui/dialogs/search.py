"""Search as you type, and asking the memory a question."""

import asyncio

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from tui.search.index import Match
from tui.ui import previews
from tui.ui.dialogs.dialog import Dialog
from tui.ui.flows.curating import file_back
from tui.ui.keys import bind
from tui.ui.searching import highlighted, matches_for
from tui.ui.widgets.reader import Reader
from tui.ui.widgets.table import STEPS, Column, RowTable, SteersTable
from tui.ui.widgets.text_boxes import LineBox

_MOST_MATCHES = 40
_TYPING_SECONDS = 0.06


class Search(SteersTable, Dialog[str]):
    """Answers with the path to go to."""

    BINDINGS = [
        bind("search.open", "enter", "Open"),
        bind("search.tick", "ctrl+t", "Tick", "Tick a page for the answer to cite"),
        bind("search.answer", "ctrl+s", "File back", "Write an answer that cites the ticked pages"),
        *STEPS,
    ]

    def __init__(self, question: bool) -> None:
        super().__init__("Ask the memory" if question else "Search", "full")
        self._question = question
        self._ticked: list[str] = []
        hint = "A question; class:NAME and domain:NAME narrow it"
        self._box = LineBox(placeholder=hint if question else "Pages, sessions, drafts and topics")
        self.table: RowTable[Match] = RowTable()
        self.table.can_focus = False
        self.reader = Reader()

    def contents(self) -> ComposeResult:
        yield self._box
        yield Horizontal(self.table, self.reader, classes="sides")

    def _mark(self, match: Match) -> tuple[str, str]:
        if not self._question:
            return match.kind, "accent"
        return ("[x]", "good") if match.path in self._ticked else ("[ ]", "muted")

    @on(Input.Changed)
    @work(exclusive=True)
    async def _search(self) -> None:
        await asyncio.sleep(_TYPING_SECONDS)
        found = await matches_for(self.core, self._box.value, _MOST_MATCHES, self._question)
        columns: list[Column[Match]] = [
            Column("", self._mark, 3 if self._question else 7),
            Column("", lambda match: previews.title_of(self.core, match.path)),
        ]
        self.table.empty = "Nothing matches." if self._box.value.strip() else ""
        self.table.show(columns, found, lambda match: match.path, keep_cursor=False)

    @on(RowTable.Moved)
    def _preview(self) -> None:
        match = self.table.current
        if match is None:
            self.reader.show([])
            return
        lead = [highlighted(self.core, match.snippet), Text()]
        self.reader.show([*lead, *previews.of_path(self.core, match.path)], match.path)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._question or action not in ("tick", "answer")

    @on(RowTable.Chosen)
    def action_open(self) -> None:
        if self.table.current:
            self.close(self.table.current.path)

    def action_tick(self) -> None:
        if match := self.table.current:
            (self._ticked.remove if match.path in self._ticked else self._ticked.append)(match.path)
            self.table.redraw()

    def action_answer(self) -> None:
        self.attempt(lambda: file_back(self.core, self._box.value, self._ticked))
