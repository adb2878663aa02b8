"""YAML 1.2 core values from libyaml's events, with the place of each top-level value."""

import re
from typing import Any, NamedTuple

import yaml

MAX_DEPTH = 32
_TOO_DEEP = f"nested deeper than {MAX_DEPTH} levels"

_CONSTANTS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<int>[-+]?[0-9]{1,300})|(?P<based>0o[0-7]{1,300}|0x[0-9a-fA-F]{1,200})"
    r"|[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)


class YamlError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class Spelled(float):
    """A number typed in an unusual way, such as `010` or `1.10`. It prints as it was typed."""

    typed: str

    def __str__(self) -> str:
        return self.typed


class Place(NamedTuple):
    """Character offsets of a top-level key and of its value."""

    key: int
    start: int
    end: int
    style: str  # The quote or block mark of a scalar; empty when plain.


def number(value: float, typed: str) -> float:
    if str(value) == typed:
        return value
    spelled = Spelled(value)
    spelled.typed = typed
    return spelled


def resolve(text: str) -> Any:
    """What an unquoted scalar means. Dates, `yes` and `12:30` are text."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    match = _NUMBER.fullmatch(text)
    if match is None:
        return text
    if match["int"] or match["based"]:
        return number(int(text, 0 if match["based"] else 10), text)
    return number(float(text.replace(".", "") if match["special"] else text), text)


def as_text(value: Any) -> str:
    """A scalar as it was typed. Null and collections have no text."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


class _Composer:
    """Builds from events, because libyaml's composer recurses without a depth limit."""

    def __init__(self, source: str) -> None:
        self.next: Any = yaml.CBaseLoader(source).get_event
        self.places: dict[str, Place] = {}
        self.end = 0

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            self.end = event.end_mark.index
            untagged_plain = not event.style and event.tag != "tag:yaml.org,2002:str"
            return resolve(event.value) if untagged_plain else event.value
        if kind is yaml.AliasEvent:
            raise YamlError("aliases (*name) are not expanded", event.start_mark.index)
        if depth >= MAX_DEPTH:
            raise YamlError(_TOO_DEEP, event.start_mark.index)
        return self._sequence(depth) if kind is yaml.SequenceStartEvent else self._mapping(depth)

    def _sequence(self, depth: int) -> list[Any]:
        items = []
        while type(event := self.next()) is not yaml.SequenceEndEvent:
            items.append(self.value(event, depth + 1))
        self._close(event)
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while type(key := self.next()) is not yaml.MappingEndEvent:
            name = key.value if type(key) is yaml.ScalarEvent else str(self.value(key, depth + 1))
            if name in mapping:
                raise YamlError("this key appears twice", key.start_mark.index)
            event = self.next()
            mapping[name] = self.value(event, depth + 1)
            if depth == 0:
                style = getattr(event, "style", "")
                place = Place(key.start_mark.index, event.start_mark.index, self.end, style)
                self.places[name] = place
        self._close(key)
        return mapping

    def _close(self, event: Any) -> None:
        # A block collection's end mark lies past the comments that follow it.
        if event.end_mark.index > event.start_mark.index:
            self.end = event.end_mark.index


_PLAIN_WORDS = {
    "did not find expected ',' or ']'": 'a "[" is never closed',
    "did not find expected ',' or '}'": 'a "{" is never closed',
    "exceeded maximum nesting depth": _TOO_DEEP,
    "found unexpected end of stream": "a quote is never closed",
    "mapping values are not allowed in this context": 'a value holds ": " and needs quotes',
}


def compose(source: str) -> tuple[Any, dict[str, Place]]:
    """Errors name a place and a cause, and never quote the text, which may hold a secret."""
    try:
        composer = _Composer(source)
        composer.next()
        if type(composer.next()) is yaml.StreamEndEvent:
            return None, {}
        value = composer.value(composer.next(), 0)
        composer.next()
        if type(last := composer.next()) is not yaml.StreamEndEvent:
            raise YamlError("a second YAML document begins", last.start_mark.index)
    except yaml.MarkedYAMLError as error:
        problem = error.problem or "not valid YAML"
        opened_earlier = "never closed" in _PLAIN_WORDS.get(problem, "")
        mark = error.context_mark if opened_earlier else error.problem_mark
        raise YamlError(_PLAIN_WORDS.get(problem, problem), mark.index if mark else 0) from None
    except yaml.reader.ReaderError as error:
        offset = len(source.encode()[: error.position].decode(errors="ignore"))
        raise YamlError("holds a control character", offset) from None
    return value, composer.places
