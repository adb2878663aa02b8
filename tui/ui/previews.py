"""How each kind of thing reads in a preview."""

from rich.text import Text

from tui.clock import MINUTE, local, local_day
from tui.files.frontmatter import body_of
from tui.files.yaml_core import as_text
from tui.memory import layout, schema
from tui.memory.document import read_document
from tui.memory.pages import Page
from tui.study import prerequisites
from tui.study.drafts import Draft
from tui.study.sessions import Session, own_words
from tui.study.topics import SCORES, Topic, note_stem
from tui.text import age, duration
from tui.ui.blocks import GAP, Blocks, facts, links, markdown, verbatim, words
from tui.ui.charts import gauge
from tui.ui.core import Core
from tui.workspace.monitor import Snapshot

_MOST_BRANCHES = 60


def thing_at(snapshot: Snapshot, path: str) -> Page | Session | Draft | Topic | None:
    study = snapshot.study
    if path.startswith(layout.FOLDER):
        return snapshot.memory.pages.get(layout.page_name(path))
    session = study.history.by_id.get(note_stem(path))
    drafts = (draft for draft in study.drafts if draft.file.path == path)
    topics = (topic for topic in snapshot.vault.topics if topic.path == path)
    return session if session and session.path == path else next(drafts, None) or next(topics, None)


def title_of(core: Core, path: str) -> str:
    title = core.snapshot.vault.title
    match thing_at(core.snapshot, path):
        case Page() | Topic() as named:
            return named.title
        case Session() as session:
            return f"{title(session.topic_id)}, {session.day or 'undated'}"
        case Draft() as draft:
            return f"{title(draft.topic_id)}, draft"
    return path


def of_path(core: Core, path: str) -> Blocks:
    match thing_at(core.snapshot, path):
        case Page() as page:
            return of_page(core, page)
        case Session() as session:
            return of_session(core, session)
        case Draft() as draft:
            return of_draft(core, draft)
        case Topic() as topic:
            return of_topic(core, topic)
    return note_text(core, path)


def note_text(core: Core, path: str) -> Blocks:
    file = core.workspace.disk.read(path)
    return markdown(core, own_words(body_of(file)), file.detail or "No notes.")


def working_memory(core: Core) -> tuple[Blocks, str, str]:
    """The text of hot.md, with a subject and a title for its reader."""
    hot, latest = core.snapshot.study.hot, core.snapshot.study.history.latest
    if latest is None:
        return [Text("Your last session's notes will show here.", "muted")], "", "Working memory"
    absent = "The last session has no notes." if hot.note else "hot.md needs a rebuild."
    text = markdown(core, own_words(hot.note.body) if hot.note else "", absent)
    return text, hot.file.path, f"Working memory · {core.snapshot.vault.title(latest.topic_id)}"


def when(core: Core, instant: int | None, offset: int | None = None) -> str:
    if instant is None:
        return "undated"
    moment = local(instant, offset)
    this_year = moment.year == local_day(core.workspace.clock()).year
    return f"{moment:%a %d %b %H:%M}" if this_year else f"{moment:%Y-%m-%d %H:%M}"


def of_session(core: Core, session: Session) -> Blocks:
    clamped = Text(f"{duration(session.minutes)}, clamped: the real time is not known", "warn")
    rows: list[tuple[str, str | Text]] = [
        ("Topic", core.snapshot.vault.title(session.topic_id)),
        ("Began", when(core, session.start, session.offset)),
        ("Time", clamped if session.clamped else duration(session.minutes)),
        ("Continues", session.continues),
        (
            "Pages",
            links(core, core.snapshot.memory.linking_to.get(layout.link_key(session.id), ())),
        ),
    ]
    return [facts(core, rows), GAP, *note_text(core, session.path)]


def draft_age(core: Core, draft: Draft) -> str:
    touched = draft.last_touched
    return "undated" if touched is None else age((core.workspace.clock() - touched) // MINUTE)


def of_draft(core: Core, draft: Draft) -> Blocks:
    rows: list[tuple[str, str | Text]] = [
        ("Topic", core.snapshot.vault.title(draft.topic_id)),
        ("Began", when(core, draft.start)),
        ("Last saved", draft_age(core, draft)),
        ("Damaged", words(core, draft.problem, "bad")),
    ]
    text = markdown(core, draft.notes, "No notes.") if draft.note else verbatim(core, draft.notes)
    return [facts(core, rows), GAP, *text]


def _needs(core: Core, topic: Topic) -> Blocks:
    vault = core.snapshot.vault
    lines: Blocks = []
    for guide, topic_id, needed, seen in prerequisites.tree(vault, topic):
        if len(lines) == _MOST_BRANCHES:
            return [*lines, Text("… `studydesk topic tree` prints the rest", "muted")]
        state = ("missing", "bad")
        if needed:
            state = ("✓", "good") if needed.mastered else (f"{needed.mastery:.0%}", "warn")
        again = (" see above" * seen, "muted")
        lines.append(
            Text.assemble((guide, "muted"), core.safe(vault.title(topic_id)), " ", state, again)
        )
    return lines


def of_topic(core: Core, topic: Topic) -> Blocks:
    mastery = gauge(topic.mastery, 12, "good").append(f" {topic.mastery:.0%}")
    scores = " · ".join(
        f"{name} {score:.0%}" for name, score in zip(SCORES, topic.scores, strict=True)
    )
    sessions = [s for s in core.snapshot.study.history.sessions if s.topic_id == topic.id]
    minutes = sum(session.minutes for session in sessions if not session.clamped)
    rows: list[tuple[str, str | Text]] = [
        ("Mastery", mastery),
        ("Scores", scores if any(topic.scores) else ""),
        (
            "Studied",
            f"{duration(minutes)}, last {when(core, sessions[0].start)}" if sessions else "",
        ),
        ("Level", topic.difficulty),
    ]
    needs = [GAP, Text("Needs", "muted"), *_needs(core, topic)] if topic.depends_on else []
    return [facts(core, rows), *needs, GAP, *note_text(core, topic.path)]


def of_page(core: Core, page: Page) -> Blocks:
    memory = core.snapshot.memory
    document = read_document(core.workspace.disk.read(page.path))
    if document.problem:
        problem = words(core, f"This page cannot be read: {document.problem}", "bad")
        return [problem, GAP, *verbatim(core, document.body)]
    source = schema.source_of(document.fields)
    rows: list[tuple[str, str | Text]] = []
    for entry in schema.entries(source):
        kind, licence = as_text(entry.get("class")), as_text(entry.get("licence"))
        absent = Text("none stated", "bad") if layout.is_external(kind) else ""
        rows += [
            ("Cites", schema.citation_text(entry)),
            ("Class", kind),
            ("Licence", licence or absent),
        ]
    rows += [
        ("Weighting", as_text(source.get("weighting_note"))),
        ("Linked from", links(core, memory.linking_to.get(layout.link_key(page.name), ()))),
    ]
    rivals = [
        Text.assemble(("≠ Contradicts ", "warn"), links(core, [other]))
        for holder, target in memory.contradictions(page)
        for other in [target if holder is page else holder]
    ]
    cited = facts(core, rows) if source else Text("No source is cited.", "warn")
    return [cited, *rivals, GAP, *markdown(core, document.body)]
