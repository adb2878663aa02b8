"""Correcting a recorded session: the only plan that edits one."""

from typing import Any

from tui.clock import MINUTE, Instant, timestamp, utc_offset
from tui.errors import NothingToDo, Refused
from tui.files.disk import File
from tui.files.steps import Plan, put
from tui.markdown.editing import encode, with_fields
from tui.markdown.frontmatter import read_note
from tui.study.plans.results import Corrected
from tui.study.plans.views import after_writing, view_steps
from tui.study.sessions.confirmed import Session
from tui.study.sessions.timing import checked_minutes, checked_past
from tui.study.snapshot import Study
from tui.study.topics.topic import Topic
from tui.text import duration


def _moved(session: Session, start: Instant, minutes: int | None, now: Instant) -> dict[str, Any]:
    if session.clamped and minutes is None:
        raise Refused("its real time is not known (it is clamped), so give the minutes too")
    end = start + (session.minutes if minutes is None else minutes) * MINUTE
    checked_past(start, end, now)
    return {
        "started_at": timestamp(start),
        "ended_at": timestamp(end),
        "utc_offset": utc_offset(start),
    }


def plan_correction(
    study: Study,
    now: Instant,
    file: File,
    topic: Topic | None,
    minutes: int | None,
    start: Instant | None,
) -> Plan[Corrected]:
    changes: dict[str, Any] = {"topic_id": topic.id} if topic else {}
    note = read_note(file)
    if topic and "topic_title" in note.fields:
        changes["topic_title"] = topic.title
    if minutes is not None:
        changes |= {"duration_minutes": checked_minutes(minutes), "minutes_corrected": True}
    if start is not None:
        changes |= _moved(study.session(file.path), start, minutes, now)
        # These describe the times that are being replaced.
        changes |= {
            key: None for key in ("original_started_at", "paused_seconds") if key in note.fields
        }
    if not changes:
        raise NothingToDo("give a new topic, start or number of minutes")
    data = encode(file.path, with_fields(note, changes).source)
    after = after_writing(study.writable(), [File(file.path, data)])
    session = after.session(file.path)
    report = Corrected(session.id, session.topic_id, session.minutes)
    summary = f"{session.id} now records {duration(session.minutes)}"
    if start is not None:
        summary += f", from {session.began:%a %d %b %Y %H:%M}"
    return Plan([*put(file, data), *view_steps(after, now)], summary, report)
