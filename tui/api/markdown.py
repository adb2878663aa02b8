"""The one Markdown parser, for the screens that draw and edit it."""

from tui.markdown.blocks import (
    ATX_HEADING as ATX_HEADING,
    Block as Block,
    BlockKind as BlockKind,
    Structure as Structure,
)
from tui.markdown.body import parse as parse
from tui.markdown.inline import (
    CLOSERS as CLOSERS,
    CONTAINER_MARKS as CONTAINER_MARKS,
    TAG as TAG,
    WIKILINK as WIKILINK,
    Inline as Inline,
    Link as Link,
    Span as Span,
    wikilink as wikilink,
)
from tui.markdown.lines import FENCE as FENCE, closes_fence as closes_fence
