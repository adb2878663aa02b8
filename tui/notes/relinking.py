"""Rewriting a file's links so that each means the same file after a rename or a move."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from urllib.parse import quote

from tui.errors import Refused
from tui.markdown.inline import Link
from tui.markdown.source import source_links
from tui.notes.links import from_folder, name_key, resolve, route

_BREAKS_A_WIKILINK = re.compile(r"[\[\]|#\n\r]")
_BREAKS_UNQUOTED_YAML = re.compile(r"""[{}?]|:\s|:$|(?:^|,\s*)[-"'*&!%@`>,]""")
_BREAKS_AN_ADDRESS = r"\x00-\x1f%#<>\\|:?`$"


def relinked(
    source: str, path: str, old: str, new: str, lookup: Callable[[str], Iterable[str]]
) -> str:
    """The exact text `source` of the file at `path`, as it must be once `old` is called `new`.

    Links to `old` follow it, and a link that the move would lead astray is spelled out.
    `lookup` gives the paths with a `name_key`. Neither it nor `path` need say whether the file has
    moved yet, and a second rewrite changes nothing, so an interrupted rename can be repeated.
    Raises `Refused` if a link cannot be written.
    """
    move = _Move(path, old, new, lookup)
    links = source_links(source)
    targets = [move.target_for(link) for link in links]
    pieces, position = [], 0
    for link, target in zip(links, targets, strict=True):
        if target != link.target:
            pieces += [source[position : link.start], _written(target, link, source)]
            position = link.end
    if not pieces:
        return source
    rewritten = "".join(pieces) + source[position:]
    # A new name can hold a mark, or pair with one nearby to make code or maths.
    if [link.target for link in source_links(rewritten)] != targets:
        raise Refused(f"{path}: a link to {new} would not be read as a link; choose another name")
    return rewritten


class _Move:
    def __init__(
        self, path: str, old: str, new: str, lookup: Callable[[str], Iterable[str]]
    ) -> None:
        self._old, self._new = old, new
        self._path_before, self._path_after = (old, new) if path in (old, new) else (path, path)
        self._keys = (name_key(old), name_key(new))
        self._others = cache(lambda key: [file for file in lookup(key) if file not in (old, new)])

    def _before(self, target: str, link: Link) -> str | None:
        files = [*self._others(name_key(target)), self._old]
        return resolve(target, self._path_before, files, markdown=link.is_markdown)

    def _after(self, target: str, link: Link) -> str | None:
        files = [*self._others(name_key(target)), self._new]
        return resolve(target, self._path_after, files, markdown=link.is_markdown)

    def _moved(self, file: str) -> str:
        return self._new if file == self._old else file

    def _is_relative(self, target: str, link: Link, meant: str) -> bool:
        return target.startswith(("./", "../")) or (
            link.is_markdown and _leads_to(target, self._path_before, meant)
        )

    def _can_stay(self, target: str, link: Link) -> bool:
        if (meant := self._before(target, link)) is None:
            return True
        wanted = self._moved(meant)
        # Other programs read a Markdown link only from its folder, so one that worked there must.
        relative = self._is_relative(target, link, meant)
        misses = relative and not _leads_to(target, self._path_after, wanted)
        # A name that changes only in case would still be found, but should be spelled anew.
        outdated = _name(target) == _name(meant) != _name(wanted)
        return self._after(target, link) == wanted and not misses and not outdated

    def target_for(self, link: Link) -> str:
        is_concerned = self._path_before == self._old or name_key(link.target) in self._keys
        if link.external or not link.target or not is_concerned:
            return link.target
        meant = self._before(link.target, link)
        if meant is None or self._can_stay(link.target, link):
            return link.target
        wanted = self._moved(meant)
        for target in self._spellings(link, wanted, self._is_relative(link.target, link, meant)):
            # Only a spelling that a second rewrite would leave alone will do.
            if self._after(target, link) == wanted and self._can_stay(target, link):
                return target
        raise Refused(
            f"{self._path_before}: a link could not tell {wanted} from a file with nearly "
            "the same name; choose another name"
        )

    def _spellings(self, link: Link, wanted: str, relative: bool) -> list[str]:
        """Ways to name the file, those most like the link first."""
        is_unique = set(self._others(name_key(wanted))) <= {wanted} and (
            wanted == self._new or name_key(wanted) != name_key(self._new)
        )
        up, down = route(self._path_after, wanted)
        steps = "/".join([".."] * up + down)
        if link.target.startswith("/"):
            spellings = []
        elif relative:
            needs_dot = not up and (link.target.startswith("./") or not link.is_markdown)
            spellings = ["./" + steps if needs_dot else steps, wanted]
        elif "/" not in link.target and is_unique:
            spellings = [down[-1], wanted]
        else:
            spellings = [wanted]
        if link.is_markdown and spellings:
            spellings.append(steps)
        spellings.append("/" + wanted)
        if link.target.lower().endswith(".md"):
            return spellings
        return [spelling.removesuffix(".md") for spelling in spellings] + spellings


def _name(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def _leads_to(target: str, source: str, file: str) -> bool:
    folder = from_folder(target, source).rpartition("/")[0]
    return not target.startswith("/") and folder == file.rpartition("/")[0]


def _written(target: str, link: Link, source: str) -> str:
    """The target, escaped for the place in which the link stands."""
    if link.is_markdown:
        unsafe = _BREAKS_AN_ADDRESS if link.quote else _BREAKS_AN_ADDRESS + r"\s()\[\]"
        was = source[link.start : link.end]
        if "%20" in was:
            unsafe += " "
        if re.search("%[89A-Fa-f][0-9A-Fa-f]", was):
            unsafe += "\x80-\U0010ffff"
        return re.sub(f"[{unsafe}]", lambda match: quote(match[0], safe=""), target)
    if _BREAKS_A_WIKILINK.search(target):
        raise Refused(f"a wikilink cannot name {target}; choose a name without [ ] | or #")
    if link.quote == "[" and _BREAKS_UNQUOTED_YAML.search(target):
        raise Refused(f'put the property [[{link.target}]] in "quotes" before it can name {target}')
    if link.quote == '"':
        return target.replace("\\", "\\\\").replace('"', '\\"')
    return target.replace("'", "''") if link.quote == "'" else target
