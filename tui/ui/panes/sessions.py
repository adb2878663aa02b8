"""Sessions: waiting drafts first, then the history."""

from collections.abc import Hashable

from textual import on

from tui.files.markdown import first_line
from tui.study.drafts import Draft
from tui.study.sessions import Session
from tui.text import duration
from tui.ui import previews
from tui.ui.blocks import Blocks
from tui.ui.flows import ingesting, recovering
from tui.ui.keys import bind
from tui.ui.panes.pane import ListPane
from tui.ui.widgets.listing import Order, Sheet
from tui.ui.widgets.table import Cell, Column, RowTable
from tui.workspace.health import counted_line

Row = Draft | Session


def _path(row: Row) -> str:
    return row.file.path if isinstance(row, Draft) else row.path


def _gist(row: Row) -> str:
    return row.gist if isinstance(row, Session) else row.problem or first_line(row.notes)


def _minutes(row: Row) -> float:
    return row.minutes if isinstance(row, Session) else float("inf")


class SessionsPane(ListPane[Row]):
    BINDINGS = [
        bind("sessions.recover", "enter", "Recover", "Resume, save or discard this draft"),
        bind("sessions.read", "enter", "Read", "Move to the session's text"),
        bind("sessions.discard", "x", "Discard", "Move this draft to the trash"),
        bind("sessions.distil", "d", "Distil", "Distil this session's notes into memory"),
        bind("sessions.correct", "c", "Correct", "Correct this session's minutes or topic"),
        bind("sessions.restore", "u", "Undo discard", "Bring a draft back from the trash"),
    ]

    def __init__(self) -> None:
        sheet: Sheet[Row] = Sheet(
            "Sessions",
            [
                Column("Began", self._began, 16),
                Column("Time", self._time, 11, right=True),
                Column("Topic", self._topic, share=5),
                Column("Notes", lambda row: (_gist(row), "muted"), share=4, from_width=66),
            ],
            key=_path,
            words=self._words,
            empty="No sessions yet. Start one from the Desk.",
            orders=[
                Order("newest first"),
                Order("oldest first", lambda row: (isinstance(row, Session), row.start or 0)),
                Order("longest first", lambda row: -_minutes(row)),
                Order("by topic", lambda row: (isinstance(row, Session), self._topic(row).lower())),
            ],
        )
        super().__init__(sheet, "Notes")
        self._showing: object = None

    def _began(self, row: Row) -> Cell:
        offset = row.offset if isinstance(row, Session) else None
        return previews.when(self.core, row.start, offset), "muted"

    def _topic(self, row: Row) -> str:
        return self.core.snapshot.vault.title(row.topic_id)

    def _time(self, row: Row) -> Cell:
        if isinstance(row, Draft):
            own = row in self.core.snapshot.study.own_drafts
            return ("running", "good") if own else ("draft", "warn")
        if row.clamped:
            return f"{row.minutes // 60}h clamped" if row.minutes >= 60 else "clamped", "warn"
        return duration(row.minutes)

    def _words(self, row: Row) -> str:
        kind = "draft" if isinstance(row, Draft) else f"{row.day} {'clamped' * row.clamped}"
        return f"{self._topic(row)} {_gist(row)} {row.id} {kind}"

    def update(self, event: str) -> None:
        study, topics = self.core.snapshot.study, self.core.snapshot.vault.topics
        history = study.history
        showing = (
            history.sessions,
            history.seen,
            study.drafts,
            study.running,
            topics,
            self.core.inks,
        )
        if showing == self._showing:  # As after a rebuild. A session's text may still be new.
            self.preview()
            return
        self._showing = showing
        remark = counted_line(len(history.sessions), history.seen) * bool(history.skipped)
        self.listing.show([*study.waiting_drafts, *study.own_drafts, *history.sessions], remark)

    def describe(self, row: Row) -> tuple[Blocks, Hashable, str]:
        return previews.of_path(self.core, _path(row)), row.id, row.id

    @property
    def place(self) -> tuple[str, int] | None:
        return (_path(row), 0) if (row := self.listing.current) else None

    def reveal(self, path: str) -> None:
        self.listing.select(path)

    def applies(self, action: str) -> bool:
        row, study = self.listing.current, self.core.snapshot.study
        applies = {
            "recover": isinstance(row, Draft),
            "discard": isinstance(row, Draft) and row not in study.own_drafts,
            "read": isinstance(row, Session) and not self.reader.has_focus,
            "distil": isinstance(row, Session) and row.gist,
            "correct": isinstance(row, Session),
            "restore": study.trash,
        }
        return bool(applies.get(action, True))

    @on(RowTable.Chosen)
    def action_recover(self) -> None:
        if isinstance(row := self.listing.current, Draft):
            self.core.launch(recovering.recover(self.core, row))

    def action_discard(self) -> None:
        if isinstance(row := self.listing.current, Draft):
            self.core.launch(recovering.discard(self.core, row))

    def action_distil(self) -> None:
        if row := self.listing.current:
            self.core.launch(ingesting.distil(self.core, row.id))

    def action_correct(self) -> None:
        if isinstance(row := self.listing.current, Session):
            self.core.launch(recovering.correct(self.core, row))

    def action_restore(self) -> None:
        self.core.launch(recovering.restore(self.core))
