"""A typed answer beside the right one, and the grade that it suggests."""

import unicodedata
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from tui.core.text import one_line

_SENTENCE_ENDS = " .!?。！？"
_ACCENTS = dict.fromkeys(range(0x300, 0x370))  # Of Latin, Greek and Cyrillic letters.


class Column(NamedTuple):
    """One character of each. Either is empty where the other has a character more."""

    typed: str
    right: str
    is_same: bool


class Comparison(NamedTuple):
    typed: str
    columns: list[Column]
    grade: str  # "good" if it is right, "hard" if it nearly is, or else "again".


def compare(typed: str, right: str, ignores_accents: bool = False) -> Comparison:
    ours, theirs = _characters(typed), _characters(right)
    keys = [
        [_unmarked(each) if ignores_accents else each for each in side] for side in (ours, theirs)
    ]
    columns = []
    matcher = SequenceMatcher(a=keys[0], b=keys[1], autojunk=False)
    for kind, start, end, first, last in matcher.get_opcodes():
        pairs = zip_longest(ours[start:end], theirs[first:last], fillvalue="")
        columns += [Column(one, other, kind == "equal") for one, other in pairs]
    said, meant = map("".join, keys)
    if said == meant:
        return Comparison(typed, [column._replace(is_same=True) for column in columns], "good")
    is_near = bool(_loosely(said)) and _loosely(said) == _loosely(meant)
    return Comparison(typed, columns, "hard" if is_near else "again")


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _characters(text: str) -> list[str]:
    """Each with the marks that combine with it."""
    characters: list[str] = []
    for each in unicodedata.normalize("NFC", one_line(text)):
        if characters and _is_mark(each):
            characters[-1] += each
        else:
            characters.append(each)
    return characters


def _unmarked(character: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", character) if not _is_mark(each))


def _loosely(text: str) -> str:
    """One wrong letter is not near: "hablo" and "habla" are different answers."""
    bare = unicodedata.normalize("NFD", text).translate(_ACCENTS).casefold()
    return bare.lstrip("¿¡").rstrip(_SENTENCE_ENDS)
