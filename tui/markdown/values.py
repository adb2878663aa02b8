"""A property's value, in the shapes that Obsidian accepts."""

import re
from collections.abc import Mapping
from typing import Any

from tui.markdown.yaml_core import as_text
from tui.text import one_line


def listed(fields: Mapping[str, Any], keys: tuple[str, ...], separator: str) -> list[str]:
    """The items of a list, or of one line that has separators."""
    items: list[str] = []
    for key, value in fields.items():
        if str(key).lower() in keys:
            is_list = isinstance(value, list)
            items += map(as_text, value) if is_list else re.split(separator, as_text(value))
    return [item for item in map(one_line, items) if item]


def property_tags(fields: Mapping[str, Any]) -> list[str]:
    """As they are written."""
    return listed(fields, ("tags", "tag"), r"[,\s]")
