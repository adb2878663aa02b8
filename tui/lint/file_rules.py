"""The rules that need only one file. The index keeps their findings until the file changes."""

from collections.abc import Iterator
from typing import Any

from tui.files.disk import Disk, File
from tui.index import parts
from tui.lint.findings import Finding, finding
from tui.lint.secret_rules import secrets_in
from tui.secrets.scanner import Scanner
from tui.study import layout


def inspect_file(disk: Disk, scanner: Scanner, kind: str, file: File) -> list[tuple[Any, ...]]:
    return [
        found._replace(message=parts.storable(found.message, scanner)).to_store
        for found in _findings(disk, scanner, kind, file)
    ]


def _findings(disk: Disk, scanner: Scanner, kind: str, file: File) -> Iterator[Finding]:
    path = file.path
    if kind == parts.NOTE:
        yield from secrets_in(path, file, scanner.for_notes)
        if b"palee_" in file.data:
            from tui.lint.topic_rules import inspect_note

            yield from inspect_note(path, file)
    elif path.startswith(parts.FOLDERS[parts.MEMORY]):
        from tui.lint.page_rules import inspect_store_file

        name = path.removeprefix(parts.FOLDERS[parts.MEMORY])
        yield from secrets_in(name, file, scanner)
        if kind == parts.PAGE and disk.is_link(path):
            yield finding("MP001", path, 0, "it is a link, which abcd ignores")
        else:
            yield from inspect_store_file(name, file)
    else:
        from tui.lint.session_rules import inspect_session, unreadable

        name = path.rpartition("/")[2]
        yield from secrets_in(name, file, scanner)
        if kind == parts.SESSION:
            yield from inspect_session(name, file)
        elif kind == parts.STRAY:
            yield finding("SS004", path, 0, "it is not counted as a session")
        elif file.fault and path.startswith(layout.TRASH):
            yield unreadable(path, file.detail)
