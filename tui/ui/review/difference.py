"""A typed answer drawn above the right one, with a mark under each character that differs."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from tui.cards.prompts.comparing import Column, Comparison
from tui.core.text import printable
from tui.ui.blocks import Blocks, Fitted

_LABELS = ("You typed  ", "Answer     ", " " * 11)
_NOTHING = "·"  # Where the other has a character more.
_VERDICTS = {"good": ("✔ Right", "good"), "hard": ("≈ Nearly", "warn"), "again": ("✘ Wrong", "bad")}


def drawn(comparison: Comparison) -> Blocks:
    if not comparison.typed.strip():
        return [Text("Nothing was typed.", "muted")]
    verdict = Text(*_VERDICTS[comparison.grade])
    if comparison.grade == "good":
        return [Text.assemble(verdict, "  ", printable(comparison.typed.strip()))]
    return [verdict, Fitted(lambda width: _rows(comparison.columns, width), len(_LABELS))]


def answer_in(comparison: Comparison) -> str:
    """The words that `drawn` gives as the right answer, which need not be shown twice."""
    if comparison.grade == "good" or not comparison.typed.strip():
        return comparison.typed.strip()
    return "".join(column.right for column in comparison.columns)


def _cells(column: Column) -> list[Text]:
    """Its part of each of the three rows, all of one width."""
    typed, right = printable(column.typed), printable(column.right)
    width = max(cell_len(typed), cell_len(right), 1)
    if column.is_same:
        cells = [Text(typed), Text(right), Text()]
    else:
        typed, right = (each.replace(" ", "␣") or _NOTHING * width for each in (typed, right))
        cells = [Text(typed, "bad"), Text(right, "good"), Text("^" * width, "bad")]
    return [Text.assemble(cell, " " * (width - cell.cell_len)) for cell in cells]


def _rows(columns: list[Column], width: int) -> Iterator[Text]:
    rows = _blank_rows()
    for cells in map(_cells, columns):
        if rows[0].cell_len + cells[0].cell_len > width:
            yield from rows
            rows = _blank_rows()
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    yield from rows


def _blank_rows() -> list[Text]:
    return [Text.assemble((label, "muted"), no_wrap=True) for label in _LABELS]
