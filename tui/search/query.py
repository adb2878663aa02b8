"""From what people type to an FTS5 query. No text is an error."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from tui.text import CJK

SPACER = "\x1f"  # Separates tokens, and is taken out again before a snippet is shown.
_MAX_TERMS = 32
_SHORTEST_PREFIX = 4
_FILTER = re.compile(r"(?i)(class|domain):(\S+)")
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "a about an and are as at be by can do does for from how i if in is it me my of on or "
        "should that the this to was what when where which who why will with you",
    )
)


@cache
def _unspaced_script() -> re.Pattern[str]:
    return re.compile(f"[{CJK}]")


def spaced(text: str) -> str:
    """Make each character of an unspaced script a token, so that a phrase finds any substring."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode())
    return _unspaced_script().sub(f"{SPACER}\\g<0>{SPACER}", text)


def _phrase(term: str) -> str:
    return '"' + spaced(term).replace('"', " ").replace("\0", " ") + '"'


class Query(NamedTuple):
    terms: tuple[str, ...]
    filters: dict[str, str]

    def any_term(self) -> list[str]:
        """For a question: pages with more of its telling words rank higher."""
        telling = [t for t in self.terms if t.lower().strip("?.,!") not in _COMMON] or self.terms
        phrases = [" OR ".join(map(_phrase, telling))]
        # A question in an unspaced script is one long term, so fall back on its pairs.
        runs = [run for t in telling if not t.isascii() for run in re.findall(f"[{CJK}]{{3,}}", t)]
        pairs = [run[n : n + 2] for run in runs for n in range(len(run) - 1)][:_MAX_TERMS]
        return phrases + [" OR ".join(map(_phrase, pairs))] * bool(pairs)

    def all_terms(self) -> list[str]:
        """For typing: every word, the last as a prefix. Each entry is the last one's fallback.

        The index holds stems, and a half-typed word can be longer than its stem.
        """
        *whole, last = self.terms
        lengths = range(len(last), max(_SHORTEST_PREFIX, len(last) - 3) - 1, -1)
        prefixes = [last[:n] for n in lengths] if last.isascii() and last.isalpha() else []
        return [" ".join([*map(_phrase, whole), _phrase(p) + "*"]) for p in prefixes or [last]]


def parse_query(text: str) -> Query:
    terms, filters = [], {}
    for word in text.split():
        if named := _FILTER.fullmatch(word):
            filters[named[1].lower()] = named[2].lower().encode("utf-8", "replace").decode()
        elif any(char.isalnum() for char in word):
            terms.append(word[:200])
    return Query(tuple(dict.fromkeys(terms))[:_MAX_TERMS], filters)
