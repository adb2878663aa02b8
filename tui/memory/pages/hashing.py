"""abcd's hashes and token counts, and a word count for the scripts that its tokens miss."""

import hashlib
import re
from functools import cache

from tui.markdown.lines import first_line
from tui.text import CJK, one_line, unix_newlines

TOKEN_COUNT_VERSION = 1
_TOKEN = re.compile("[A-Za-z0-9_]+")


def source_hash(text: str) -> str:
    lines = (line.rstrip(" \t\v\f") for line in unix_newlines(text).split("\n"))
    return hashlib.sha256("\n".join(lines).encode("utf-8", "replace")).hexdigest()


def topic_hash(page_type: str, domain: str, slug: str, body: str) -> str:
    # Letter by letter, as abcd does: `str.lower` has rules for a final Σ and for İ.
    subject = one_line("".join(letter.lower()[0] for letter in first_line(body)))
    parts = (part.encode("utf-8", "replace") for part in (page_type, domain, slug, subject))
    return hashlib.sha256(
        b"".join(len(part).to_bytes(8, "big") + part for part in parts)
    ).hexdigest()


def count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


@cache
def word_pattern() -> re.Pattern[str]:
    """A word in any script. Where words have no spaces, each character is a match."""
    marks = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff"  # Vowel signs split no word.
    return re.compile(f"[{CJK}]|(?:(?![{CJK}])[\\w{marks}])+")


def count_foreign_words(text: str) -> int:
    """Words that hold none of abcd's tokens. Two Chinese or Japanese characters make a word."""
    if text.isascii():
        return 0
    words = [word for word in word_pattern().findall(text) if not _TOKEN.search(word)]
    characters = len(re.findall(f"[{CJK}]", text))
    return len(words) - characters // 2


def short_hash(key: str) -> str:
    """Anything but a hash could be a secret, and a part of one would escape redaction."""
    return "(not a hash)" if key.strip("0123456789abcdef") else key[:12]
