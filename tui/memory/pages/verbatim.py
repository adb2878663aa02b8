"""Looking a page's quotations up in its sources."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tui.memory.pages.quotes import inline_quotes, split_quotes
from tui.text import one_line

_RUN = 8  # Words.
_CALLOUT = re.compile(r"\s*\[!([\w-]+)\](.*)")
_CREDIT = re.compile(r"(?m)^\s*(?:—|―|--) ?\S.*\Z")
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_OMISSION = re.compile(r"\[[^\[\]]*\]|…|\. ?\. ?\.")
_MARK = re.compile(r"<!-- [^\n]{1,44} -->")  # A quotation can run over the end of a page.
_CODE = re.compile(r"`[^`\n]*`")
_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())


class Quotation(NamedTuple):
    text: str
    line: int
    is_aside: bool = False  # A callout such as `[!tip]`, which claims to quote nobody.


def quotations(body: str, first_line: int = 1) -> list[Quotation]:
    """What a reader would take for a quotation, where the budget counts as abcd does."""
    blocks, prose = split_quotes(body)
    found = [_block(text, first_line + line) for text, line in blocks]
    found += _inline(prose, first_line)
    return sorted((q for q in found if any(map(str.isalnum, q.text))), key=lambda q: q.line)


def _block(text: str, line: int) -> Quotation:
    callout = _CALLOUT.match(text)
    words = (text[callout.end() :] or callout[2]) if callout else text
    is_aside = callout is not None and callout[1].lower() not in ("quote", "cite")
    words = (_CREDIT.sub("", words.rstrip()) or words).strip()
    if credited := re.fullmatch(r'(?s)["“](.+)["”] *(?:\(.*\)|[—–-].*)', words):
        words = credited[1]
    return Quotation(one_line(words), line, is_aside)


def _inline(prose: str, line: int) -> Iterator[Quotation]:
    """Marks pair up within a paragraph, so that a stray one spoils no other."""
    prose = _CODE.sub(lambda code: re.sub('["“”]', "'", code[0]), prose)
    for paragraph in prose.split("\n\n"):
        for match in inline_quotes(paragraph):
            yield Quotation(one_line(match[1]), line + paragraph.count("\n", 0, match.start()))
        line += paragraph.count("\n") + 2


def letters(text: str) -> str:
    """Letters and digits alone: spacing, hyphenation, quote styles and emphasis are gone."""
    text = unicodedata.normalize("NFKC", _LINK_TARGET.sub("", text)).casefold()
    text = text.encode("utf-8", "replace").translate(None, _NOT_ALPHANUMERIC).decode()
    return text if text.isascii() else re.sub(r"[\Wʼ]+", "", text)


@lru_cache(maxsize=8)
def _searchable(source: str) -> str:
    return letters(_MARK.sub("", source))


def is_in(quotation: str, source: str) -> bool:
    """The pieces around an ellipsis or an [insertion] must come in order."""
    haystack, position = _searchable(source), 0
    for piece in map(letters, _OMISSION.split(re.sub(r"\[([^\[\]]*)\]\(\S*\)", r"\1", quotation))):
        position = haystack.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True


def own_asides(body: str, sources: Iterable[str], first_line: int = 1) -> set[int]:
    """The first lines of the callouts that take no run of words from any of these sources."""
    if "[!" not in body:
        return set()
    asides = [found for found in quotations(body, first_line) if found.is_aside]
    for source in sources if asides else ():
        asides = [found for found in asides if not _borrows(found.text, source)]
    return {found.line for found in asides}


def _borrows(text: str, source: str) -> bool:
    words = text.split()
    runs = (" ".join(words[n : n + _RUN]) for n in range(max(1, len(words) - _RUN + 1)))
    return any(letters(run) in _searchable(source) for run in runs)


def absent_quotations(body: str, sources: Iterable[str], first_line: int = 1) -> list[Quotation]:
    """The quotations of a Markdown text that none of these source texts holds."""
    absent = [found for found in quotations(body, first_line) if not found.is_aside]
    for source in sources if absent else ():
        absent = [found for found in absent if not is_in(found.text, source)]
    return absent
