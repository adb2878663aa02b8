"""Finding the marks of a card in text whose code, maths and comments are masked."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate

from tui.cards.syntax.obsidian import PluginSettings, cloze_marks
from tui.core.markdown.body import Body, parse
from tui.core.markdown.lines import ATX_HEADING
from tui.core.text import one_line, shorten

LITERAL = "\0"  # Stands for each character of code or maths.
COMMENT = "\1"
BLANK = " \t\n" + COMMENT
BLOCK_ID = re.compile(rf"\^(?<=[\s{COMMENT}]\^)([A-Za-z0-9-]+)[\s{COMMENT}]*+\Z")
MARKER = re.compile(r"^(?:[QA]:|C:(?![\\/]))(?!:)", re.M)  # C:\ is a drive, and A::Alpha a pair.
ANKI_CLOZE = re.compile(r"\{\{c\d[\d,]*::")
ANKI_GAPS = re.compile(
    r"\{\{c(?P<label>[1-9]\d{0,2})::(?P<answer>(?:(?!\{\{c\d|\}\}).){1,2000}?)"
    r"(?:::(?P<hint>[^{}]{0,200}))?\}\}",
    re.S,
)
BRACKETS = re.compile(
    r"(?<![\\!\[\]])\[(?![\[^]| \])(?:(?P<label>\d{1,3});;)?"
    r"(?P<answer>(?:[^\[\]\\]|\\.)+?)(?:;;(?P<hint>[^\[\];]*+))?\](?!\()",
    re.S,
)

_LONGEST_HEADING = 120
_SHOWN = re.compile(f"[^{COMMENT}]+")
_MARKER_AND_FENCE = re.compile(r"^[QAC]:(?: *+(`{3,}[^`\n]*$|~~~.*|\$\$[ \t]*$)| ?)", re.M)
_SCHEDULE_CALLOUT = re.compile(r"^> \[!sr\|card-metadata\].*\n>", re.M)
_NOT_A_SEPARATOR = re.compile(
    r"[\[(][\w -]++:: "  # A Dataview field within a line.
    r"|\b(?:std|boost|core|crate|self|super)::(?=[a-z_])"
    r"|(?a:\b\w++(?:(?:::\w++){2,}|::\w++(?=\(\)|<(?!(?:su[bp]|u|ruby|br ?/?)>)\w)))"
    r"|\{\{c\d[\d,]*::(?:(?!\}\}).)*+"
)
# Escapes, links and addresses, in which `::` and `==` mark nothing.
_UNMARKED = re.compile(
    r"\\[:=]|\[\[[^\[\]\n]*+\]\]|\]\([^()\s]*+\)|<[A-Za-z]++\s[^<>\n=]*+=[^<>\n]*+>"
    r"|https?://(?:[^\s?<>]*+\?[^\s<>]*+|(?:[^\s<>=]|=(?!=))*+)"
)
_LINK = re.compile(r"\[[^\[\]\n]*+\]\([^()\s]*+\)")  # Its words can hold a gap, but no separator.
# Dataview's users write `Q::` and `A::`. Alone, either may be a letter's own card.
_DOUBLED_MARKERS = re.compile(r"^Q::(?!:)(.*\n(?:(?!A:|Q:|.*::).+\n)*?\n?A:):(?!:)", re.M)
_PATTERN_PART = re.compile(r"(answer|(?<!\\)\[(?:[^\]\\]|\\.)*\])")


class MaskedText:
    """A note and its mask. A *row* is a line of the mask, so a block of code is inside one row."""

    def __init__(self, text: str, first_line: int) -> None:
        self.mask, body = masked(text)
        self.text, self.tags, self._first_line = text, body.tags, first_line
        self.rows = self.mask.split("\n")
        self.starts = [0, *accumulate(len(row) + 1 for row in self.rows)]
        self._newlines = [newline.end() for newline in re.finditer("\n", text)]
        self._heading_rows = [row for row, line in enumerate(self.rows) if ATX_HEADING.match(line)]
        self._outlines: list[tuple[str, ...]] = [()]  # Before the first heading, and after each.
        self._parents: dict[int, tuple[str, ...]] = {}  # Of each heading, by its row.
        levels: dict[int, str] = {}
        for row in self._heading_rows:
            heading = self.shown(*self.bounds(row))
            level = len(heading) - len(heading.lstrip("#"))
            levels = {outer: title for outer, title in levels.items() if outer < level}
            self._parents[row] = tuple(filter(None, levels.values()))
            levels[level] = shorten(one_line(heading.lstrip("#")), _LONGEST_HEADING)
            self._outlines.append(tuple(filter(None, levels.values())))

    def bounds(self, row: int) -> tuple[int, int]:
        return self.starts[row], self.starts[row + 1] - 1

    def less_block_id(self, start: int, end: int) -> tuple[int, str]:
        """Return where the range ends without its block id, and that id."""
        found = BLOCK_ID.search(self.mask, start, end)
        kept = self.mask[start : found.start() if found else end].rstrip(BLANK)
        return start + len(kept), found[1] if found else ""

    def visible(self, start: int, end: int) -> str:
        """The text of a range, without its comments."""
        if COMMENT not in self.mask[start:end]:
            return self.text[start:end]
        return "".join(self.text[slice(*m.span())] for m in _SHOWN.finditer(self.mask, start, end))

    def shown(self, start: int, end: int) -> str:
        return self.visible(start, end).strip()

    def line(self, row: int) -> int:
        return self._first_line + bisect_right(self._newlines, self.starts[row])

    def headings_above(self, row: int) -> tuple[str, ...]:
        """Outermost first. A heading is not under the one before it of its own level."""
        return self._parents.get(row, self._outlines[bisect_left(self._heading_rows, row)])


def masked(text: str) -> tuple[str, Body]:
    """The text with each character of code, maths and comments masked, even a newline."""
    if "Q::" in text:
        text = _DOUBLED_MARKERS.sub(rf"Q:{COMMENT}\1{COMMENT}", text)
    if "\\`" in text:
        text = "\n".join(map(_with_ticks_as_meant, text.split("\n")))
    body = parse(_MARKER_AND_FENCE.sub(_as_block_start, text))
    parts, position = [], 0
    for kind, start, end in body.spans:
        if MARKER.match(text, start):
            start += len("A:")
        parts += [text[position:start], (COMMENT if kind == "comment" else LITERAL) * (end - start)]
        position = end
    mask = "".join(parts) + text[position:]
    return _SCHEDULE_CALLOUT.sub(lambda found: COMMENT * len(found[0]), mask), body


def _with_ticks_as_meant(line: str) -> str:
    """Treat \\` in code as the escape that its writer meant, so that later backticks pair up."""
    unescaped = line.replace("\\`", "\\'")
    return unescaped if line.count("`") % 2 > unescaped.count("`") % 2 else line


