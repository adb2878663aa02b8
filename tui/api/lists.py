"""The long lists of the screens: sessions, pages, sources and the log."""

from collections.abc import Sequence
from typing import NamedTuple

from tui.api.reading import topic_title
from tui.api.requests import query
from tui.files.disk import LEDGER_LIMIT
from tui.index import parts, rows, stores
from tui.index.rows import Selection
from tui.markdown.yaml_core import as_text
from tui.memory import layout, views
from tui.memory.registry import stored_registry
from tui.study.sessions.confirmed import Session
from tui.workspace.workspace import Workspace

_TITLE = "(SELECT min(title) FROM topics WHERE topics.id = topic_id)"
_NEWEST = "start DESC, id DESC"
SESSION_ORDERS = {
    "newest first": _NEWEST,
    "oldest first": "start, id",
    "longest first": f"minutes DESC, {_NEWEST}",
    "by topic": f"lower(coalesce({_TITLE}, topic_id)), {_NEWEST}",
}
PAGE_ORDERS = {
    "by domain": "iif(domain = '', 'no domain', domain)",
    "by class": "iif(classes = '', 'no class', classes)",
}


class SessionRow(NamedTuple):
    session: Session
    topic: str


class PageRow(NamedTuple):
    name: str
    title: str
    domain: str
    classes: str
    is_damaged: bool
    contradicts: bool

    @property
    def path(self) -> str:
        return layout.store_path(self.name)


@query
def select_sessions(workspace: Workspace, words: str, order: str) -> Selection:
    by_topic = (
        "topic_id IN (SELECT id FROM topics WHERE instr(words, ?)) OR instr(lower(topic_id), ?)"
    )
    matches = f"(instr(sessions.words, ?) OR {by_topic})"
    return rows.select(
        workspace.index, "sessions WHERE NOT is_copy", matches, words, SESSION_ORDERS[order]
    )


@query
def session_rows(workspace: Workspace, ids: Sequence[int]) -> dict[int, SessionRow]:
    def row(facts: bytes) -> SessionRow:
        session = stores.revived_session(workspace.index, facts)
        return SessionRow(session, session.titled(topic_title(workspace.index, session.topic_id)))

    return rows.fetch(workspace.index, "sessions", "facts", ids, row)


@query
def select_pages(workspace: Workspace, words: str, order: str) -> Selection:
    group = PAGE_ORDERS[order]
    return rows.select(
        workspace.index, "pages WHERE true", "instr(words, ?)", words, f"{group}, name", group
    )


@query
def page_rows(workspace: Workspace, ids: Sequence[int]) -> dict[int, PageRow]:
    return rows.fetch(workspace.index, "pages", ", ".join(PageRow._fields), ids, PageRow)


@query
def file_id(workspace: Workspace, path: str) -> int | None:
    return rows.file_id(workspace.index, path)


class SourceRow(NamedTuple):
    hash: str
    title: str
    licence: str
    last_ingest: str
    pages: list[str]
    details: list[tuple[str, str]]


@query
def sources(workspace: Workspace) -> list[SourceRow]:
    registry = stored_registry(workspace.disk)
    kept = stores.paths_from(workspace.index, f"{layout.ORIGINALS}/")
    originals = {path.rpartition("/")[2].partition(".")[0]: path for path in kept}

    def row(key: str) -> SourceRow:
        entry = registry.entry(key)
        details = [
            ("Origin", as_text(entry.get("origin"))),
            ("Class", as_text(registry.consumer(key).get("class"))),
            ("Licence", licence := as_text(entry.get("licence"))),
            ("Words", as_text(entry.get("source_token_count"))),
            ("First ingest", as_text(entry.get("first_ingest"))),
            ("Last ingest", last := as_text(entry.get("last_ingest"))),
            ("Ingests", as_text(entry.get("ingest_count"))),
            ("Original", originals.get(key, "not kept").removeprefix(parts.FOLDERS[parts.MEMORY])),
            ("Hash", key),
        ]
        return SourceRow(key, registry.title(key), licence, last, registry.pages_of(key), details)

    return sorted(map(row, registry.entries), key=lambda source: source.last_ingest, reverse=True)


class LogRow(NamedTuple):
    number: int
    stamp: str
    event: str


@query
def log(workspace: Workspace) -> list[LogRow]:
    entries = views.log_entries(workspace.disk.read(layout.LOG, LEDGER_LIMIT).text)
    return [LogRow(number, *entry) for number, entry in enumerate(entries)][::-1]
