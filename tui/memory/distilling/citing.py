"""What a model's answer cites: passages by number, as it was asked to, or anything else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tui.errors import Refused
from tui.markdown.body import parse
from tui.notes.links import name_key
from tui.text import folded, shorten

_NUMBER = r"(?:(?:passage|source)s? )?\d{1,9}"
_MARK = re.compile(rf"(?i)\[?[\[【]\^?({_NUMBER}(?: ?[,;–-] ?{_NUMBER})*)[\]】]\]?")
_RANGE = re.compile(r"(\d+)(?: ?[–-] ?(\d+))?")
_FILE_OR_ADDRESS = re.compile(r"https?://[^\s<>()\[\]]*[\w/]|(?<![\w-])[\w-]+\.md\b")
_AROUND = 12  # Characters.


class Mark(NamedTuple):
    start: int
    end: int
    numbers: list[int]


def _is_copied(answer: str, mark: re.Match[str], texts: Sequence[str]) -> bool:
    """A passage's own brackets, such as an interval or a paper's reference, cite nothing."""
    with_lead = answer[max(0, mark.start() - _AROUND) : mark.end()]
    is_interval = re.fullmatch(r"0 ?, ?\d+", mark[1]) is not None
    return is_interval or (with_lead != mark[0] and any(with_lead in text for text in texts))


def marks(answer: str, texts: Sequence[str]) -> Iterator[Mark]:
    """The numbered citations, outside code and maths. `texts` are the passages that were sent."""
    body = parse(answer)
    for mark in _MARK.finditer(answer):
        if not body.is_prose(mark.start()) or _is_copied(answer, mark, texts):
            continue
        numbers: list[int] = []
        for first, last in _RANGE.findall(mark[1]):
            low, high = sorted((int(first), int(last or first)))
            if low < 1 or high > len(texts):
                raise Refused(f"it cites {mark[0]}, but the passages sent end at [{len(texts)}]")
            numbers += range(low, high + 1)
        yield Mark(mark.start(), mark.end(), numbers)


def cited(answer: str, paths: Sequence[str], texts: Sequence[str]) -> list[int]:
    """The numbers of the passages that it cites. Anything that was not sent is refused."""
    numbers = {number for mark in marks(answer, texts) for number in mark.numbers}
    sent = "\n".join([*paths, *texts])
    linked = {name_key(link.target) for text in texts for link in parse(text).links}
    for link in parse(answer).links:
        name = link.target
        numbers.update(own := _named(name, paths))
        is_repeated = name in sent if link.external else name_key(name) in linked
        if name and not (own or is_repeated or name.isdecimal()):
            raise _not_sent(name)
    for name in _FILE_OR_ADDRESS.findall(answer):
        numbers.update(_named(name, paths))
        if name not in sent:
            raise _not_sent(name)
    return sorted(numbers)


def _named(name: str, paths: Sequence[str]) -> list[int]:
    ending = folded(f"/{name.lstrip('/').removesuffix('.md')}.md")
    return [number for number, path in enumerate(paths, 1) if folded(f"/{path}").endswith(ending)]


def _not_sent(name: str) -> Refused:
    return Refused(f'it cites "{shorten(name, 80)}", which was not sent')
