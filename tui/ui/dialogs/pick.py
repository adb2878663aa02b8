"""One of many, found by typing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.widgets import Input

from tui.text import folded, one_line
from tui.ui.dialogs.choose import ACCEPT
from tui.ui.dialogs.dialog import Dialog
from tui.ui.widgets.table import STEPS, Column, RowTable, SteersTable
from tui.ui.widgets.text_boxes import LineBox


class Candidate(NamedTuple):
    value: str  # Empty for a name that was typed, and is not yet anything's.
    label: str
    detail: str = ""


_COLUMNS: list[Column[Candidate]] = [
    Column("", lambda row: row.label if row.value else (f"+ {row.label}", "good"), share=2),
    Column("", lambda row: (row.detail, "muted")),
]


class Pick(SteersTable, Dialog[Candidate]):
    BINDINGS = [ACCEPT, *STEPS]

    def __init__(
        self, title: str, candidates: Sequence[Candidate], new: str = "", size: str = ""
    ) -> None:
        """With `new`, which describes it, the typed name is offered too."""
        super().__init__(title, size)
        self._candidates, self._new = candidates, new
        self._narrowed_to: str | None = None
        self._box = LineBox(placeholder="Type a name" if new else "Type to narrow the list")
        self.table: RowTable[Candidate] = RowTable(one_click=True)
        self.table.can_focus = False
        self.table.empty = "" if new else "Nothing matches."

    def contents(self) -> ComposeResult:
        yield self._box
        yield self.table

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:  # Outside the frame.
            self.close()

    def on_mount(self) -> None:
        self._narrow()

    @on(Input.Changed)
    def _narrow(self) -> None:
        typed = one_line(self._box.value)
        if typed == self._narrowed_to:
            return
        self._narrowed_to = typed
        wanted = folded(typed)
        rows = [c for c in self._candidates if all(w in folded(c.label) for w in wanted.split())]
        rows.sort(key=lambda row: folded(row.label) != wanted)
        if self._new and typed and not (rows and folded(rows[0].label) == wanted):
            rows.append(Candidate("", typed, self._new))
        self.table.show(_COLUMNS, rows, lambda row: row, keep_cursor=False)

    def offer_also(self, more: Iterable[Candidate]) -> None:
        """Add rows below the matches, until the next letter is typed."""
        self._narrow()
        self.table.show(_COLUMNS, [*self.table.rows, *more], lambda row: row)

    @on(RowTable.Chosen)
    def action_accept(self) -> None:
        self._narrow()  # Enter can arrive before the news of the last letter.
        if self.table.current:
            self.close(self.table.current)
