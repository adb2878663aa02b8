"""Text as FTS5 must be given it, for indexing and for asking alike."""

import re
import unicodedata
from functools import cache

from tui.text import CJK, one_line

MARK_START, MARK_END = "\x02", "\x03"  # Around the matched words of a snippet.

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"  # As in text.sql.

_VOICING = "\u3099\u309a"  # They make another kana, and are never left out.
_SILENT = "\u0640\u00ad\u200c\u200d\ufe0e\ufe0f"  # Stretching, joining and emoji styles.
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


class _Bare(dict[int, str]):
    """For `str.translate`: each character as itself without its marks, or as nothing."""

    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFD", chr(code))
        kept = "".join(c for c in letters if not unicodedata.combining(c) or c in _VOICING)
        bare = "" if chr(code) in _SILENT else unicodedata.normalize("NFC", kept)
        self[code] = bare if len(bare) <= 1 else chr(code)
        return self[code]


_BARE = _Bare()


def bare(text: str) -> str:
    """Without accents and vowel points, in any script. FTS5 removes only those of Latin."""
    return text if text.isascii() else text.translate(_BARE)


def label(text: str) -> str:
    """A name or a tag, as it is compared."""
    return one_line(bare(normal(text))).casefold()


def tokenised(text: str) -> str:
    """Make each character of an unspaced script a token, so that a phrase finds any substring."""
    text = bare(_RESERVED.sub(" ", text))
    if "#" in text or "++" in text:
        text = _SIGNED.sub(lambda sign: _SIGNS[sign[0]] + sign[0], text)
    return text if text.isascii() else unspaced_script().sub(f"{_SPACER}\\g<0>{_SPACER}", text)


def as_written(marked: str, text: str) -> str:
    """`text`, with the marks that FTS5 has put into its tokenised form."""
    marked = marked.translate(str.maketrans(dict.fromkeys(_ADDED)))
    if bare(text) == text:
        return marked
    written, at = [], 0
    for char in _RESERVED.sub(" ", text):
        if _BARE[ord(char)]:
            while marked[at] in (MARK_START, MARK_END):
                written.append(marked[at])
                at += 1
            at += 1
        written.append(char)
    return "".join(written) + marked[at:]


def letter_bits(text: str) -> int:
    """A text that lacks a bit of another's lacks one of its characters."""
    return sum({1 << ord(letter) % 63 for letter in set(text) - {" "}})
