"""The cards of a whole file."""

import contextlib
from typing import NamedTuple

from tui.cards.plugin import PluginSettings
from tui.cards.syntax import Found, find_cards
from tui.files.disk import File
from tui.markdown.frontmatter import NoteError, line_at, read_note


class Read(NamedTuple):
    found: Found
    topic_id: str = ""  # The topic that the note is, or that the session was about.


def read_cards(file: File, settings: PluginSettings, is_session: bool) -> Read:
    """A header that is not YAML, such as hashcards' TOML, is read as part of the text."""
    with contextlib.suppress(NoteError):
        note = read_note(file)
        first_line = line_at(note.source, note.body_start)
        found = find_cards(file.path, note.fields, note.body, first_line, settings, is_session)
        return Read(found, note.text("topic_id" if is_session else "palee_id"))
    return Read(find_cards(file.path, {}, file.text, 1, settings, is_session))
