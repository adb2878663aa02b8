"""The Memory screen's three tables: pages, the sources registry and the log."""

from typing import NamedTuple

from tui.files.disk import LEDGER_LIMIT, Disk
from tui.files.yaml_core import as_text
from tui.memory import layout, views
from tui.memory.pages import Page
from tui.memory.snapshot import Memory
from tui.ui.blocks import GAP, Blocks, facts, links
from tui.ui.core import Core
from tui.ui.widgets.listing import Order, Sheet
from tui.ui.widgets.table import Cell, Column


class SourceRow(NamedTuple):
    hash: str
    title: str
    licence: str
    last_ingest: str
    pages: list[str]


class LogRow(NamedTuple):
    number: int
    stamp: str
    event: str


def _classes(page: Page) -> str:
    return "+".join(page.classes) or "no class"


def _domain(page: Page) -> str:
    return page.domain or "no domain"


def _title(page: Page) -> Cell:
    return (
        (f"! {page.title}", "bad") if page.problem else "≠ " * bool(page.contradicts) + page.title
    )


PAGES: Sheet[Page] = Sheet(
    "Pages",
    [
        Column("", _title, share=5),
        Column(
            "",
            lambda page: (_classes(page).replace("external_", ""), "muted"),
            share=2,
            from_width=44,
        ),
    ],
    key=lambda page: page.path,
    words=lambda page: f"{page.title} {page.name} class:{_classes(page)} domain:{page.domain}",
    empty="No pages yet. Ingest a source, write a page, or distil a session's notes.",
    orders=[Order("by domain", _domain, _domain), Order("by class", _classes, _classes)],
)
SOURCES: Sheet[SourceRow] = Sheet(
    "Sources",
    [
        Column("Source", lambda row: row.title, share=2),
        Column("Licence", lambda row: (row.licence, "muted"), 13),
        Column("Pages", lambda row: str(len(row.pages)), 5, right=True),
    ],
    key=lambda row: row.hash,
    words=lambda row: f"{row.title} {row.licence} {row.hash}",
    empty="No source is registered.",
    orders=[Order("newest first"), Order("by title", lambda row: row.title.lower())],
)
LOG: Sheet[LogRow] = Sheet(
    "Log",
    [
        Column("When (UTC)", lambda row: (row.stamp, "muted"), 16),
        Column("Page written", lambda row: row.event.partition(" — ")[2] or row.event),
    ],
    key=lambda row: row.number,
    words=lambda row: f"{row.stamp} {row.event}",
    empty="The log is empty.",
)


def source_rows(memory: Memory) -> list[SourceRow]:
    registry = memory.registry
    rows = [
        SourceRow(
            key,
            registry.title(key),
            as_text(registry.entry(key).get("licence")),
            as_text(registry.entry(key).get("last_ingest")),
            registry.back_links(key),
        )
        for key in registry.entries
    ]
    return sorted(rows, key=lambda row: row.last_ingest, reverse=True)


def log_rows(disk: Disk) -> list[LogRow]:
    entries = views.log_entries(disk.read(layout.LOG, LEDGER_LIMIT).text)
    return [LogRow(number, *entry) for number, entry in enumerate(entries)][::-1]


def of_source(core: Core, row: SourceRow) -> Blocks:
    memory = core.snapshot.memory
    entry = memory.registry.entry(row.hash)
    details = [
        ("Origin", as_text(entry.get("origin"))),
        ("Class", as_text(memory.registry.consumer(row.hash).get("class"))),
        ("Licence", row.licence),
        ("Words", as_text(entry.get("source_token_count"))),
        ("First ingest", as_text(entry.get("first_ingest"))),
        ("Last ingest", row.last_ingest),
        ("Ingests", as_text(entry.get("ingest_count"))),
        ("Original", memory.originals.get(row.hash, "not kept")),
        ("Hash", row.hash),
    ]
    return [facts(core, details), GAP, *(links(core, [name]) for name in row.pages)]
