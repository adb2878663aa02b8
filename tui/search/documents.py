"""What is indexed for each kind of file."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tui.files.disk import File
from tui.files.frontmatter import NoteError, body_of, read_note
from tui.files.markdown import first_line
from tui.memory import schema
from tui.memory.document import read_document
from tui.memory.layout import name_parts
from tui.study.sessions import own_words

PAGE, SESSION, TOPIC = KINDS = ("page", "session", "topic")


class Indexed(NamedTuple):
    title: str
    recall: str
    body: str
    classes: str = ""  # Each between spaces.
    domain: str = ""


def _page(file: File) -> Indexed:
    document = read_document(file)
    parts = name_parts(file.path) or ("", "", file.path.rpartition("/")[2])
    recall = " ".join([*schema.texts(document.fields.get("recall")), *parts[1:]])
    classes = " ".join(schema.classes(schema.source_of(document.fields)))
    body = re.sub(r"\A\s*#+[ \t].*", "", document.body)  # A snippet need not repeat the title.
    return Indexed(first_line(document.body), recall, body, f" {classes} ", parts[1])


def _session(file: File) -> Indexed:
    return Indexed("", "", own_words(body_of(file)))


def _topic(file: File) -> Indexed:
    try:
        note = read_note(file)
    except NoteError:
        return Indexed(file.path, "", file.text)
    return Indexed(note.text("title"), file.path.removesuffix(".md"), note.body)


READERS: dict[str, Callable[[File], Indexed]] = {PAGE: _page, SESSION: _session, TOPIC: _topic}
