"""Markdown cut into small blocks, each parsed and rendered only when it is shown."""

import re
import textwrap
from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from tui.api.markdown import fenced_lines

_MOST_LINES = 30
_MOST_CHARACTERS = 2500
_TABLE_RULE = re.compile(r"[ |:-]*\|[ |:-]*")


class MarkdownBlock:
    def __init__(self, lines: list[str], gap: bool, carried_on: bool, dark: bool) -> None:
        self._source, self._gap, self._dark = "\n".join(lines), gap, dark
        if carried_on:  # The middle of a nested list must not be taken for indented code.
            self._source = textwrap.dedent(self._source)
        self.lines = len(lines) + len(self._source) // 100 + gap

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from tui.ui.widgets.markdown_style import rendered

        yield from rendered(self._source, self._dark, console, options)
        if self._gap:
            yield Text()


def _short_lines(text: str) -> Iterator[tuple[str, bool]]:
    for line, fenced in fenced_lines(text):
        start = 0
        while len(line) - start > _MOST_CHARACTERS:
            end = line.rfind(" ", start, start + _MOST_CHARACTERS) + 1 or start + _MOST_CHARACTERS
            yield line[start:end], fenced
            start = end
        yield line[start:], fenced


def markdown_blocks(text: str, dark: bool) -> Iterator[MarkdownBlock]:
    """`text` must be safe to show. A long list, table or fence is cut, and carried on."""
    lines: list[str] = []
    size, opener, after_blank, carried_on = 0, "", False, False
    for line, fenced in _short_lines(text.strip("\n")):
        blank = not fenced and not line.strip()
        new_block = after_blank and not blank and not line[0].isspace()
        if lines and (new_block or len(lines) >= _MOST_LINES or size > _MOST_CHARACTERS):
            in_table = not after_blank and len(lines) > 2 and _TABLE_RULE.fullmatch(lines[1])
            head = [opener] if opener and fenced else lines[:2] if in_table and not opener else []
            yield MarkdownBlock(lines, after_blank, carried_on, dark)
            lines, size, carried_on = head, 0, not new_block and not head
        opener = (opener or line[:40]) if fenced else ""
        lines.append(line)
        size, after_blank = size + len(line), blank
    if any(lines):
        yield MarkdownBlock(lines, False, carried_on, dark)
