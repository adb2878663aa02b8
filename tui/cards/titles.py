"""What lists and messages call a card."""

import re

from tui.core.markdown.lines import ATX_HEADING, RULE

_ONLY_FILES = re.compile(r"(?:\s*!\[(sound|video|)\]\([^\s()]*\))+\s*")
_FILE = re.compile(r"!\[\]\([^\s()]*\)")
_ADDRESS = re.compile(r"(!\[[^\[\]]*\])\([^\s()]*\)")


def title(front: str, back: str = "") -> str:
    """As Markdown, without a rule or a heading's marks at its start.

    A front with no words is named by its kind. Give the back only where the answer may be seen.
    """
    if not (found := _ONLY_FILES.fullmatch(front)):
        return _without_opening_marks(front) or front
    kind = "Picture" if "![](" in front else found[1].capitalize()
    answer = _FILE.sub("", back).strip().partition("\n")[0]
    return f"{kind} → {answer}" if answer else kind


def _without_opening_marks(front: str) -> str:
    first, _, rest = front.partition("\n")
    words = rest if RULE.match(first) else front
    return words[heading.end() :].lstrip() if (heading := ATX_HEADING.match(words)) else words


def without_addresses(markdown: str) -> str:
    """Masks make an address so long that a shortened text would end in the middle of it."""
    return _ADDRESS.sub(r"\1()", markdown)
