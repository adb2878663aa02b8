"""Memory: pages with their citations, the sources registry and the log."""

from collections.abc import Hashable
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from tui.api import lists, reading, sources
from tui.api.lists import PageRow, SourceRow
from tui.api.pages import store_path
from tui.api.reading import Contradiction, PageFacts, Reading
from tui.api.sources import About
from tui.ui import blocks, previews
from tui.ui.blocks import Blocks
from tui.ui.dialogs.waiting import slowly
from tui.ui.features.memory import citing, flows, sheets
from tui.ui.features.memory.original import OriginalReader
from tui.ui.flows import ingesting, searching, writing_pages
from tui.ui.keys import bind
from tui.ui.pane import ListPane
from tui.ui.shell import flow, latest_only, read
from tui.ui.widgets.listing import Sheet

_SHEETS: tuple[Sheet[Any], ...] = (sheets.PAGES, sheets.SOURCES, sheets.LOG)
_NEED_A_PAGE = ("write", "rename", "remove", "review")


class MemoryPane(ListPane[Any]):
    BINDINGS = [
        bind("memory.ask", "a", "Ask", "Ask a question, and file an answer back"),
        bind("memory.ingest", "i", "Ingest", "Turn files, a folder or a URL into cited pages"),
        bind("memory.original", "s", "Source", "Read the source's kept original, and quote it"),
        bind("memory.resolve", "c", "Compare", "See a contradiction side by side, and settle it"),
        bind("memory.links", "l", "Links", "Follow a link from this page, or to it"),
        bind("memory.back", "left_square_bracket,backspace", "Back"),
        bind("memory.forward", "right_square_bracket", "Forward"),
        bind("memory.new", "n", "New", "Write a new page"),
        bind("memory.write", "w", "Write", "Edit this page's text here"),
        bind("memory.view", "v", "View", "Switch between pages, sources and the log"),
        bind("memory.cite", "C", "Citation", "Correct the source's details, in all its pages"),
        bind("memory.rename", "r", "Rename", "Rename this page; links follow"),
        bind("memory.remove", "x", "Remove", "Move this page to the trash"),
        bind("memory.restore", "u", "Undo", "Bring a page back from the trash"),
        bind("memory.review", "R", "Review", "Ask your host command for advice on this page"),
        bind("memory.export", "X", "Export", "Copy the pages to a folder, with attribution"),
        bind("memory.read", "enter", "Read", "Move to the text", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(_SHEETS[0], "Page")
        self._sheet = _SHEETS[0]
        self._read: Reading | None = None  # The page in the reader.
        self._cited: list[About] = []  # The sources of the row under the cursor.
        self.original = OriginalReader()
        self.original.display = False

    def compose(self) -> ComposeResult:
        yield Horizontal(self.listing, self.reader.add_class("major"), classes="sides")
        yield self.original

    @property
    def first_focus(self) -> Widget:
        return self.original if self.original.display else self.listing.table

    @property
    def page(self) -> PageRow | None:
        row = self.listing.current
        return row if isinstance(row, PageRow) else None

    @property
    def _contradictions(self) -> list[Contradiction]:
        facts = self._read.facts if self.page and self._read else None
        return facts.contradictions if isinstance(facts, PageFacts) else []

    def update(self, event: str = "") -> None:
        if self._sheet is sheets.PAGES:
            self.workers.cancel_group(self, "ledger")
            self.listing.show((), sheet=sheets.PAGES)
        else:
            self._show_ledger()

    @latest_only("ledger")
    async def _show_ledger(self) -> None:
        sheet = self._sheet
        rows: list[Any] = await self.api.fetch(
            lists.sources() if sheet is sheets.SOURCES else lists.log()
        )
        self.listing.show(rows, sheet=sheet)

    def when_empty(self) -> Blocks:
        if self.api.holdings.pages:
            return []
        steps = {
            "memory.ingest": "take in a PDF, a book or a web page",
            "memory.new": "write a page of your own",
        }
        said = "Memory keeps what is worth keeping, as pages that each cite their source."
        keys = blocks.facts((self.shell.key_for(key), step) for key, step in steps.items())
        return [blocks.words(said), blocks.GAP, keys]

    def describe(self, row: Any) -> tuple[Blocks, Hashable, str]:
        self._cited = []
        if isinstance(row, PageRow):
            self._read = read(reading.read(row.path))
            self._cited = read(sources.cited_by(row.path))
            return previews.of_reading(self._read), row.path, row.name
        if isinstance(row, SourceRow):
            listed = (blocks.links([store_path(name)]) for name in row.pages)
            self._cited = read(sources.about(row.hash))
            _, author, date, url, doi, _ = self._cited[0].details
            facts = [("Author", author or "unknown"), ("Date", date or "unknown"), ("URL", url)]
            about = blocks.facts([*facts, ("DOI", doi), *row.details])
            return [about, blocks.GAP, *listed], row.hash, row.title
        return [blocks.words(row.event)], row.number, row.stamp

    @property
    def place(self) -> tuple[str, int] | None:
        return (self.page.path, 0) if self.page and not self.original.display else None

    def reveal(self, path: str, line: int = 0) -> None:
        """A page, or a line of a kept original."""
        if sources.hash_of_original(path):
            self.shell.launch(lambda: self._open_original(path, line))
            return
        self._show_original(False)
        self._show(path)

    async def _open_original(self, path: str, line: int = 0, page: str = "") -> None:
        reading = self.api.fetch(sources.original(path, page))
        original = await slowly("Opening the source", lambda _: reading)
        self._show_original(True)
        self.original.open(original, line or original.cited_line)

    def _show_original(self, is_shown: bool) -> None:
        if is_shown != self.original.display:
            self.original.display, self.query_one(".sides").display = is_shown, not is_shown
            self.screen.set_focus(self.first_focus)
            self.refresh_bindings()

    @on(OriginalReader.Closed)
    def _close_original(self) -> None:
        self._show_original(False)

    def _show(self, path: str) -> None:
        if self._sheet is not sheets.PAGES:
            self._sheet = sheets.PAGES
            self.update()
        self.listing.select(path)

    def applies(self, action: str) -> bool:
        if self.original.display:
            return False
        page, file = self.page, self._read
        applies = {
            **dict.fromkeys(_NEED_A_PAGE, page),
            **dict.fromkeys(("ask", "export"), self.api.holdings.pages),
            "original": self.listing.current and any(source.original for source in self._cited),
            "cite": self.listing.current and self._cited,
            "resolve": self._contradictions,
            "links": page and file and (file.linked_from or "[[" in file.text or "](" in file.text),
            "restore": self.api.holdings.trashed_pages,
        }
        return bool(applies.get(action, True))

    def action_view(self) -> None:
        self._sheet = _SHEETS[(_SHEETS.index(self._sheet) + 1) % len(_SHEETS)]
        self.update()

    @flow
    async def action_links(self) -> None:
        if self._read:
            await flows.choose_link(self._read)

    @flow
    async def action_ask(self) -> None:
        await searching.search(writing_pages.file_back)

    @flow
    async def action_ingest(self) -> None:
        await ingesting.ingest()

    @flow
    async def action_original(self) -> None:
        if source := await citing.one_of([source for source in self._cited if source.original]):
            await self._open_original(source.original, page=self.page.path if self.page else "")

    @flow
    async def action_cite(self) -> None:
        if source := await citing.one_of(self._cited):
            await citing.correct(source)

    @flow
    async def action_new(self) -> None:
        await writing_pages.new_page(self.page.domain if self.page else "")

    @flow
    async def action_write(self) -> None:
        if self.page:
            await writing_pages.edit(self.page.name)

    @flow
    async def action_rename(self) -> None:
        if self.page:
            await flows.rename(self.page.name)

    @flow
    async def action_remove(self) -> None:
        if self.page:
            await flows.remove(self.page.name)

    @flow
    async def action_resolve(self) -> None:
        if self._contradictions:
            await flows.resolve(self._contradictions[0])

    @flow
    async def action_review(self) -> None:
        if self.page:
            await flows.review(self.page.name)

    @flow
    async def action_restore(self) -> None:
        await flows.restore()

    @flow
    async def action_export(self) -> None:
        await flows.export()
