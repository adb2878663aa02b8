"""The links of a whole file as it was saved: with its BOM, line endings and properties."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from tui.markdown.body import parse
from tui.markdown.inline import WIKILINK, Link, wikilink
from tui.text import unix_newlines

_HEAD = re.compile(r"\ufeff?(?:---[ \t]*+\n(?:.*+\n)*?---[ \t]*+(?:\n|\Z))?")
_YAML_PIECE = re.compile(
    r"""(?<![^\s\[,{])(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|#[^\n]*+)|""" + WIKILINK.pattern, re.S
)


def property_links(frontmatter: str) -> Iterator[Link]:
    """The wikilinks in YAML, outside its comments."""
    line = counted = 0
    for piece in _YAML_PIECE.finditer(frontmatter):
        opener = piece[0][0]
        if opener == "#":
            continue
        for match in WIKILINK.finditer(frontmatter, *piece.span()):
            line, counted = line + frontmatter.count("\n", counted, match.start()), match.start()
            link = wikilink(match, line)
            if opener == '"':
                yield link._replace(target=re.sub(r'\\(["\\])', r"\1", link.target), quote=opener)
            elif opener == "'":
                yield link._replace(target=link.target.replace("''", "'"), quote=opener)
            else:
                yield link._replace(quote="[")


def source_links(source: str) -> list[Link]:
    """Every link, with its line (from 0) and its span counted in `source` itself."""
    if "[" not in source:
        return []
    text = unix_newlines(source)
    head = match[0] if (match := _HEAD.match(text)) else ""
    # Where in `text` a line's ending lost a character.
    shortened = [ending.start() - n for n, ending in enumerate(re.finditer("\r\n", source))]

    def placed(link: Link, lines: int, characters: int) -> Link:
        shift = characters + bisect_left(shortened, link.start + characters)
        return link._replace(line=link.line + lines, start=link.start + shift, end=link.end + shift)

    body_line = head.count("\n")
    return [placed(link, 0, 0) for link in property_links(head)] + [
        placed(link, body_line, len(head)) for link in parse(text[len(head) :]).links
    ]
