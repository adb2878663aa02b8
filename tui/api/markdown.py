"""The one Markdown parser, for the screens that draw and edit it."""

from tui.markdown.blocks import ATX_HEADING, FENCE, Block, BlockKind, Structure, closes_fence
from tui.markdown.body import parse
from tui.markdown.inline import (
    CLOSERS,
    CONTAINER_MARKS,
    TAG,
    WIKILINK,
    Inline,
    Link,
    Span,
    wikilink,
)

__all__ = [
    "ATX_HEADING",
    "CLOSERS",
    "CONTAINER_MARKS",
    "FENCE",
    "TAG",
    "WIKILINK",
    "Block",
    "BlockKind",
    "Inline",
    "Link",
    "Span",
    "Structure",
    "closes_fence",
    "parse",
    "wikilink",
]
