"""The layer TEXT: a file's words, for search, and its links."""

import re
from collections.abc import Iterator

from tui.files.disk import File
from tui.index import parts
from tui.index.facts import Row
from tui.index.tokens import normal, tokenised
from tui.markdown.body import first_line
from tui.markdown.frontmatter import NoteError, body_of, read_note
from tui.markdown.source import source_links
from tui.memory.layout import name_parts
from tui.memory.pages import schema
from tui.memory.pages.document import read_document
from tui.notes import properties
from tui.notes.links import name_key
from tui.notes.naming import natural, stem
from tui.secrets.scanner import Scanner
from tui.study.sessions.confirmed import own_words
from tui.text import folded


def text_rows(kind: str, file: File, stored_path: str, scanner: Scanner) -> Iterator[Row]:
    # Split into its parts, a name's secret looks harmless, so a disguised name is not searched.
    name = stored_path if stored_path == file.path else ""
    if kind == parts.PAGE:
        table, fields = "page_text", _page(file, name)
        yield from _name_rows(stored_path, [])
    elif kind == parts.NOTE:
        table, fields = "note_text", _note(file, name)
        yield from _catalogued(file, stored_path, scanner)
    else:
        table, fields = "session_text", ("", "", own_words(body_of(file)))
    texts = list(map(normal, fields))
    if scanner.holds_secret("\n".join(texts)):
        texts = list(map(scanner.redact, texts))
    yield table, tuple(map(tokenised, texts))
    if b"[" in file.data:
        for link in source_links(scanner.mask(file.text)):
            if link.target and not link.external:
                yield "links", (name_key(link.target), link.target, link.line + 1, link.is_markdown)


def _name_rows(path: str, aliases: list[str]) -> Iterator[Row]:
    yield "called", (stem(path), False, folded(stem(path)), folded(path[: -len(".md")]))
    for alias in aliases:
        yield "called", (alias, True, folded(alias), folded(alias))


def _shelf_rows(path: str, tags: list[str]) -> Iterator[Row]:
    rank = natural(stem(path))
    yield "shelved", (False, path.rpartition("/")[0], rank)
    for tag in tags:
        yield "shelved", (True, tag, rank)


def _catalogued(file: File, path: str, scanner: Scanner) -> Iterator[Row]:
    if scanner.holds_secret(file.data):  # Cut short or in lower case, it would not be recognised.
        file = file._replace(data=scanner.redact_bytes(file.data))
    fields = properties.fields_of(file)
    aliases, tags = properties.aliases(fields), properties.tags(fields, body_of(file))
    yield from _name_rows(path, [parts.storable(alias, scanner) for alias in aliases])
    yield from _shelf_rows(path, [parts.storable(tag, scanner) for tag in tags])


def _page(file: File, path: str) -> tuple[str, ...]:
    document = read_document(file)
    _, domain, slug = name_parts(path) or ("", "", path.rpartition("/")[2])
    recall = " ".join([*schema.texts(document.fields.get("recall")), domain, slug])
    classes = " ".join(schema.classes(schema.source_of(document.fields)))
    body = re.sub(r"\A\s*#+[ \t].*", "", document.body)  # A snippet need not repeat the title.
    return first_line(document.body), recall, body, f" {classes.lower()} ", domain.lower()


def _note(file: File, path: str) -> tuple[str, ...]:
    try:
        note = read_note(file)
    except NoteError:
        return stem(path), path.removesuffix(".md"), file.text
    names = [note.text("title") or stem(path), *properties.aliases(note.fields)]
    tags = properties.tags(note.fields, "")
    return " ".join(names), " ".join([path.removesuffix(".md"), *tags]), note.body
