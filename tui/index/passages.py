"""Cutting Markdown into passages, and a passage into the words that a reader sees."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tui.markdown.lines import fenced_lines
from tui.text import one_line

NUMBER_BITS = 20  # A passage's id is its file's id, and then its number in this many bits.

_ENOUGH = 800  # Characters. A shorter paragraph is joined by the next.
_LONGEST = 2000
_HEADING = re.compile(r"#{1,6}[ \t]")
_LEADING_HEADINGS = re.compile(r"(?:#{1,6}[ \t].*+\s*+)*+")
_UP_TO_A_BREAK = re.compile(
    rf".{{1,{_LONGEST}}}\Z|.{{{_ENOUGH},{_LONGEST}}}(?:[.!?] |[。！？])|.{{1,{_LONGEST}}} "
    rf"|.{{1,{_LONGEST}}}"
)
_CODE = r"(?m)^[ \t]*+(?:```|~~~).*+\n?((?s:.*?))(?:^[ \t]*+(?:```|~~~).*+|\Z)|`([^`\n]++)`"
_TAGS = "a|b|i|u|p|br|hr|em|strong|div|span|img|sub|sup|kbd|mark|details|summary|table|t[rdh]"
# What text must hold for a rule to apply, the markup, and what is left of it.
_MARKUP = (
    ("<", rf"(?s)<!--(?:(?!<!--).)*?-->|</?(?:{_TAGS})(?:\s[^<>]*+)?/?>|<https?://[^\s>]*+>", " "),
    ("[[", r"!?\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]*+)\]\]", r"\1"),
    ("](", r"!?\[([^\[\]]*+)\]\((?:[^()\n]|\([^()\n]*+\))*+\)", r"\1"),
    ("]:", r"(?m)^ {0,3}\[[^\]\n^]++\]:.*", ""),
    ("://", r"\b(?:https?|ftp|file)://[^\s<>]*[^\s<>.,;:!?)]", ""),
    ("[", r"\[![\w-]++\][+-]?|\[\^[^\[\]\s]++\]:?|(?<=[-*+] )\[[ xX]\] ", ""),
    ("{{", r"\{\{(?:c\d+::)?([^{}]*+)\}\}", r"\1"),
    ("|", r"(?m)^[ \t]*+\|[ \t|:-]*+$|^\||(?<= )\|(?= |$)", " "),
    ("\n", r"\n(?:[ \t]*+(?:>|(?:#{1,6}|[-*+]|\d{1,3}[.)])[ \t]|[-*_=]{3,}+(?=\n|\Z)))++", "\n"),
    ("*", r"(?<![\w*])(\*{1,3})(?=[^\s*])([^*]++)(?<=\S)\1", r"\2"),
    ("_", r"(?<!\w)(_{1,2})(?=[^\s_])([^_]++)(?<=\S)\1(?!\w)", r"\2"),
    ("==", r"==(?=\S)([^=\n]++)(?<=\S)==", r"\1"),
    ("~~", "~~", ""),
    ("%%", "%%", " "),
    ("^", r"(?m) \^[\w-]++$", ""),
)


class Piece(NamedTuple):
    line: int
    heading: str  # The nearest one above it.
    text: str


def cut(body: str, first_line: int) -> list[Piece]:
    """A passage ends at a heading, or at a blank line once it is long enough. There is always one.

    The headings that lead up to a passage are its first lines.
    """
    pieces: list[Piece] = []
    lines: list[str] = []
    start, heading, size, after_blank = first_line, "", 0, False
    for number, line, is_code in _short_lines(body, first_line):
        is_heading = not is_code and line[:1] == "#" and _HEADING.match(line)
        is_full = size + len(line) > _LONGEST or (after_blank and size >= _ENOUGH)
        if size and (is_heading or (is_full and line)):
            pieces.append(Piece(start, heading, "\n".join(lines).rstrip()))
            lines, size = [], 0
        after_blank = not line and not is_code
        if line and not lines:
            start = number
        if line or lines:
            lines.append(line)
        if is_heading:
            heading = plain(line)
        else:
            size += len(line)
    if lines or not pieces:
        pieces.append(Piece(start, heading, "\n".join(lines).rstrip()))
    return pieces[: 1 << NUMBER_BITS]


def _short_lines(body: str, first_line: int) -> Iterator[tuple[int, str, bool]]:
    has_code = "```" in body or "~~~" in body
    lines = fenced_lines(body) if has_code else ((line, False) for line in body.split("\n"))
    for number, (line, is_code) in enumerate(lines, first_line):
        if len(line) <= _LONGEST:
            yield number, line.rstrip(), is_code
        else:
            yield from ((number, part, is_code) for part in _UP_TO_A_BREAK.findall(line))


def headings_and_prose(text: str) -> tuple[str, str]:
    """Both without markup. The prose keeps its line breaks."""
    end = found.end() if (found := _LEADING_HEADINGS.match(text)) else 0
    return plain(text[:end]) if end else "", _visible(text[end:])


def plain(text: str) -> str:
    """One line, without markup or link addresses. Code is kept as it is."""
    return one_line(_visible(text))


def _visible(text: str) -> str:
    text = f"\n{text}"
    if "`" not in text and "~" not in text:
        return _unmarked(text)
    code: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        code.append(found[1] or found[2] or "")
        return f"\0{len(code) - 1}\1"

    text = _unmarked(re.sub(_CODE, set_aside, re.sub("[\0\1]", " ", text)))
    return re.sub("\0([0-9]+)\1", lambda place: code[int(place[1])], text)


def _unmarked(text: str) -> str:
    for sign, markup, left in _MARKUP:
        if sign[0] in text and sign in text:  # One character is found far faster than two.
            text = re.sub(markup, left, text)
    return text
