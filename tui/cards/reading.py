"""The cards of a whole file."""

import re
from typing import NamedTuple

from tui.cards.model import Problem
from tui.cards.plugin import PluginSettings
from tui.cards.syntax import Found, find_cards
from tui.files.disk import UNREADABLE, File
from tui.markdown.frontmatter import NoteError, line_at, read_note

_MARKED_LINE = re.compile(r"(?m)^[AC]: ")
_YAML_HEADER = re.compile(r"(?s)---\s+[\w-]+:.*?\n---")


class Read(NamedTuple):
    found: Found
    topic_id: str = ""  # The topic that the note is, or that the session was about.


def read_cards(file: File, settings: PluginSettings, is_session: bool) -> Read:
    """A header that is not YAML, such as hashcards' TOML, is read as part of the text."""
    try:
        note = read_note(file)
    except NoteError as error:
        found = find_cards(file.path, {}, file.text, 1, settings, is_session)
        if _affects_cards(error, file.text, settings):
            message = f"its cards may be missing or misread ({error.detail})"
            found = Found(found.cards, [Problem(file.path, 1, message), *found.problems])
        return Read(found)
    first_line = line_at(note.source, note.body_start)
    found = find_cards(file.path, note.fields, note.body, first_line, settings, is_session)
    return Read(found, note.text("topic_id" if is_session else "palee_id"))


def _affects_cards(error: NoteError, text: str, settings: PluginSettings) -> bool:
    if error.reason == UNREADABLE:
        unread = text.replace("\0", "")  # UTF-16 has one beside each ASCII letter.
    else:
        unread = header[0] if (header := _YAML_HEADER.match(text)) else ""
    is_tagged = any(tag in unread.lower() for tag in settings.tag_names)
    return is_tagged or _MARKED_LINE.search(unread) is not None
