"""Rich's Markdown, set for notes: line breaks and HTML stay, and wikilinks can be clicked."""

from collections.abc import Iterator
from functools import cache
from itertools import dropwhile
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown
from rich.segment import Segment
from rich.style import Style
from rich.syntax import Syntax
from rich.text import Text

from tui.api.markdown import WIKILINK, wikilink
from tui.text import printable


def _wikilink(state: StateInline, silent: bool) -> bool:
    match = WIKILINK.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.content, token.info = match[0], wikilink(match, 0).target
    state.pos = match.end()
    return True


# Images and link definitions would vanish from view, so they are left as text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable(["image", "reference"]).inline.ruler.before("link", "wikilink", _wikilink)


class _LeftHeading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = Syntax(
            str(self.text).rstrip(),
            self.lexer_name,
            theme=self.theme,
            word_wrap=True,
            padding=(0, 1),
        )
        ground = console.get_style("markdown.code_block")
        for line in console.render_lines(code, options, style=ground, new_lines=True):
            yield from line


class _Notes(Markdown):
    elements = Markdown.elements | {
        "heading_open": _LeftHeading,
        "fence": _Code,
        "code_block": _Code,
    }


@cache
def _renderer(dark: bool) -> _Notes:
    """Kept, because making one costs as much as rendering a paragraph."""
    return _Notes("", code_theme="ansi_dark" if dark else "ansi_light", hyperlinks=False)


def rendered(
    source: str, dark: bool, console: Console, options: ConsoleOptions
) -> Iterator[Segment]:
    notes = _renderer(dark)
    notes.parsed = _PARSER.parse(source)
    for token in (child for block in notes.parsed for child in block.children or ()):
        content: Any = printable(token.content)  # An entity can stand for a control character.
        if token.type == "softbreak":
            token.type = "hardbreak"
        elif token.type == "wikilink":
            content = Text(content, "wikilink")  # Rich takes styled text in place of a string.
            content.stylize(Style.from_meta({"wikilink": token.info}))
            token.type = "text"
        token.content = content
    lines = console.render_lines(notes, options, pad=False, new_lines=True)
    for line in dropwhile(lambda line: len(line) < 2, lines):  # Rich puts a gap above a list.
        yield from line
