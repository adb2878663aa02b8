"""Finding a source's licence, and judging whether it limits publishing."""

import re

from tui.markdown.body import fenced_lines
from tui.text import shorten

UNKNOWN = "unknown"

_KNOWN = ("MIT", "Apache-2.0", "BSD-3-Clause", "GPL-3.0", "AGPL-3.0", "CC-BY-4.0", UNKNOWN)
_TAG = "spdx-license-identifier:"
_DECLARATION = re.compile(rf"(?i)[^\w`\"]*+(?:rem\s+)?{_TAG}(.*)")
_RESTRICTIVE = (
    r"(?i)(?<![a-z])(?:[al]?gpl|gfdl|sspl|busl|nc|nd|non-?commercial|no-?deriv\w*|proprietary"
    r"|all[ -]rights[ -]reserved|copyright(?:ed)?|general public licen[cs]e)(?![a-uw-z])|©"
)


def normal_licence(text: str) -> str:
    text = text.strip()
    return next((known for known in _KNOWN if known.lower() == text.lower()), text)


def declared_licence(text: str) -> str:
    """The first SPDX tag that opens a line. One in prose or in a code sample declares nothing."""
    if _TAG not in text.lower():
        return ""
    for line, is_code in fenced_lines(text):
        if not is_code and (match := _DECLARATION.match(line)):
            value = re.split(r"\*/|-->|#>|\}\}", match[1])[0].strip().strip("\"'")
            return normal_licence(shorten(value, 200))
    return ""


def is_restrictive(licence: str) -> bool:
    return re.search(_RESTRICTIVE, licence) is not None
