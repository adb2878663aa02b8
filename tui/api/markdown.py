"""The one Markdown parser, for the screens that draw and edit it."""

from tui.markdown.body import fenced_lines
from tui.markdown.inline import WIKILINK, wikilink

__all__ = ["WIKILINK", "fenced_lines", "wikilink"]
