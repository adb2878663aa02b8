"""From what people type to an FTS5 query. No text is an error."""

import re
from typing import NamedTuple

from tui.index.tokens import normal, tokenised, unspaced_script
from tui.text import CJK

_MAX_TERMS = 32
_SHORTEST_STEM = 3
_FILTER = re.compile(r"(?i)(class|domain):(\S+)")
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "a about an and are as at be by can do does for from how i if in is it me my of on or "
        "should that the this to was what when where which who why will with you",
    )
)


def _phrase(term: str) -> str:
    return '"' + tokenised(term).replace('"', " ") + '"'


class Attempt(NamedTuple):
    expression: str
    containing: str = ""  # Letters that the text must also hold.


class Query(NamedTuple):
    terms: tuple[str, ...]
    filters: dict[str, str]

    def any_term(self) -> list[Attempt]:
        """For a question: pages with more of its telling words rank higher."""
        telling = [t for t in self.terms if t.lower().strip("?.,!") not in _COMMON] or self.terms
        # A question in an unspaced script is one long term, so its parts follow it.
        mixed = [term for term in telling if unspaced_script().search(term)]
        runs = [run for term in mixed for run in re.findall(f"[{CJK}]{{2,}}", term)]
        words = [word for term in mixed for word in re.findall(rf"[^\W{CJK}]+[+#]*", term)]
        parts = [*words, *(run[n : n + 2] for run in runs for n in range(len(run) - 1))]
        groups = (telling, parts[:_MAX_TERMS])
        return [Attempt(" OR ".join(map(_phrase, group))) for group in groups if group]

    def all_terms(self) -> list[Attempt]:
        """For typing: every word, the last as a prefix.

        The index holds stems, and a half-typed word can be longer than its stem.
        """
        *whole, last = self.terms
        start = "".join(f"{_phrase(term)} AND " for term in whole)
        attempts = [Attempt(start + _phrase(last) + ("*" if last[-1].isalnum() else ""))]
        stems = [last[:length] for length in range(_SHORTEST_STEM, min(len(last), 20))]
        if stems and last.isascii() and last.isalpha():
            attempts.append(Attempt(f"{start}({' OR '.join(map(_phrase, stems))})", last))
        return attempts


def parse_query(text: str) -> Query:
    terms, filters = [], {}
    for word in normal(text).split():
        if named := _FILTER.fullmatch(word):
            filters[named[1].lower()] = named[2].lower().rstrip("?.,!")
        elif any(char.isalnum() for char in word):
            terms.append(word[:200])
    return Query(tuple(dict.fromkeys(terms))[:_MAX_TERMS], filters)
