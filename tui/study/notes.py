"""Composing confirmed notes: their time, their text, and the drafts that they account for."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from tui.clock import SECOND, Instant, timestamp
from tui.files.disk import MIB, NOTE_LIMIT, File, digest
from tui.files.editing import encode, render_note
from tui.study.drafts import OWN_KEYS, Checkpoint, Draft
from tui.study.history import History, derive_id
from tui.study.layout import SCHEMA, session_path
from tui.study.running import Running
from tui.study.sessions import Session
from tui.study.timing import Span, checked_minutes, measure
from tui.text import unix_newlines

TYPED = "--notes"  # Stands in `from_drafts` for text that came with the command.
DRAFT_LIMIT = NOTE_LIMIT - MIB // 8  # Leaves room for the note that will hold the text.
_NOTE_KEYS = ("duration_minutes", "original_started_at", "minutes_corrected", "continues")


class Ending(NamedTuple):
    """What the learner adds or chooses on ending."""

    notes: str = ""
    at_checkpoint: bool = False
    minutes: int | None = None

    @property
    def receipt(self) -> tuple[str, str]:
        return TYPED, digest(self.notes)


def fitting(drafts: Sequence[Draft]) -> Sequence[Draft]:
    """The first drafts that one note can hold. The others wait, and continue it when saved."""
    sizes = accumulate(len(draft.notes.encode()) for draft in drafts)
    return drafts[: max(1, sum(size <= DRAFT_LIMIT for size in sizes))]


def last_checkpoint(drafts: Sequence[Draft]) -> Checkpoint | None:
    checkpoints = [draft.checkpoint for draft in drafts if draft.checkpoint]
    if not checkpoints:
        return None
    return max(checkpoints)._replace(paused=max(c.paused for c in checkpoints))


def span_of(
    history: History, sitting: Running, drafts: Sequence[Draft], now: Instant, at_checkpoint: bool
) -> Span:
    checkpoint = last_checkpoint(drafts)
    end = min(now, checkpoint.at) if at_checkpoint and checkpoint else now
    paused = checkpoint.paused_by(end) if checkpoint else 0
    counted = history.of_sitting(*sitting.sitting)
    if counted and counted.end is not None and sitting.start is not None:
        paused = max(paused, counted.end - sitting.start)
    return measure(sitting.start, now, end, paused)


def session_note(sitting: Running, span: Span, drafts: Sequence[Draft], ending: Ending) -> File:
    extra: dict[str, Any] = {}
    if span.moved and sitting.started_at:
        extra["original_started_at"] = sitting.started_at
    if span.paused >= SECOND:
        extra["paused_seconds"] = span.paused // SECOND
    if ending.minutes is not None:
        span = span._replace(minutes=checked_minutes(ending.minutes))
        extra["minutes_corrected"] = True
    return _note(sitting.id, sitting.topic_id, span, extra, drafts, ending)


def continuation_note(
    history: History, parent: Session, drafts: Sequence[Draft], ending: Ending, now: Instant
) -> File:
    """Words that arrived after their session was recorded. They add no minutes."""
    at = parent.end if parent.end is not None else parent.start
    seed = [(draft.name, draft.file.fingerprint) for draft in drafts], ending.receipt
    note_id = history.free_id(derive_id(at, parent.id, seed))
    at = now if at is None else at
    extra = {"continues": parent.continues or parent.id}
    return _note(note_id, parent.topic_id or "unknown", Span(at, at, 0), extra, drafts, ending)


def _own_texts(drafts: Sequence[Draft]) -> Iterator[str]:
    """A draft that two programs wrote at once has two versions. Keep their opening once."""
    versions: dict[str, list[list[str]]] = {}
    for draft in drafts:
        lines = draft.notes.split("\n")
        earlier = versions.setdefault(draft.for_session, []) if draft.for_session else []
        shared = max((_shared_lines(lines, other) for other in earlier), default=0)
        earlier.append(lines)
        yield "\n".join(lines[shared:])


def _shared_lines(lines: list[str], other: list[str]) -> int:
    """How many open both texts, without ending inside a fenced block."""
    shared, fenced = 0, False
    for number, (line, theirs) in enumerate(zip(lines, other, strict=False), 1):
        if line != theirs:
            break
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        shared = shared if fenced else number
    return shared


def _note(
    note_id: str,
    topic_id: str,
    span: Span,
    extra: dict[str, Any],
    drafts: Sequence[Draft],
    ending: Ending,
) -> File:
    taken = [(draft.name, draft.file.required().fingerprint) for draft in drafts]
    taken += [ending.receipt] if ending.notes else []
    fields = {
        **SCHEMA,
        "session_id": note_id,
        "topic_id": topic_id,
        "started_at": timestamp(span.start),
        "ended_at": timestamp(span.end),
        "status": "completed",
        "duration_minutes": span.minutes,
        **extra,
        "from_drafts": [{"name": name, "sha256": sha256} for name, sha256 in taken],
    }
    for draft in drafts:  # Tags and the like that the learner gave a draft.
        for key, value in draft.note.fields.items() if draft.note else ():
            if key not in OWN_KEYS and key not in _NOTE_KEYS:
                fields.setdefault(key, value)
    texts = [*_own_texts(drafts), unix_newlines(ending.notes)]
    words = "\n\n".join(text.lstrip("\n").rstrip() for text in texts if text.strip())
    body = f"# Session: {note_id}\n\n{words or f'Completed learning session for {topic_id}.'}\n"
    path = session_path(note_id)
    return File(path, encode(path, render_note(fields, body)))
