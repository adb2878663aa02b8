"""Building blocks for readers. Each takes raw text and makes it safe to show."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from tui.files.disk import LEDGER_LIMIT
from tui.memory.pages import Page
from tui.ui.core import Core
from tui.ui.widgets.markdown import markdown_blocks

Blocks = list[RenderableType]
GAP = Text()

_MOST_LINKS = 8
_CONTEXT_LINES = 4
_LONGEST_LINE = 600
_DIFF_INKS = {"+": "good", "-": "bad", "@": "muted"}


def words(core: Core, text: str, ink: str = "") -> Text:
    return Text(core.safe(text), ink)


def links(core: Core, pages: Iterable[Page | str]) -> Text:
    """Pages' ids, or link targets, that can be clicked."""
    targets = [page if isinstance(page, str) else page.id for page in pages]
    line = Text()
    for target in targets[:_MOST_LINKS]:
        link = words(core, target, "wikilink")
        link.stylize(Style.from_meta({"wikilink": target}))
        line = Text.assemble(line, ", " if line else "", link)
    more = len(targets) - _MOST_LINKS
    return line.append(f" and {more:,} more" * (more > 0))


def markdown(core: Core, text: str, absent: str = "") -> Blocks:
    blocks: Blocks = list(markdown_blocks(core.safe(text), core.current_theme.dark))
    return blocks or [Text(absent, "muted")]


def verbatim(core: Core, text: str) -> Blocks:
    lines = core.safe(text).rstrip().split("\n")
    step = 4 * _LONGEST_LINE
    return [Text(line[n : n + step]) for line in lines for n in range(0, len(line) or 1, step)]


def facts(core: Core, rows: Iterable[tuple[str, str | Text]]) -> Table:
    """Labels beside their values. A row with no value is left out."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="muted", no_wrap=True)
    table.add_column(overflow="fold")
    for label, value in rows:
        if value:
            table.add_row(Text(label), words(core, value) if isinstance(value, str) else value)
    return table


def excerpt(core: Core, path: str, line: int) -> Blocks:
    """A line of a file among its neighbours or, for line 0, the top of the file."""
    file = core.workspace.disk.read(path, LEDGER_LIMIT)
    if file.fault or not file.data:
        return []
    first = max(1, line - _CONTEXT_LINES)
    last = first + 2 * _CONTEXT_LINES
    lines = core.workspace.scanner.mask(file.text).split("\n", last)[first - 1 : last]
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True, justify="right")
    table.add_column(overflow="fold")
    for number, text in enumerate(lines, first):
        marked = number == line
        cut = text[:_LONGEST_LINE] + "…" * (len(text) > _LONGEST_LINE)
        margin = Text(f"{'▶ ' * marked}{number} │", "warn" if marked else "muted")
        table.add_row(margin, words(core, cut, "heading" if marked else "muted"))
    return [GAP, table]


def diff(core: Core, lines: Iterable[str]) -> Blocks:
    return [words(core, line[:_LONGEST_LINE], _DIFF_INKS.get(line[:1], "")) for line in lines]
