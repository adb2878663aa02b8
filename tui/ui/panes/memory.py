"""Memory: pages with their citations, the sources registry and the log."""

from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui.memory import layout
from tui.memory.pages import Page
from tui.ui import blocks, previews
from tui.ui.blocks import Blocks
from tui.ui.core import Core
from tui.ui.flows import curating, ingesting, navigating
from tui.ui.keys import bind
from tui.ui.panes import memory_sheets as sheets
from tui.ui.panes.pane import ListPane
from tui.ui.widgets.listing import Sheet

_SHEETS: tuple[Sheet[Any], ...] = (sheets.PAGES, sheets.SOURCES, sheets.LOG)
_NEED_A_PAGE = ("write", "rename", "remove", "review")


class MemoryPane(ListPane[Any]):
    BINDINGS = [
        bind("memory.ask", "a", "Ask", "Ask a question, and file an answer back"),
        bind("memory.ingest", "i", "Ingest", "Turn a file or a URL into cited pages"),
        bind("memory.resolve", "c", "Compare", "See a contradiction side by side, and settle it"),
        bind("memory.links", "l", "Links", "Follow a link from this page, or to it"),
        bind("memory.back", "left_square_bracket,backspace", "Back"),
        bind("memory.forward", "right_square_bracket", "Forward"),
        bind("memory.new", "n", "New", "Write a new page"),
        bind("memory.write", "w", "Write", "Edit this page's text here"),
        bind("memory.view", "v", "View", "Switch between pages, sources and the log"),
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
        self._behind: list[str] = []
        self._ahead: list[str] = []

    def compose(self) -> ComposeResult:
        yield Horizontal(self.listing, self.reader.add_class("major"), classes="sides")

    @property
    def page(self) -> Page | None:
        row = self.listing.current
        return row if isinstance(row, Page) else None

    def update(self, event: str = "") -> None:
        memory = self.core.snapshot.memory
        rows: list[Any] = list(memory.pages.values())
        if self._sheet is sheets.SOURCES:
            rows = sheets.source_rows(memory)
        elif self._sheet is sheets.LOG:
            rows = sheets.log_rows(self.core.workspace.disk)
        self.listing.show(rows, sheet=self._sheet)

    def describe(self, row: Any) -> tuple[Blocks, Hashable, str]:
        if isinstance(row, Page):
            return previews.of_page(self.core, row), row.name, row.name
        if isinstance(row, sheets.SourceRow):
            return sheets.of_source(self.core, row), row.hash, row.title
        return [blocks.words(self.core, row.event)], row.number, row.stamp

    @property
    def place(self) -> tuple[str, int] | None:
        return (self.page.path, 0) if self.page else None

    def reveal(self, path: str) -> None:
        if self.page and self.page.path != path:
            self._behind.append(self.page.path)
            self._ahead.clear()
        self._show(path)

    def _show(self, path: str) -> None:
        if self._sheet is not sheets.PAGES:
            self._sheet = sheets.PAGES
            self.update()
        self.listing.select(path)

    def applies(self, action: str) -> bool:
        page, memory = self.page, self.core.snapshot.memory
        if action == "resolve":
            return bool(page and memory.contradictions(page))
        applies = {
            **dict.fromkeys(_NEED_A_PAGE, page),
            **dict.fromkeys(("ask", "export"), memory.pages),
            "links": page and (page.links or layout.link_key(page.name) in memory.linking_to),
            "back": self._behind,
            "forward": self._ahead,
            "restore": memory.trash,
        }
        return bool(applies.get(action, True))

    def _with_page(self, flow: Callable[[Core, Page], Coroutine[Any, Any, None]]) -> None:
        if self.page:
            self.core.launch(flow(self.core, self.page))

    def action_view(self) -> None:
        self._sheet = _SHEETS[(_SHEETS.index(self._sheet) + 1) % len(_SHEETS)]
        self.update()

    def _travel(self, towards: list[str], away_from: list[str]) -> None:
        away_from += [self.page.path] if self.page else []
        self._show(towards.pop())

    def action_back(self) -> None:
        self._travel(self._behind, self._ahead)

    def action_forward(self) -> None:
        self._travel(self._ahead, self._behind)

    def action_links(self) -> None:
        self._with_page(navigating.choose_link)

    def action_ask(self) -> None:
        self.core.launch(navigating.search(self.core, question=True))

    def action_ingest(self) -> None:
        self.core.launch(ingesting.ingest(self.core))

    def action_new(self) -> None:
        self.core.launch(curating.new_page(self.core, self.page.domain if self.page else ""))

    def action_write(self) -> None:
        self._with_page(curating.edit)

    def action_rename(self) -> None:
        self._with_page(curating.rename)

    def action_remove(self) -> None:
        self._with_page(curating.remove)

    def action_resolve(self) -> None:
        self._with_page(curating.resolve)

    def action_review(self) -> None:
        self._with_page(ingesting.review)

    def action_restore(self) -> None:
        self.core.launch(curating.restore(self.core))

    def action_export(self) -> None:
        self.core.launch(curating.export(self.core))
