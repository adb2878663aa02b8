"""The Desk during a session: the timer, the notes, and what you knew already."""

from dataclasses import replace

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Digits, TextArea

from tui.api import reading
from tui.api.session_keeper import TICK
from tui.clock import MINUTE, SECOND
from tui.text import clock_face, duration
from tui.ui import blocks, previews
from tui.ui.features.desk.recall import Recall
from tui.ui.flows import studying
from tui.ui.keys import END, bind
from tui.ui.shell import InShell, flow, read
from tui.ui.widgets.editor import Editor
from tui.ui.widgets.line import Lines
from tui.ui.widgets.reader import Reader

_RECENT_CHARACTERS = 160


class NotesBox(Editor):
    BINDINGS = [
        replace(END, action="screen.end_session"),  # In place of the text area's "end of line".
        bind("notes.leave", "escape", "Leave notes", "Leave the notes, so that letters are keys"),
    ]

    @flow
    async def action_leave(self) -> None:
        session = self.shell.keeper.session
        if session and session.ended:
            await studying.end(offer_grade=False)
        else:
            self.screen.set_focus(self.screen.query_one("#topic-note"))


class SessionView(InShell, Horizontal):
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
        self.status = Lines(self._status, id="session-status")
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
        self.shell.keeper.typed_early = self._typed_early

    def _typed_early(self) -> str:
        return "" if self._holds_a_session else self.notes.words

    @property
    def first_focus(self) -> Widget:
        return self.notes

    @property
    def place(self) -> tuple[str, int] | None:
        session = self.shell.keeper.session
        return (session.path, 0) if session else None

    def _title(self) -> str:
        keeper = self.shell.keeper
        if keeper.session is None:
            return keeper.title
        return self.api.title(keeper.session.running.topic_id)

    def _status(self, width: int) -> list[Text]:
        session = self.shell.keeper.session
        title = blocks.words(self._title(), "title")
        if session is None:
            return [title, Text("Starting…", "muted")]
        timer = session.timer
        state = Text("‖ Paused", "warn") if timer.is_paused else Text("● Studying", "good")
        if session.ended:
            leave = self.shell.key_for("notes.leave")
            state = Text(f"■ Ended elsewhere · {leave} closes", "warn")
        elif timer.gap:
            state.append(f" · {duration(timer.gap // MINUTE or 1)} gap left out", "warn")
        saved = Text("Saving…" if session.unsaved else "Saved", "muted")
        if session.failure:
            saved = blocks.words(self.shell.safe(f"Not saved: {session.failure}"), "bad")
        return [title, state, saved]

    def update(self, event: str) -> None:
        keeper = self.shell.keeper
        if keeper.session is None and self._holds_a_session:
            self.notes.load("")
            self._holds_a_session = False
        elif keeper.session and keeper.typed is None:
            self._load(keeper.session.notes)
        face = clock_face(keeper.session.timer.studied // SECOND if keeper.session else 0)
        if face != self.digits.value:
            self.digits.update(face)
        self.digits.set_class(bool(keeper.session and keeper.session.timer.is_paused), "paused")
        before = self.status.lines[1:2]
        self.status.update()
        if before != self.status.lines[1:2]:
            self.refresh_bindings()
        if event != TICK and keeper.session:
            self._show_sides(keeper.session.running.topic_id)

    def _load(self, notes: str) -> None:
        """Words typed while the session was starting are kept, after the draft's."""
        early = self._typed_early()
        if notes or not early:
            self.notes.load(notes)
            self.notes.move_cursor(self.notes.document.end)
            self.notes.insert(early)
        self._holds_a_session = True
        self.shell.keeper.typed = lambda: self.notes.words

    def _show_sides(self, topic_id: str) -> None:
        showing = (topic_id, self.api.monitor.version, self.shell.inks)
        if showing == self._sides_show:
            return
        self._sides_show = showing
        if topic := self.api.topics.get(topic_id):
            self.note.show(previews.text_of(read(reading.read(topic.path))), topic.path, topic.path)
        else:
            self.note.show([Text("No note has this topic's id.", "muted")], topic_id, "Topic")
        last = read(reading.last_notes(topic_id))
        if last and isinstance(last.facts, reading.Session):
            title = f"Last time · {previews.when(last.facts.start, last.facts.offset)}"
            self.last_time.show(previews.text_of(last), last.path, title)
        else:
            self.last_time.show(*previews.working_memory())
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
        session, recalled = self.shell.keeper.session, self.recall.current
        applies = {
            "write": not self.notes.has_focus,
            "keep_gap": session and session.timer.gap,
            "link": recalled,
            "open_page": recalled,
            "next_page": len(self.recall.rows) > 1,
            "save": session,
        }
        return bool(applies.get(action, True))

    def action_write(self) -> None:
        self.screen.set_focus(self.notes)

    def action_keep_gap(self) -> None:
        self.shell.keeper.keep_gap()

    def action_save(self) -> None:
        self.shell.keeper.save()

    def action_link(self) -> None:
        if page := self.recall.current:
            self.notes.insert(f"[[{page.path.rpartition('/')[2].removesuffix('.md')}]]")
            self.action_write()

    def action_open_page(self) -> None:
        self.recall.action_read()

    def action_next_page(self) -> None:
        self.recall.move_to((self.recall.cursor + 1) % len(self.recall.rows))
