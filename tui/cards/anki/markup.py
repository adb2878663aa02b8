"""Anki's HTML as Markdown in which nothing is taken for a card's mark."""

import html
import re
from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

# Private characters carry what must not be escaped through the conversion.
GAP_OPEN, GAP_CLOSE = "\U000f0000", "\U000f0001"
_KEPT = "\U000f0002"

_MATHS = re.compile(
    r"\\\((?P<inline>.{1,5000}?)\\\)|\[\$\](?P<short>.{1,5000}?)\[/\$\]"
    r"|\\\[(?P<display>.{1,5000}?)\\\]|\[\$\$\](?P<long>.{1,5000}?)\[/\$\$\]"
    r"|\[latex\](?P<latex>.{1,5000}?)\[/latex\]|<(?P<tag>pre|code)\b.*?</(?P=tag)>",
    re.S,
)
_SOUND = re.compile(r"\[sound:([^\[\]]+)\]")
_SPECIAL = re.compile(
    r"[\\`*\[\]$]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!])|&(?=#?\w+;)|(?<=%)%|(?<==)=|(?<=~)~"
    r"|(?<!\S)[#^]|^>"
)
_CARD_MARK = re.compile(r"(?s:(^ *```.*?^ *```))|^([QAC])(?=:)|^(?=---+ *$)", re.M)
_HIDDEN = re.compile(r"display:\s*none")


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        return _SPECIAL.sub(r"\\\g<0>", text)

    def convert_div(self, el: Any, text: str, parent_tags: Any) -> str:
        """Anki's editor makes a div of each line."""
        if "_inline" in parent_tags:
            return f" {text.strip()} "
        before = el.previous_sibling
        opening = "" if before is None or before.name == "div" else "\n"
        return opening + text.strip("\n") + "\n"

    def convert_hr(self, el: Any, text: str, parent_tags: Any) -> str:
        return "\n\n"


def to_markdown(source: str, media: Callable[[str], str]) -> str:
    """`media` gives the address for a file's name."""
    formulas: list[str] = []

    def keep(match: re.Match[str]) -> str:
        if match["tag"]:
            return match[0]
        tex = " ".join(html.unescape(re.sub("<[^<>]*>", " ", match[match.lastgroup or 0])).split())
        mark = "$" if match.lastgroup in ("inline", "short") else "$$"
        formulas.append(tex if match["latex"] and "$" in tex else mark + tex + mark)
        return f"{_KEPT}{len(formulas) - 1}{_KEPT}"

    source = _MATHS.sub(keep, source.replace(_KEPT, "").replace("&nbsp;", " ").replace("\xa0", " "))
    source = _SOUND.sub(
        lambda m: f'<audio src="{html.escape(html.unescape(m[1]))}"></audio>', source
    )
    if "<" in source or "&" in source:
        text = _converted(BeautifulSoup(f"<div>{source}</div>", "html.parser"), media)
    else:
        text = _SPECIAL.sub(r"\\\g<0>", " ".join(source.split()))
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?<![ \t])[ \t]++$", "", text, flags=re.M)).strip()
    text = _CARD_MARK.sub(lambda m: m[1] or f"{m[2] or ''}\\", text)
    return re.sub(rf"{_KEPT}(\d+){_KEPT}", lambda match: formulas[int(match[1])], text)


def _converted(soup: BeautifulSoup, media: Callable[[str], str]) -> str:
    for tag in [*soup.find_all(["script", "style"]), *soup.find_all(style=_HIDDEN)]:
        tag.extract()
    for tag in soup.find_all(re.compile("^h[1-6]$")):  # A heading would end the card.
        tag.wrap(soup.new_tag("p"))
        tag.name = "span" if tag.find(["b", "strong"]) else "b"
    for tag in soup.find_all(["img", "audio", "video", "source"], src=True):
        name = str(tag["src"])
        label = tag.get("alt", "") if tag.name == "img" else name
        tag.attrs = {"src": media(name), "alt": re.sub(r"[^\w .-]", "", str(label))}
        tag.name = "img"
    return _Converter(bullets="-", keep_inline_images_in=["td", "th"]).convert_soup(soup)
