"""A scrolling document that renders a block only when it comes into view."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable
from itertools import accumulate

from rich.console import RenderableType
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.text import printable
from tui.ui.shell import InShell
from tui.ui.widgets.table import MOVES


class Reader(InShell, ScrollView, can_focus=True, inherit_bindings=False):
    """A block may have `lines`, its likely height. One that has not is taken for a single line."""

    BINDINGS = [*MOVES]
    ALLOW_SELECT = False

    class Followed(Message):
        def __init__(self, target: str, source: str) -> None:
            super().__init__()
            self.target, self.source = target, source

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(id=id, classes="frame" if title else "")
        self.border_title = title
        self.grows_to = 0  # When set, its height follows its text, up to this many lines.
        self._blocks: list[RenderableType] = []
        self._rendered: dict[int, list[Strip]] = {}
        self._heights: list[int] = []
        self._tops = [0]
        self._style = Style()
        self._subject: Hashable = None
        self._drawn_for: tuple[int, object] = (0, None)

    def show(
        self, blocks: Iterable[RenderableType], subject: Hashable = None, title: str = ""
    ) -> None:
        """The place is kept while the subject stays the same."""
        self._blocks, self._rendered = list(blocks), {}
        self._heights = [getattr(block, "lines", 1) for block in self._blocks]
        if title:
            self.border_title = Content(printable(title))
        if subject != self._subject:
            self._subject = subject
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self._tops = [0, *accumulate(self._heights)]
        self.redraw()

    def _render_block(self, index: int, width: int) -> None:
        inks = self.shell.inks
        lines = inks.render_lines(self._blocks[index], inks.options.update_width(width), pad=False)
        self._rendered[index] = [Strip(line) for line in lines]
        self._heights[index] = len(lines)

    def redraw(self) -> None:
        width = self.scrollable_content_region.width
        if width <= 0:
            return
        if self._drawn_for != (width, self.shell.inks):
            self._drawn_for, self._rendered = (width, self.shell.inks), {}
        index = max(0, bisect_right(self._tops, int(self.scroll_y)) - 1)
        to_cover = int(self.scroll_y) - self._tops[index] + max(self.size.height, self.grows_to)
        while to_cover > 0 and index < len(self._blocks):
            if index not in self._rendered:
                self._render_block(index, width)
            to_cover, index = to_cover - self._heights[index], index + 1
        self._tops = [0, *accumulate(self._heights)]
        if self.virtual_size.height != self._tops[-1]:
            self.virtual_size = Size(0, self._tops[-1])
        if self.grows_to:
            self.styles.height = min(self.grows_to, self._tops[-1])
        self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._style = self.rich_style  # Slow to work out, so it is not done for each line.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, width = y + int(self.scroll_y), self._drawn_for[0]
        index = bisect_right(self._tops, line) - 1
        strips, offset = self._rendered.get(index, ()), line - self._tops[index]
        if offset >= len(strips):
            return Strip.blank(width, self._style)
        return strips[offset].adjust_cell_length(width).apply_style(self._style)

    def on_click(self, event: events.Click) -> None:
        if target := event.style.meta.get("wikilink"):
            self.post_message(self.Followed(target, str(self._subject or "")))

    def _scroll(self, lines: float) -> None:
        self.scroll_to(y=self.scroll_y + lines, animate=False, immediate=True)

    def action_down(self) -> None:
        self._scroll(1)

    def action_up(self) -> None:
        self._scroll(-1)

    def action_page_down(self) -> None:
        self._scroll(self.size.height - 1)

    def action_page_up(self) -> None:
        self._scroll(1 - self.size.height)

    def action_top(self) -> None:
        self._scroll(-self.scroll_y)

    def action_bottom(self) -> None:
        reached = None
        while reached != self.scroll_y:  # The last blocks' real heights move the end.
            reached = self.scroll_y
            self._scroll(self._tops[-1])
