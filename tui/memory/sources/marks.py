"""Page, chapter and time marks: lines such as `<!-- p. 12 -->` in a source's text."""

import re

MARK = re.compile(r"(?m)^<!-- (p\. \S{1,20}|ch\. [\w ]{1,40}|\d\d+:\d\d:\d\d) -->$")


def mark(place: str) -> str:
    return f"<!-- {place} -->"


def unmarked(text: str) -> str:
    return MARK.sub("", text) if "<!-- " in text else text


def locator(text: str, line: int) -> str:
    """Where a line, counted from 1, is in the source: "p. 12", "ch. 3", "00:14:05" or nothing."""
    for above in reversed(text.split("\n", line)[:line]):
        if found := MARK.match(above):
            return found[1]
    return ""
