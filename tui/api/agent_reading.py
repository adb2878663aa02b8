"""What an agent may read. Each use case is a tool, and its docstring is written for the agent."""

from datetime import date
from typing import NamedTuple

from tui.api import asking, browsing, cards, linting, reading, status as stores, topics
from tui.api.agent_paths import is_permitted, permitted
from tui.api.requests import query
from tui.errors import NothingToDo, Refused
from tui.files.disk import LEDGER_LIMIT, NOTE_LIMIT
from tui.index import parts
from tui.index.extraction import TEXT
from tui.memory.layout import ORIGINALS
from tui.workspace.workspace import Workspace

MOST_ROWS = 200
PART_CHARACTERS = 40_000


def _checked(limit: int) -> int:
    if not 1 <= limit <= MOST_ROWS:
        raise Refused(f"limit must be from 1 to {MOST_ROWS}")
    return limit


class Hit(NamedTuple):
    kind: str
    path: str
    line: int
    snippet: str


class Hits(NamedTuple):
    matches: list[Hit]


@query
def search(workspace: Workspace, query: str, limit: int = 10) -> Hits:
    """Search the learner's notes, sessions, pages and kept sources, best match first.

    Give a few words or a question. Pass a match's path to `read`.
    A "quoted phrase", tag:NAME, path:PART and kind:KIND narrow the search.
    """
    found = asking.search(query, _checked(limit)).answer(workspace)
    return Hits(
        [
            Hit(match.kind, match.path, match.line, match.plain_snippet)
            for match in found
            if is_permitted(workspace, match.path)
        ]
    )


class Part(NamedTuple):
    path: str
    line: int
    text: str
    next_line: int | None


def whole_text(workspace: Workspace, path: str) -> str:
    """Masked before it is cut, since half a secret would not be recognised."""
    real = permitted(workspace, path)
    file = workspace.disk.read(real, LEDGER_LIMIT if real.startswith(ORIGINALS) else NOTE_LIMIT)
    return workspace.scanner.mask(file.required().text)


@query
def read(workspace: Workspace, path: str, line: int = 1) -> Part:
    """Read a note, session, page or kept source, by its path in the workspace.

    A long file comes in parts: while next_line is not null, call again with it as `line`.
    """
    lines = whole_text(workspace, path).split("\n")
    if not 1 <= line <= len(lines):
        raise NothingToDo(f"{path} has lines 1 to {len(lines)}")
    end, size = line, len(lines[line - 1])
    while end < len(lines) and (size := size + len(lines[end]) + 1) <= PART_CHARACTERS:
        end += 1
    return Part(path, line, "\n".join(lines[line - 1 : end]), end + 1 if end < len(lines) else None)


@query
def links(workspace: Workspace, path: str) -> browsing.Links:
    """The links in a file, and the files that link to it. A missing target has a null file."""
    real = permitted(workspace, path)
    workspace.disk.read(real).required()
    if parts.kind_of(real) == parts.NOTE:
        return browsing.links_of(real).answer(workspace)
    workspace.refresh(*parts.PARTS, layers=TEXT)
    return browsing.Links(
        reading.links_from(real).answer(workspace), browsing.backlinks(real).answer(workspace)
    )


class Status(NamedTuple):
    sessions: stores.SessionsStatus
    memory: stores.MemoryStatus


@query
def status(workspace: Workspace) -> Status:
    """The running study session, waiting drafts, counts of sessions and pages, and any damage."""
    return Status(stores.sessions().answer(workspace), stores.memory().answer(workspace))


class NextTopic(NamedTuple):
    topic_id: str
    title: str
    path: str
    course: str | None
    state: str
    reason: str
    due: date | None
    mastery: float


class Next(NamedTuple):
    topics: list[NextTopic]


@query
def next_topics(workspace: Workspace) -> Next:
    """What to study today: topics whose review is due, then a few new ones."""
    queue = topics.queue().answer(workspace)
    today = (item for item in queue.items if topics.is_for_today(item, queue.new_today))
    return Next(
        [
            NextTopic(t.id, t.title, t.path, t.course or None, state, reason, due, t.mastery)
            for state, t, reason, due in today
            if is_permitted(workspace, t.path)
        ]
    )


class DueCards(NamedTuple):
    total: int
    cards: list[cards.CardInfo]


@query
def due_cards(workspace: Workspace, deck: str = "", limit: int = 20) -> DueCards:
    """Today's flashcards in the order of review, with their answers. `deck` narrows them."""
    listed = cards.listing(cards.Scope(deck), due=True).answer(workspace)
    due = [card for card in listed if is_permitted(workspace, card.file)]
    return DueCards(len(due), due[: _checked(limit)])


class Flaw(NamedTuple):
    code: str
    severity: str
    file: str
    line: int
    message: str


class Flaws(NamedTuple):
    total: int
    findings: list[Flaw]


@query
def findings(workspace: Workspace, limit: int = 50) -> Flaws:
    """What lint finds, the gravest first: secrets, broken links, missing citations and more."""
    found = [
        Flaw(each.code, each.severity, each.file, each.line, each.message)
        for each in linting.lint().answer(workspace).active
        if parts.kind_of(each.path) != parts.NOTE or is_permitted(workspace, each.path)
    ]
    found.sort(key=lambda flaw: linting.SEVERITIES.index(flaw.severity))
    return Flaws(len(found), found[: _checked(limit)])


TOOLS = (search, read, links, status, next_topics, due_cards, findings)
