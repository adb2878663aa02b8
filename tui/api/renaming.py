"""Renaming a note or a page, so that links follow in notes, pages and sessions.

The stores have separate locks, so a rename is two changes, to be made in order and only while
they succeed. Each plans all of it, so whatever would be refused is refused before any write.
The file moves last: until then, the same rename finds it and does what is left.
"""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from tui.api import notes, pages
from tui.api.requests import Change, Planning, change
from tui.files.disk import File
from tui.files.steps import Move, Plan, Step, put
from tui.index import links, parts
from tui.index.extraction import TEXT
from tui.markdown.editing import encode
from tui.markdown.frontmatter import NoteError, decode
from tui.markdown.source import source_links
from tui.memory import layout as memory
from tui.memory.plans.changes import Changes
from tui.notes.attachments import attachments_named
from tui.notes.links import name_key
from tui.notes.relinking import relinked
from tui.study import layout as study
from tui.study.plans.views import after_writing, view_steps
from tui.study.sessions.confirmed import Session, read_session
from tui.text import count
from tui.workspace.workspace import Workspace


class Renamed(NamedTuple):
    from_: str
    to: str
    changed: list[str]  # The files whose links were rewritten.
    left: list[str]  # Those that still have a link to the old name.
    status: str = "renamed"

    @property
    def summary(self) -> str:
        if self.status == "unchanged":
            return f"nothing was renamed: {self.to} is already there"
        followed = f"; links updated in {count(len(self.changed), 'file')}" if self.changed else ""
        left = f"; not updated in {', '.join(self.left)}" if self.left else ""
        return f"{self.from_} is now {self.to}{followed}{left}"


class _Rewrite(NamedTuple):
    file: File
    data: bytes


class _Relinking(NamedTuple):
    in_pages: list[_Rewrite]
    elsewhere: list[_Rewrite]
    left: list[str]
    concerns_sessions: bool


def _relinking(workspace: Workspace, old: str, new: str) -> _Relinking:
    index = workspace.refresh(*parts.PARTS, layers=TEXT)
    paths = sorted({old, *links.naming(index, name_key(old)), *links.naming(index, name_key(new))})
    found = _Relinking([], [], [], parts.SESSION in map(parts.kind_of, paths))
    own_links = source_links(workspace.disk.read(old).text)
    attached = attachments_named(workspace.disk, (k.target for k in own_links if not k.external))

    def lookup(key: str) -> list[str]:
        return [*links.candidates(index, key), *(a for a in attached if name_key(a) == key)]

    for path in paths:
        file, kind = workspace.disk.read(path), parts.kind_of(path)
        try:
            source, is_writable = decode(file), kind in (parts.NOTE, parts.SESSION, parts.PAGE)
        except NoteError:
            source, is_writable = file.text, False
        text = relinked(source, path, old, new, lookup)
        if text != source and is_writable:
            rewrites = found.in_pages if kind == parts.PAGE else found.elsewhere
            rewrites.append(_Rewrite(file, encode(path, text)))
        elif text != source:
            found.left.append(path)
    return found


def _is_counted(file: File) -> bool:
    is_session = parts.kind_of(file.path) == parts.SESSION
    return is_session and isinstance(read_session(posixpath.basename(file.path), file), Session)


def _outside_memory(at: Planning, relinking: _Relinking) -> list[Step]:
    steps = [step for file, data in relinking.elsewhere for step in put(file, data)]
    if relinking.concerns_sessions:  # The views quote them.
        files = [File(file.path, data) for file, data in relinking.elsewhere]
        sessions = list(filter(_is_counted, files))
        steps += view_steps(after_writing(at.workspace.study().writable(), sessions), at.now)
    return steps


def _paths(rewrites: list[_Rewrite]) -> list[str]:
    return [rewrite.file.path for rewrite in rewrites]


def _planned(steps: list[Step], renamed: Renamed) -> Plan[Renamed]:
    return Plan(steps, renamed.summary, renamed)


def _note_plans(at: Planning, note: str, typed: str) -> tuple[Plan[Renamed], Plan[Renamed]]:
    """One for the memory store, and one for all else."""
    workspace = at.workspace
    found = notes.find(workspace, note)
    into_folder = typed.strip().endswith("/") or typed.strip() == "."
    name = posixpath.basename(found or note)
    new = notes.new_path(workspace, posixpath.join(typed.strip(), name) if into_folder else typed)
    if found == new or (found is None and workspace.disk.exists(new)):  # As after a finished one.
        nothing = _planned([], Renamed(found or note, new, [], [], "unchanged"))
        return nothing, nothing
    old = found or notes.required(workspace, note)
    notes.require_free(workspace, new, leaving=old)
    file, relinking = notes.movable(workspace, old), _relinking(workspace, old, new)
    final = File(old, dict(relinking.elsewhere).get(file, file.data))
    steps = [*_outside_memory(at, relinking), Move(old, new, final.fingerprint)]

    def rewrite_pages(changes: Changes) -> Plan[Renamed]:
        for page, data in relinking.in_pages:
            changes.write(page.path, data)
        return changes.plan("links updated", in_pages)

    in_pages = Renamed(old, new, _paths(relinking.in_pages), [])
    changed = [new if path == old else path for path in _paths(relinking.elsewhere)]
    # After an interruption, the pages may be done while their views are not.
    linking = links.naming(workspace.index, name_key(new))
    concerns_pages = relinking.in_pages or parts.PAGE in map(parts.kind_of, linking)
    return (
        pages.plan_with(workspace, rewrite_pages) if concerns_pages else _planned([], in_pages),
        _planned(steps, Renamed(old, new, changed, relinking.left)),
    )


@change("update links in pages", memory.STORE)
def _relink_pages(at: Planning, note: str, new: str) -> Plan[Renamed]:
    return _note_plans(at, note, new)[0]


@change("rename note", study.STORE)
def _move_note(at: Planning, note: str, new: str) -> Plan[Renamed]:
    return _note_plans(at, note, new)[1]


def rename_note(note: str, new: str) -> list[Change[Renamed]]:
    """A new path that ends in "/" is a folder to move it to."""
    return [_relink_pages(note, new), _move_note(note, new)]


@change("update links in notes", study.STORE)
def _relink_notes(at: Planning, page: str, name: str) -> Plan[Renamed]:
    old, new, _ = pages.rename(page, name).plan(at.workspace).result
    relinking = _relinking(at.workspace, memory.store_path(old), memory.store_path(new))
    renamed = Renamed(old, new, _paths(relinking.elsewhere), relinking.left)
    return _planned(_outside_memory(at, relinking), renamed)


@change("rename page", memory.STORE)
def _move_page(at: Planning, page: str, name: str) -> Plan[Renamed]:
    steps, _, (old, new, _) = pages.rename(page, name).plan(at.workspace)
    written = (step.path for step in steps if not isinstance(step, Move))
    changed = [path for path in written if parts.kind_of(path) == parts.PAGE]
    return _planned(steps, Renamed(old, new, list(dict.fromkeys(changed)), []))


def rename_page(page: str, name: str) -> list[Change[Renamed]]:
    return [_relink_notes(page, name), _move_page(page, name)]


def combined(results: Sequence[Renamed]) -> Renamed:
    return results[-1]._replace(
        changed=sorted(path for result in results for path in result.changed),
        left=sorted(path for result in results for path in result.left),
    )
