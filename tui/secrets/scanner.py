"""Finding secrets in text, and taking them out."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import re2

from tui.errors import Refused
from tui.secrets.custom import CONFIG_PATH, options
from tui.secrets.escapes import readings
from tui.secrets.patterns import PEM_KIND, Pattern

_CONTEXT = 80  # Bytes on each side of a match that its exemption may look at.
_LONGEST_PREFIX = 24  # A token glued to another can begin this far inside its greedy match.

_GAP = rb"(?:[\s>\"',+#*|]|\\+[nr])*+"
_KEY_LINES = _GAP + rb"(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Comment|Version):[^\n\\]*+)"
_KEY_END = rb"-{4,5} ?END [A-Z0-9 ]*?PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BODY = rb"(?:%b)*+(?:(?:%b[A-Za-z0-9+/=.]++){0,3}+%b%b)?" % (_KEY_LINES, _GAP, _GAP, _KEY_END)


class Hit(NamedTuple):
    start: int  # Byte offsets in the text as it is stored.
    end: int
    pattern: Pattern
    value: bytes  # With escapes undone. Never store or show it.


Chooser = Callable[[Hit], bool]


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Scanner:
    def __init__(self, patterns: Iterable[Pattern], fault: str = "") -> None:
        self.patterns = tuple(patterns)
        self.fault = fault  # Set when the scanner is degraded.
        self._compiled: dict[int, Any] = {}

    @cached_property
    def _set(self) -> Any:
        combined = re2.Set.SearchSet(options())
        for pattern in self.patterns:
            combined.Add(pattern.regex)
        combined.Compile()
        return combined

    @property
    def identity(self) -> str:
        """Differs between any two scanners that could give different results."""
        return repr([(p.kind, p.regex, p.blocks) for p in self.patterns])

    def require_sound(self) -> None:
        if self.fault:
            raise Refused(
                f"nothing was written, because the secret scan is degraded: {self.problem}"
            )

    @property
    def problem(self) -> str:
        return f"{CONFIG_PATH}: {self.fault}"

    def hits(self, data: bytes) -> list[Hit]:
        """Each finding once, in order. One that lies within a blocker is part of that blocker."""
        found: list[Hit] = []
        reach = {True: 0, False: 0}
        for hit in sorted(
            self._search(data), key=lambda h: (h.start, not h.pattern.blocks, -h.end)
        ):
            if hit.end > max(reach[True], reach[hit.pattern.blocks]):
                reach[hit.pattern.blocks] = hit.end
                found.append(hit)
        return found

    def holds_secret(self, data: bytes | str) -> bool:
        encoded = _encode(data) if isinstance(data, str) else data
        return any(hit.pattern.blocks for hit in self._search(encoded))

    def _search(self, data: bytes) -> Iterator[Hit]:
        for reading in readings(data):
            for index in sorted(self._set.Match(reading.data) or ()):
                for start, end in self._spans(index, reading.data):
                    offsets = reading.original_offset(start), reading.original_offset(end)
                    yield Hit(*offsets, self.patterns[index], reading.data[start:end])

    def _spans(self, index: int, data: bytes) -> Iterator[tuple[int, int]]:
        pattern = self.patterns[index]
        if index not in self._compiled:
            self._compiled[index] = re2.compile(pattern.regex.encode(), options())
        is_token = pattern.kind.startswith("token:")
        position = 0
        while position < len(data) and (match := self._compiled[index].search(data, position)):
            start, end = match.span(pattern.group)
            position = max(match.start() + 1, match.end() - (_LONGEST_PREFIX if is_token else 0))
            before = data[max(0, start - _CONTEXT) : start].rpartition(b"\n")[2]
            after = data[end : end + _CONTEXT].partition(b"\n")[0]
            if start == end or (pattern.exempt and pattern.exempt(before, data[start:end], after)):
                continue
            if pattern.kind == PEM_KIND and (body := re.compile(_KEY_BODY).match(data, end)):
                position = end = body.end()
            yield start, end

    def redact_bytes(self, data: bytes, chosen: Chooser = lambda hit: True) -> bytes:
        return self._substitute(data, lambda hit, span: hit.pattern.redacted, chosen)

    def redact(self, text: str, chosen: Chooser = lambda hit: True) -> str:
        """The text as it may be stored or reported."""
        return self.redact_bytes(_encode(text), chosen).decode("utf-8", "surrogatepass")

    def mask(self, text: str) -> str:
        """The text as it may be previewed. Lines keep their numbers, and the file is unchanged."""

        def masked(hit: Hit, span: bytes) -> str:
            return f"[masked-{hit.pattern.label}]" + "\n" * span.count(b"\n")

        data = self._substitute(_encode(text), masked, lambda hit: True)
        return data.decode("utf-8", "surrogatepass")

    def _substitute(
        self, data: bytes, stand_in: Callable[[Hit, bytes], str], chosen: Chooser
    ) -> bytes:
        pieces: list[bytes] = []
        position = 0
        for hit in self.hits(data):
            if hit.pattern.blocks and chosen(hit):
                start = max(hit.start, position)
                pieces += data[position:start], stand_in(hit, data[start : hit.end]).encode()
                position = hit.end
        return b"".join([*pieces, data[position:]]) if pieces else data

    def redact_value(self, value: Any, chosen: Chooser = lambda hit: True) -> Any:
        """Redact every string in nested data. A key that holds a secret is refused."""
        if isinstance(value, str):
            return self.redact(value, chosen)
        if isinstance(value, list | tuple):
            return [self.redact_value(item, chosen) for item in value]
        if isinstance(value, dict):
            if any(self.redact(str(key), chosen) != str(key) for key in value):
                raise Refused("a key holds a secret; rename that key")
            return {key: self.redact_value(item, chosen) for key, item in value.items()}
        return value
