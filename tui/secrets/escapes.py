"""Other readings of a text: with escapes or UTF-16 undone, and a way back to the bytes."""

import re
from bisect import bisect_right
from collections.abc import Iterator

MAX_LAYERS = 3

_NULS = re.compile(rb"\0+")
_PERCENT = re.compile(rb"%([0-9A-Fa-f]{2})")
_BACKSLASH = re.compile(rb'\\(?:u([0-9A-Fa-f]{4})|x([0-9A-Fa-f]{2})|(["\\/nrt]))')


def _decoded(match: re.Match[bytes]) -> bytes:
    if match.re is _NULS:
        return b""
    if match.re is _PERCENT:
        return bytes([int(match[1], 16)])
    if match[3]:
        return b" " if match[3] in b"nrt" else match[3]
    return chr(int(match[1] or match[2], 16)).encode("utf-8", "replace")


class Reading:
    def __init__(
        self, data: bytes, parent: "Reading | None" = None, escape: re.Pattern[bytes] = _PERCENT
    ) -> None:
        self.data = data
        self._parent = parent
        self._escape = escape
        self._marks: list[tuple[int, int]] = []  # Equal places here and in the parent.

    def original_offset(self, offset: int) -> int:
        if self._parent is None:
            return offset
        if not self._marks:  # Built only for a reading in which something was found.
            self._marks, saved = [(0, 0)], 0
            for match in self._escape.finditer(self._parent.data):
                saved += len(match[0]) - len(_decoded(match))
                self._marks.append((match.end() - saved, match.end()))
        here, there = self._marks[bisect_right(self._marks, offset, key=lambda m: m[0]) - 1]
        return self._parent.original_offset(there + offset - here)


def readings(data: bytes) -> Iterator[Reading]:
    """The text itself, then each layer of escapes undone in turn."""
    reading = Reading(data)
    yield reading
    if b"\0" in data:  # Without its NULs, the ASCII in UTF-16 text can be read.
        reading = Reading(data.replace(b"\0", b""), reading, _NULS)
        yield reading
    for _ in range(MAX_LAYERS):
        before = reading
        for mark, escape in ((b"\\", _BACKSLASH), (b"%", _PERCENT)):
            if mark in reading.data:
                decoded, changes = escape.subn(_decoded, reading.data)
                if changes:
                    reading = Reading(decoded, reading, escape)
                    yield reading
        if reading is before:
            return
