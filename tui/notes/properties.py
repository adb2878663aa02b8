"""What a note says of itself, as Obsidian reads it: properties, aliases and tags."""

from collections.abc import Mapping
from typing import Any

from tui.files.disk import File
from tui.markdown.frontmatter import NoteError, read_note
from tui.markdown.values import listed, property_tags
from tui.markdown.yaml_core import as_text
from tui.text import one_line


def fields_of(file: File) -> dict[str, Any]:
    try:
        return read_note(file).fields
    except NoteError:
        return {}


def aliases(fields: Mapping[str, Any]) -> list[str]:
    return listed(fields, ("aliases", "alias"), ",")


def tags(fields: Mapping[str, Any], body: str) -> list[str]:
    """In lower case, without the #."""
    from tui.markdown.body import parse

    written = [*property_tags(fields), *(tag.name for tag in parse(body).tags)]
    return list(dict.fromkeys(filter(None, (tag.strip("#/").lower() for tag in written))))


def shown(value: Any) -> str:
    """A property's value on one line."""
    if isinstance(value, dict):
        return ", ".join(f"{key}: {shown(item)}" for key, item in value.items())
    if not isinstance(value, list):
        return one_line(as_text(value))
    if len(value) == 1 and isinstance(value[0], list):  # To YAML, a bare [[link]] is two lists.
        return f"[[{shown(value[0])}]]"
    return ", ".join(map(shown, value))
