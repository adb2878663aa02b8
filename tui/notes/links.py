"""The one link resolver. Paths are relative to the workspace, with "/" between their parts."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable

from tui.markdown.body import Body
from tui.text import folded

# Ways to compare two spellings, the strictest first.
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    lambda text: unicodedata.normalize("NFC", text),
    lambda text: unicodedata.normalize("NFC", text).casefold(),
    folded,
)


def name_key(path_or_target: str) -> str:
    """What a link has in common with every file that it could mean."""
    return folded(path_or_target.rpartition("/")[2]).removesuffix(".md")


def resolve(target: str, source: str, candidates: Iterable[str], *, markdown: bool) -> str | None:
    """The file that a link in `source` means, among those with the target's `name_key`.

    A Markdown link is tried from its own folder first, and a wikilink from the workspace's.
    Failing both, it is the end of a path, and the nearest such file wins.
    """
    if not target:
        return source
    candidates = list(candidates)
    # With a slash before each path, "is this path" and "ends in this path" are tested alike.
    beside, rooted = "/" + from_folder(target, source), "/" + posixpath.normpath(target.lstrip("/"))
    places: list[tuple[str, Callable[[str, str], bool]]]
    if target.startswith("/"):
        places = [(rooted, str.__eq__)]
    elif target.startswith(("./", "../")):
        places = [(beside, str.__eq__)]
    else:
        if "/" in target:
            whole = [beside, rooted] if markdown else [rooted, beside]
        else:
            whole = [beside] if markdown else []
        places = [*((path, str.__eq__) for path in whole), (rooted, str.endswith)]
    for place, matches in places:
        for spell in _SPELLINGS:
            for name in map(spell, _file_names(place)):
                if found := [path for path in candidates if matches(spell("/" + path), name)]:
                    return min(found, key=lambda path: (_distance(source, path), path))
    return None


def from_folder(target: str, source: str) -> str:
    """The path that `target` spells when it is read from the folder of `source`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target))


def _file_names(path: str) -> list[str]:
    if path.lower().endswith(".md"):
        return [path]
    return [path, path + ".md"] if posixpath.splitext(path)[1] else [path + ".md", path]


def route(source: str, path: str) -> tuple[int, list[str]]:
    """From the folder of `source` to `path`: how many folders up, then which names down."""
    here, there = source.split("/")[:-1], path.split("/")
    while here and len(there) > 1 and here[0] == there[0]:
        del here[0], there[0]
    return len(here), there


def _distance(source: str, path: str) -> tuple[int, int]:
    up, down = route(source, path)
    return up, len(down)


def anchor_line(body: Body, anchor: str) -> int | None:
    """The line, from 0, of a `^block-id`, a `Heading`, a `Heading#Subheading` or a `web-slug`."""
    if anchor.startswith("^"):
        ids = body.block_ids
        alike = (line for name, line in ids.items() if name.lower() == anchor[1:].lower())
        return ids.get(anchor[1:], next(alike, None))
    line = -1
    for title in filter(None, anchor.split("#")):
        below = [heading for heading in body.headings if heading.line > line]
        found = [heading for heading in below if heading.title == title] or [
            heading for heading in below if _letters(heading.title) == _letters(title)
        ]
        if not found:
            return None
        line = found[0].line
    return max(line, 0)


def section(body: Body, anchor: str) -> str | None:
    """The text that an anchor names: a heading with all below it, or one block."""
    if not anchor:
        return body.text
    if (start := anchor_line(body, anchor)) is None:
        return None
    lines = body.text.split("\n")
    if anchor.startswith("^"):
        mark = anchor.lower()
        ends = (n + 1 for n in range(start, len(lines)) if lines[n].rstrip().lower().endswith(mark))
    else:
        level = next((heading.level for heading in body.headings if heading.line == start), 0)
        ends = (h.line for h in body.headings if h.line > start and h.level <= level)
    return "\n".join(lines[start : next(ends, len(lines))])


def _letters(title: str) -> str:
    """Obsidian drops some punctuation from a link to a heading, and a web slug drops all."""
    return re.sub(r"[\W_]+", "", folded(title)) or title
