"""The study store at one moment, and the scan that reads it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple

from tui.errors import IOFailure, NothingToDo, Refused
from tui.files.cache import Cache
from tui.files.damage import Damage, conflict_in, damage_from, merge_conflict
from tui.files.disk import LEADS_OUT, LEDGER_LIMIT, UNREADABLE, Disk, File
from tui.files.frontmatter import body_of
from tui.files.steps import Trashed, trashed_files
from tui.study import layout
from tui.study.drafts import Draft, read_draft
from tui.study.history import History
from tui.study.running import Running, hot_session, marked_session, read_marker
from tui.study.sessions import Session, Skipped, read_session, revive, sort_out
from tui.study.timing import CLOCK_SKEW
from tui.study.views import View, read_view


@dataclass(frozen=True, eq=False)
class Study:
    present: bool
    history: History
    drafts: tuple[Draft, ...]  # In name order.
    marker: View
    hot: View
    trash: tuple[Trashed, ...]
    redact: Callable[[str], str]  # For text that is copied into a view.
    topic_title: Callable[[str], str]  # For messages. It scans the vault.
    other_damage: tuple[Damage, ...] = ()  # In counted sessions, stray files and the trash.

    @cached_property
    def marked(self) -> Running | None:
        return marked_session(self.marker, self.history)

    @cached_property
    def finished(self) -> Session | None:
        """The note of a marker that has outlived its session."""
        return self.note_of(self.marked) if self.marked else None

    def note_of(self, running: Running) -> Session | None:
        """PALEE 0.2 ends a session under an id of its own, clears hot.md and leaves the marker."""
        if note := self.history.by_id.get(running.id):
            return note
        still_shown = self.in_hot is not None and self.in_hot.sitting == running.sitting
        if still_shown or self.hot.note is None or running.start is None:
            return None
        return self.history.ended_by_palee(running.topic_id, running.start)

    @cached_property
    def in_hot(self) -> Running | None:
        return hot_session(self.hot, self.history)

    @cached_property
    def running(self) -> Running | None:
        if self.marked and not self.finished:
            return self.marked
        older = self.in_hot
        if older is None or (self.marked and self.marked.sitting == older.sitting):
            return None
        recorded = older.id in self.history.by_id or self.history.of_sitting(*older.sitting)
        return None if recorded else older

    @cached_property
    def own_drafts(self) -> tuple[Draft, ...]:
        """The running session's drafts, the most recently saved one last."""
        own = (draft for draft in self.drafts if self._is_own(draft))
        return tuple(sorted(own, key=lambda draft: draft.last_touched or 0))

    @property
    def open_draft(self) -> Draft | None:
        """The draft that the running session's notes go to."""
        return next((d for d in reversed(self.own_drafts) if d.note), None)

    @property
    def waiting_drafts(self) -> tuple[Draft, ...]:
        waiting = (draft for draft in self.drafts if draft not in self.own_drafts)
        return tuple(sorted(waiting, key=lambda draft: draft.last_touched or 0, reverse=True))

    def _is_own(self, draft: Draft) -> bool:
        running = self.running
        if running is None or self.history.recording_of(draft):
            return False
        if draft.for_session == running.id:
            return True
        if draft.topic_id != running.topic_id or self.history.origin_of(draft):
            return False
        if draft.start is None or running.start is None:
            return draft.started_at == running.started_at
        return draft.start >= running.start - CLOCK_SKEW

    def draft(self, name: str) -> Draft:
        stem = name.rpartition("/")[2].removesuffix(".md")
        for draft in self.drafts:
            if draft.id == stem:
                return draft
        raise NothingToDo(f"there is no draft {stem}", matches=[d.id for d in self.drafts])

    def session(self, name: str) -> Session:
        stem = name.rpartition("/")[2].removesuffix(".md")
        if stem not in self.history.by_id:
            raise NothingToDo(f"there is no confirmed session {stem}")
        return self.history.by_id[stem]

    def writable(self) -> "Study":
        """Itself, unless a part that could not be read makes planning unsafe."""
        for path, why in self.history.faults:
            raise (Refused if why == LEADS_OUT else IOFailure)(f"{path}: {why}")
        if self.marker.file.exists:
            self.marker.file.required()
        return self


class _Unmerged(NamedTuple):
    """A session that counts, though its notes hold a merge conflict."""

    session: tuple[Any, ...]
    line: int


def _read_session(name: str, file: File) -> Session | Skipped | _Unmerged:
    fact = read_session(name, file)
    line = conflict_in(file) if isinstance(fact, Session) else 0
    return _Unmerged(tuple(fact), line) if line else fact


def _revive(fact: tuple[Any, ...]) -> Session | Skipped | _Unmerged:
    return _Unmerged._make(fact) if len(fact) == len(_Unmerged._fields) else revive(fact)


def _stray_damage(disk: Disk, name: str) -> list[Damage]:
    file = disk.read(f"{layout.SESSIONS}/{name}")
    return damage_from(file.path, "stray-file", file.detail or "it is not counted as a session")


def _trash_damage(disk: Disk, name: str) -> list[Damage]:
    file = disk.read(f"{layout.TRASH}/{name}", LEDGER_LIMIT)
    return damage_from(file.path, UNREADABLE, file.detail) if file.exists else []


def scan_study(
    cache: Cache, redact: Callable[[str], str], topic_title: Callable[[str], str]
) -> Study:
    disk = cache.disk
    files, faults = layout.list_sessions(disk)
    others = list(filterfalse(layout.is_session_name, files))
    listing = files.copy()
    for name in others:
        del listing[name]
    facts = cache.facts("sessions", layout.SESSIONS, listing, _read_session, _revive)
    unmerged = {name: fact for name, fact in facts.items() if isinstance(fact, _Unmerged)}
    sessions, skipped = sort_out(
        revive(fact.session) if isinstance(fact, _Unmerged) else fact for fact in facts.values()
    )
    trash = disk.tree(layout.TRASH).files
    damage = [merge_conflict(f"{layout.SESSIONS}/{n}", fact.line) for n, fact in unmerged.items()]
    for name in filterfalse(layout.is_draft_name, others):
        damage += _stray_damage(disk, name)
    for name, signature in trash.items():
        if not signature:  # A link or a placeholder. The rest of the trash is not opened.
            damage += _trash_damage(disk, name)
    latest_body = body_of(disk.read(sessions[0].path)) if sessions else ""
    index = read_view(disk.read(layout.INDEX, LEDGER_LIMIT))
    return Study(
        present=disk.exists(layout.FOLDER),
        history=History(sessions, skipped, index, latest_body, files, faults),
        drafts=_read_drafts(disk, filter(layout.is_draft_name, others)),
        marker=read_marker(disk.read(layout.MARKER)),
        hot=read_view(disk.read(layout.HOT)),
        trash=trashed_files(layout.TRASH, trash),
        redact=redact,
        topic_title=topic_title,
        other_damage=tuple(sorted(damage)),
    )


def with_drafts_reread(study: Study, disk: Disk, names: Iterable[str]) -> Study:
    """The same history with some drafts read again, which is all that an autosave changes."""
    return replace(study, drafts=_read_drafts(disk, {*names, *(d.name for d in study.drafts)}))


def _read_drafts(disk: Disk, names: Iterable[str]) -> tuple[Draft, ...]:
    files = (disk.read(f"{layout.SESSIONS}/{name}") for name in sorted(names))
    return tuple(read_draft(file) for file in files if file.exists)