def _hidden(pattern: re.Pattern[str], mask: str) -> str:
    return pattern.sub(lambda found: LITERAL * len(found[0]), mask)


def _as_block_start(marker: re.Match[str]) -> str:
    """Let a side open with a fence, and keep a stray backtick from reaching the next side."""
    return (marker[1] or "+ x").ljust(len(marker[0]))[: len(marker[0])]


def separator(line: str, settings: PluginSettings) -> tuple[int, str] | None:
    """Where a masked line splits into a front and a back, and at which separator."""
    for mark in sorted((settings.one_line_reversed, settings.one_line), key=len, reverse=True):
        if mark and mark in line:
            rest = _hidden(_NOT_A_SEPARATOR, _hidden(_UNMARKED, _hidden(_LINK, line)))
            if mark in rest:
                return rest.index(mark), mark
    return None


def gaps(mask: str) -> list[re.Match[str]]:
    """The deletions of a `C:` card. Beside Anki's form, brackets are only text."""
    return list((ANKI_GAPS if ANKI_CLOZE.search(mask) else BRACKETS).finditer(mask))


def highlighted(mask: str, settings: PluginSettings) -> list[re.Match[str]]:
    """The deletions of a paragraph, in order: Anki's, or else the plugin's."""
    if ANKI_CLOZE.search(mask):
        return gaps(mask)
    found: list[re.Match[str]] = []
    mask = _hidden(_UNMARKED, mask)
    matches = (m for pattern in settings.cloze_patterns for m in _compiled(pattern).finditer(mask))
    for match in sorted(matches, key=lambda match: match.start()):
        around = mask[match.start() - 1 : match.start()] + mask[match.end() : match.end() + 1]
        compares = len(around) == 2 and around.isascii() and around.isalnum() and " " in match[0]
        if not compares and (not found or found[-1].end() <= match.start()):  # a==b or c==d
            found.append(match)
    return found


@lru_cache
def _compiled(pattern: str) -> re.Pattern[str]:
    groups = {
        "123": r"(?P<label>\d{1,3}|[ash]{1,99})",
        "answer": r"(?P<answer>[^\s=](?:.{0,2000}?\S)??)",
        "hint": r"(?P<hint>.{1,200}?)",
    }
    if not all(cloze_marks(pattern)):
        return re.compile("(?!)")
    regex = ""
    for index, part in enumerate(_PATTERN_PART.split(pattern)):
        optional = index % 2 == 1 and part != "answer"
        words = re.split(r"(\d+|answer|hint)", (part[1:-1] if optional else part).replace("\\", ""))
        inner = "".join(groups.pop("123" if w.isdigit() else w, re.escape(w)) for w in words)
        regex += f"(?:{inner})?" if optional else inner
    return re.compile(regex)
