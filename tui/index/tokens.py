"""Text as FTS5 must be given it, for indexing and for asking alike."""

import re
import unicodedata
from functools import cache

from tui.text import CJK

MARK_START, MARK_END = "\x02", "\x03"  # Around the matched words of a snippet.

_SPACER = "\x1f"  # Separates tokens.
_SIGNS = {"++": "\ue000", "#": "\ue001"}  # Letters to FTS5, so that C, C++ and C# are three words.
_ADDED = (_SPACER, *_SIGNS.values())
_SIGNED = re.compile(r"(?:\+\+|#)(?![A-Za-z])(?:(?<=\b[A-Za-z]\+\+)|(?<=\b[A-Za-z]#))", re.ASCII)
_RESERVED = re.compile(f"[{MARK_START}{MARK_END}{''.join(_ADDED)}\0]")


@cache
def unspaced_script() -> re.Pattern[str]:
    return re.compile(f"[{CJK}]")


def normal(text: str) -> str:
    """Ligatures and full-width letters become the letters that people type."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode())


def tokenised(text: str) -> str:
    """Make each character of an unspaced script a token, so that a phrase finds any substring."""
    text = _RESERVED.sub(" ", text)
    if "#" in text or "++" in text:
        text = _SIGNED.sub(lambda sign: _SIGNS[sign[0]] + sign[0], text)
    return text if text.isascii() else unspaced_script().sub(f"{_SPACER}\\g<0>{_SPACER}", text)


def as_written(text: str) -> str:
    return text.translate(str.maketrans(dict.fromkeys(_ADDED)))
