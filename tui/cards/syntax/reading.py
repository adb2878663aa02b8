"""The cards of a note. Most notes have none, which is told without loading the reader."""

import re
from collections.abc import Mapping
from typing import Any

from tui.cards.model import Found, Problem
from tui.cards.syntax.obsidian import DEFAULTS, PluginSettings
from tui.core.files.disk import UNREADABLE, File
from tui.core.frontmatter.reading import Note, NoteError, line_at, read_note

_MARKED_LINE = re.compile(r"(?m)^[AC]: ")
_YAML_HEADER = re.compile(r"(?s)---\s+[\w-]+:.*?\n---")


def find_cards(
    path: str,
    fields: Mapping[str, Any],
    body: str,
    first_line: int = 1,
    settings: PluginSettings = DEFAULTS,
    is_session: bool = False,
) -> Found:
    """`first_line` is the line of the file, counted from 1, at which the body starts."""
    marked = body.startswith(("Q:", "A:", "C:")) or "\nQ:" in body or "\nC:" in body
    everywhere = is_session or settings.folders_are_decks
    tagged = everywhere or settings.property_decks(fields) or settings.may_be_tagged(body)
    is_drawing = path.endswith(".excalidraw.md") or "excalidraw-plugin" in fields
    if is_drawing or not (marked or (tagged and settings.has_marks(body))):
        return Found()
    from tui.cards.syntax.parser import CardReader  # It loads the Markdown parser.

    return CardReader(path, fields, body, first_line, settings, is_session).read()


def read_cards(file: File, settings: PluginSettings, is_session: bool) -> Found:
    """A header that is not YAML, such as hashcards' TOML, is read as part of the text."""
    try:
        note = read_note(file)
    except NoteError as error:
        found = find_cards(file.path, {}, file.text, 1, settings, is_session)
        if _affects_cards(error, file.text, settings):
            message = f"its cards may be missing or misread ({error.detail})"
            found = Found(found.cards, [Problem(file.path, 1, message), *found.problems])
        return found
    first_line = line_at(note.source, note.body_start)
    found = find_cards(file.path, note.fields, note.body, first_line, settings, is_session)
    return found._replace(topic_id=note.text("topic_id" if is_session else "palee_id"))


def note_decks(note: Note, settings: PluginSettings) -> tuple[str, ...]:
    """The decks that its name and properties would give a card in this note."""
    from tui.cards.syntax.parser import CardReader

    reader = CardReader(note.path, note.fields, "", 1, settings, is_session=False)
    return (reader.named_deck,) if reader.named_deck else reader.decks


def _affects_cards(error: NoteError, text: str, settings: PluginSettings) -> bool:
    if error.reason == UNREADABLE:
        unread = text.replace("\0", "")  # UTF-16 has one beside each ASCII letter.
    else:
        unread = header[0] if (header := _YAML_HEADER.match(text)) else ""
    is_tagged = any(tag in unread.lower() for tag in settings.tag_names)
    return is_tagged or _MARKED_LINE.search(unread) is not None
