"""The few facts about Markdown that rules need: fences, headings and wikilinks."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_CODE_SPAN = r"(?<!`)(?P<ticks>`{1,8})(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`)"
WIKILINK = re.compile(
    r"\[\[(?P<target>[^\s\[\]|#][^\[\]|#\n]*?)(?P<rest>(?:\\?\||#)[^\[\]\n]*)?\]\]"
)
_CODE_OR_LINK = re.compile(f"{_CODE_SPAN}|{WIKILINK.pattern}")


class Heading(NamedTuple):
    line: int  # Counted from 0.
    level: int
    title: str


def fenced_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to fenced code."""
    fence = ""
    for line in text.split("\n"):
        if fence:
            yield line, True
            bare = line.strip(" \t")
            indent = len(line) - len(line.lstrip(" "))
            if indent <= 3 and bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
        elif ("```" in line or "~~~" in line) and (opener := _FENCE.match(line)):
            fence = opener[1]
            yield line, True
        else:
            yield line, False


def headings(text: str) -> list[Heading]:
    return [
        Heading(number, len(match[1]), match[2].rstrip().removesuffix(" " + match[1]).strip())
        for number, (line, is_code) in enumerate(fenced_lines(text))
        if not is_code and (match := _HEADING.match(line))
    ]


def first_line(text: str) -> str:
    """The first line that is not blank, less any heading marks."""
    return text.lstrip().partition("\n")[0].strip().lstrip("#").strip()


def link_target(match: re.Match[str]) -> str:
    return match["target"].strip().removesuffix(".md")


def _prose_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it can hold links: it is neither fenced nor indented code."""
    indented_code = in_list = False
    after_blank = True
    for line, fenced in fenced_lines(text):
        if line.strip():
            indented = line.startswith(("    ", "\t"))
            indented_code = indented and not in_list and (after_blank or indented_code)
            if not line[0].isspace():
                in_list = re.match(r"(?:[-*+]|\d+[.)])\s", line) is not None
        after_blank = not line.strip()
        yield line, not fenced and not indented_code


def wikilinks(text: str) -> list[tuple[str, int]]:
    """The target and 0-based line of each `[[link]]` outside code."""
    if "[[" not in text:
        return []
    return [
        (link_target(match), number)
        for number, (line, is_prose) in enumerate(_prose_lines(text))
        if is_prose and "[[" in line
        for match in _CODE_OR_LINK.finditer(line)
        if match["target"]
    ]


def retarget_links(text: str, matches: Callable[[str], bool], new: str) -> str:
    """Point links elsewhere, keeping their labels, headings and `.md`."""

    def retarget(match: re.Match[str]) -> str:
        if not match["target"] or not matches(link_target(match)):
            return match[0]
        suffix = ".md" if match["target"].strip().endswith(".md") else ""
        return f"[[{new}{suffix}{match['rest'] or ''}]]"

    return "\n".join(
        _CODE_OR_LINK.sub(retarget, line) if is_prose else line
        for line, is_prose in _prose_lines(text)
    )
