"""A formula that stands on lines of its own."""

from dataclasses import dataclass
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.padding import Padding
from rich.style import Style

from tui.core.formulas.line import readable
from tui.core.formulas.parsing import Malformed, parse, without_dollars
from tui.core.text import printable
from tui.ui.formulas.ink import inked
from tui.ui.formulas.layout import laid_out
from tui.ui.formulas.typesetting import typeset
from tui.ui.pictures.picture import Picture
from tui.ui.pictures.terminal import cell_size, has_graphics

if TYPE_CHECKING:
    from PIL.Image import Image

_INDENT = 2


def display(tex: str, dark: bool) -> RenderableType:
    """`tex` may have its dollar signs."""
    return _Display(tex, dark)


@dataclass(frozen=True, slots=True)
class _Display:
    typed: str
    dark: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        text = as_text(self.typed, options.max_width - _INDENT)
        shown: RenderableType = inked(text)
        if has_graphics() and text != self.typed and _can_typeset():
            shown = self._picture(shown, options.max_width - _INDENT, console.get_style("good"))
        yield Padding(shown, (0, 0, 0, _INDENT))

    def _picture(self, instead: RenderableType, columns: int, style: Style) -> Picture:
        across, down = cell_size()
        ink = style.color.get_truecolor().hex if style.color else "white" if self.dark else "black"
        order = (self.typed, down, columns * across, ink)
        return Picture(order, partial(_typeset, *order), fit="ink", instead=instead)


@cache
def _can_typeset() -> bool:
    return all(map(find_spec, ("ziamath", "resvg_py", "PIL")))


def _typeset(typed: str, size: float, width: int, ink: str) -> "Image":
    return typeset(typed, size, width, ink)


@lru_cache(maxsize=512)
def as_text(typed: str, width: int) -> str:
    """Laid out if it can be made to fit, and else on one line, which wraps as prose does."""
    try:
        box = laid_out(parse(without_dollars(typed)), width)
    except (Malformed, RecursionError):
        return typed
    fits = box.width <= width
    return printable("\n".join(line.rstrip() for line in box.lines) if fits else readable(typed))
