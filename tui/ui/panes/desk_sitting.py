"""The Desk during a session: the timer, the notes, and what you knew already."""

from dataclasses import replace

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Digits, TextArea

from tui.clock import MINUTE
from tui.text import duration
from tui.ui import blocks, previews
from tui.ui.core import InCore
from tui.ui.flows import studying
from tui.ui.keys import END, bind
from tui.ui.panes.recall import Recall
from tui.ui.sitter import TICK, clock_face
from tui.ui.widgets.line import Lines
from tui.ui.widgets.reader import Reader
from tui.ui.widgets.text_boxes import TextBox

_RECENT_CHARACTERS = 160


class NotesBox(InCore, TextBox):
    BINDINGS = [
        replace(END, action="screen.end_session"),  # In place of the text area's "end of line".
        bind("notes.leave", "escape", "Leave notes", "Leave the notes, so that letters are keys"),
    ]

    def action_leave(self) -> None:
        sitting = self.core.sitter.sitting
        if sitting and sitting.ended:
            self.core.launch(studying.end(self.core, offer_grade=False))
        else:
            self.screen.set_focus(self.screen.query_one("#topic-note"))


class SittingView(InCore, Horizontal):
    BINDINGS = [
        bind("sitting.write", "i,enter", "Write", "Go back to the notes"),
        bind("sitting.keep_gap", "ctrl+g", "Keep gap", "Count the time that was left out"),
        bind("sitting.link", "ctrl+l", "Link", "Insert a link to the recalled page"),
        bind("sitting.open_page", "ctrl+o", "Open page", "Read the recalled page"),
        bind("sitting.next_page", "ctrl+n", "Next page", "Move on to the next recalled page"),
        bind("sitting.save", "ctrl+s", "Save", "Save now, as happens every second", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(classes="sides")
        self.notes = NotesBox(placeholder="Write as you study. Every second is saved.")
        self.notes.add_class("frame").border_title = "Notes"
        self.digits = Digits("0:00")
        self.status = Lines(self._status, id="sitting-status")
        self.note = Reader("Topic", id="topic-note")
        self.last_time = Reader("Last time")
        self.recall = Recall()
        self._holds_a_session = False
        self._sides_show: object = None

    def compose(self) -> ComposeResult:
        yield Vertical(
            Horizontal(self.digits, self.status, id="timer"), self.notes, classes="major"
        )
        yield Vertical(self.note, self.last_time, self.recall)

    def on_mount(self) -> None:
        self.core.sitter.typed_early = self._typed_early

    def _typed_early(self) -> str:
        return "" if self._holds_a_session else self.notes.words

    @property
    def first_focus(self) -> Widget:
        return self.notes

    @property
    def place(self) -> tuple[str, int] | None:
        sitting = self.core.sitter.sitting
        return (sitting.path, 0) if sitting else None

    def _title(self) -> str:
        sitter = self.core.sitter
        if sitter.sitting is None:
            return sitter.starting
        return self.core.snapshot.vault.title(sitter.sitting.running.topic_id)

    def _status(self, width: int) -> list[Text]:
        sitting = self.core.sitter.sitting
        title = blocks.words(self.core, self._title(), "title")
        if sitting is None:
            return [title, Text("Starting…", "muted")]
        timer = sitting.timer
        state = Text("‖ Paused", "warn") if timer.is_paused else Text("● Studying", "good")
        if sitting.ended:
            leave = self.core.key_for("notes.leave")
            state = Text(f"■ Ended elsewhere · {leave} closes", "warn")
        elif timer.gap:
            state.append(f" · {duration(timer.gap // MINUTE or 1)} gap left out", "warn")
        saved = Text("Saving…" if sitting.unsaved else "Saved", "muted")
        if sitting.failure:
            saved = blocks.words(self.core, f"Not saved: {sitting.failure}", "bad")
        return [title, state, saved]

    def update(self, event: str) -> None:
        sitter = self.core.sitter
        if sitter.sitting is None and self._holds_a_session:
            self.notes.load("")
            self._holds_a_session = False
        elif sitter.sitting and sitter.typed is None:
            self._load(sitter.sitting.notes)
        face = clock_face(sitter.sitting.timer.studied if sitter.sitting else 0)
        if face != self.digits.value:
            self.digits.update(face)
        self.digits.set_class(bool(sitter.sitting and sitter.sitting.timer.is_paused), "paused")
        before = self.status.lines[1:2]
        self.status.update()
        if before != self.status.lines[1:2]:
            self.refresh_bindings()
        if event != TICK and sitter.sitting:
            self._show_sides(sitter.sitting.running.topic_id)

    def _load(self, notes: str) -> None:
        """Words typed while the session was starting are kept, after the draft's."""
        early = self._typed_early()
        if notes or not early:
            self.notes.load(notes)
            self.notes.move_cursor(self.notes.document.end)
            self.notes.insert(early)
        self._holds_a_session = True
        self.core.sitter.typed = lambda: self.notes.words

    def _show_sides(self, topic_id: str) -> None:
        core, snapshot = self.core, self.core.snapshot
        showing = (topic_id, snapshot.vault, snapshot.memory, snapshot.study.history, core.inks)
        if showing == self._sides_show:
            return
        self._sides_show = showing
        topic = snapshot.vault.by_id.get(topic_id)
        absent = [Text("No note has this topic's id.", "muted")]
        text = previews.note_text(core, topic.path) if topic else absent
        self.note.show(text, topic_id, topic.path if topic else "Topic")
        sessions = snapshot.study.history.sessions
        last = next((s for s in sessions if s.topic_id == topic_id and s.gist), None)
        if last:
            title = f"Last time · {previews.when(core, last.start)}"
            self.last_time.show(previews.note_text(core, last.path), last.id, title)
        else:
            self.last_time.show(*previews.working_memory(core))
        self._look_up()

    @on(TextArea.Changed)
    def _look_up(self) -> None:
        if not self._holds_a_session:
            return
        row, column = self.notes.cursor_location
        lines = self.notes.document.lines
        recent = " ".join([*lines[max(0, row - 2) : row], lines[row][:column]])
        self.recall.look_up(f"{self._title()} {recent[-_RECENT_CHARACTERS:]}")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        sitting, recalled = self.core.sitter.sitting, self.recall.current
        applies = {
            "write": not self.notes.has_focus,
            "keep_gap": sitting and sitting.timer.gap,
            "link": recalled,
            "open_page": recalled,
            "next_page": len(self.recall.rows) > 1,
            "save": sitting,
        }
        return bool(applies.get(action, True))

    def action_write(self) -> None:
        self.screen.set_focus(self.notes)

    def action_keep_gap(self) -> None:
        if sitting := self.core.sitter.sitting:
            sitting.timer.keep_gap()
            self.core.sitter.save()

    def action_save(self) -> None:
        self.core.sitter.save()

    def action_link(self) -> None:
        if page := self.recall.current:
            self.notes.insert(f"[[{self.core.workspace.scanner.redact(page.id)}]]")
            self.action_write()

    def action_open_page(self) -> None:
        self.recall.action_read()

    def action_next_page(self) -> None:
        self.recall.move_to((self.recall.cursor + 1) % len(self.recall.rows))
