"""The Desk between sessions: what to study next, and where you left off."""

from typing import NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from tui.clock import local_day
from tui.study.agenda import BLOCKED, DUE, LATER, READY, agenda
from tui.study.drafts import Draft
from tui.study.topics import MASTERED, Topic
from tui.ui import blocks, previews
from tui.ui.core import InCore
from tui.ui.dialogs.pick import Candidate
from tui.ui.flows import recovering, studying, topics
from tui.ui.keys import bind
from tui.ui.widgets.listing import Listing, Sheet
from tui.ui.widgets.reader import Reader
from tui.ui.widgets.table import Column, RowTable

RUNNING, DRAFT = "running", "draft"
_INKS = {RUNNING: "good", DRAFT: "warn", DUE: "warn", READY: "good", BLOCKED: "bad", LATER: "muted"}
_DRAFTS_SHOWN = 3

WELCOME = """# Welcome to studydesk

Press **{key}**, type what you want to study, and the timer starts.

- Your notes are saved every second, as Markdown in this folder.
- When you end a session, a grade decides when the topic comes up again.
- What is worth keeping can be distilled into a memory of cited pages.

Nothing is written here until you begin.
"""


class Entry(NamedTuple):
    state: str
    title: str
    why: str
    topic: Topic | None = None
    draft: Draft | None = None

    @property
    def path(self) -> str:
        return self.draft.file.path if self.draft else self.topic.path if self.topic else ""


_SHEET: Sheet[Entry] = Sheet(
    "Today",
    [
        Column("", lambda row: (row.state, _INKS[row.state]), 7),
        Column("Topic", lambda row: row.title),
        Column("Why", lambda row: (row.why, "muted"), 17),
        Column(
            "Mastery",
            lambda row: (f"{row.topic.mastery:.0%}" if row.topic else "", "muted"),
            7,
            right=True,
            from_width=60,
        ),
    ],
    key=lambda row: row.path,
    words=lambda row: f"{row.state} {row.title} {row.why}",
)


class Queue(InCore, Horizontal):
    BINDINGS = [
        bind("desk.open", "enter", "Study", "Start a session on this topic"),
        bind("desk.recover", "enter", "Recover", "Resume or end what was left unfinished"),
        bind("desk.everything", "b", "Blocked", "Show or hide the blocked and later topics"),
        bind("desk.distil", "d", "Distil", "Distil the last session's notes into memory"),
        bind("desk.review", "r", "Review", "Grade your recall of this topic"),
        bind("desk.scores", "s", "Scores", "Set this topic's four mastery scores"),
        bind("desk.adopt", "a", "Adopt", "Make a note in this folder a topic"),
    ]

    def __init__(self) -> None:
        super().__init__(classes="sides")
        self.listing = Listing(_SHEET)
        self.memory = Reader("Working memory", id="working-memory")
        self.detail = Reader("Topic")
        self._everything = False

    def compose(self) -> ComposeResult:
        yield Vertical(self.listing, self.memory, classes="major")
        yield self.detail

    @property
    def first_focus(self) -> Widget:
        return self.listing.table if self.listing.visible else self.detail

    @property
    def place(self) -> tuple[str, int] | None:
        row = self.listing.current
        return (row.path, 0) if row and row.path else None

    def _unfinished(self) -> list[Entry]:
        study, title = self.core.snapshot.study, self.core.snapshot.vault.title
        rows = [
            Entry(DRAFT, title(draft.topic_id), previews.draft_age(self.core, draft), draft=draft)
            for draft in study.waiting_drafts[:_DRAFTS_SHOWN]
        ]
        if study.running:
            why = "in another window" if self.core.workspace.is_being_timed else "resume or end"
            left = Entry(RUNNING, title(study.running.topic_id), why, None, study.open_draft)
            rows.insert(0, left)
        return rows

    def update(self, event: str = "") -> None:
        core, snapshot = self.core, self.core.snapshot
        items = agenda(snapshot.vault, local_day(core.workspace.clock()))
        today = [item for item in items if item.state in (DUE, READY)]
        shown = items if self._everything or self.listing.box.value or not today else today
        rows = [Entry(state, topic.title, why, topic) for state, topic, why, _ in shown]
        hidden = len(items) - len(shown)
        self.listing.show([*self._unfinished(), *rows], f"{hidden} blocked or later" * bool(hidden))
        is_new = not items and not self.listing.table.rows and not self.listing.box.value
        if is_new != self.has_class("welcome"):
            self.set_class(is_new, "welcome")
            self.screen.set_focus(self.detail if is_new else self.listing.table)
        self.memory.show(*previews.working_memory(core))

    @on(Listing.Filtered)
    def _filter_all_topics(self) -> None:
        if self.core.monitor.snapshot:
            self.update()

    @on(RowTable.Moved)
    def _preview(self) -> None:
        core, row = self.core, self.listing.current
        if self.has_class("welcome"):
            text = WELCOME.format(key=core.key_for("desk.open"))
            self.detail.show(blocks.markdown(core, text), "welcome", "studydesk")
        elif row and row.topic:
            advice = f"Scores of {MASTERED:.0%} on those unblock it. You can study it anyway."
            why = [
                blocks.words(core, f"Blocked: {row.why}", "bad"),
                Text(advice, "muted"),
                blocks.GAP,
            ]
            why *= row.state == BLOCKED
            self.detail.show([*why, *previews.of_topic(core, row.topic)], row.path, row.title)
        elif row:
            said = Text("A draft is waiting.", "warn")
            if row.state == RUNNING:
                timed = core.workspace.is_being_timed
                said.plain = "Another window is timing it." if timed else "It was left running."
            text_of = previews.of_draft(core, row.draft) if row.draft else []
            self.detail.show([said, blocks.GAP, *text_of], row.path, row.title)
        else:
            self.detail.show([], title="Topic")
        self.refresh_bindings()

    def reveal(self, path: str) -> None:
        if not self.listing.select(path):
            self._everything = True
            self.update()
            self.listing.select(path)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        snapshot, row = self.core.monitor.snapshot, self.listing.current
        if snapshot is None:
            return False
        last, unfinished = snapshot.study.history.last_ended, row and row.state in (RUNNING, DRAFT)
        applies = {
            "open": not unfinished,
            "recover": unfinished,
            "everything": snapshot.vault.topics,
            "distil": last and last.gist,
            "review": row and row.topic,
            "scores": row and row.topic,
            "adopt": snapshot.vault.others,
        }
        return bool(applies.get(action, True))

    @on(RowTable.Chosen)
    def action_open(self) -> None:
        core, row = self.core, self.listing.current
        if row and row.state == RUNNING:
            core.launch(studying.take_up(core))
        elif row and row.draft:
            core.launch(recovering.recover(core, row.draft))
        else:
            picked = Candidate(row.topic.id, row.title) if row and row.topic else None
            core.launch(studying.start(core, picked))

    action_recover = action_open

    def action_everything(self) -> None:
        self._everything = not self._everything
        self.update()

    def action_distil(self) -> None:
        from tui.ui.flows.ingesting import distil

        if last := self.core.snapshot.study.history.last_ended:
            self.core.launch(distil(self.core, last.id))

    def action_review(self) -> None:
        if (row := self.listing.current) and row.topic:
            self.core.launch(topics.grade(self.core, row.topic))

    def action_scores(self) -> None:
        if (row := self.listing.current) and row.topic:
            self.core.launch(topics.score(self.core, row.topic))

    def action_adopt(self) -> None:
        self.core.launch(topics.adopt(self.core))
