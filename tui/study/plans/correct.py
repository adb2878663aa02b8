"""Correcting a recorded session: the only plan that edits one."""

from typing import Any

from tui.clock import Instant
from tui.errors import NothingToDo
from tui.files.disk import File
from tui.files.steps import Plan, put
from tui.markdown.editing import encode, with_fields
from tui.markdown.frontmatter import read_note
from tui.study.plans.results import Corrected
from tui.study.plans.views import after_writing, view_steps
from tui.study.sessions.timing import checked_minutes
from tui.study.snapshot import Study
from tui.text import duration


def plan_correction(
    study: Study, now: Instant, file: File, topic_id: str, minutes: int | None
) -> Plan[Corrected]:
    changes: dict[str, Any] = {"topic_id": topic_id} if topic_id else {}
    if minutes is not None:
        changes |= {"duration_minutes": checked_minutes(minutes), "minutes_corrected": True}
    if not changes:
        raise NothingToDo("give a new topic, new minutes or both")
    data = encode(file.path, with_fields(read_note(file), changes).source)
    after = after_writing(study.writable(), [File(file.path, data)])
    session = after.session(file.path)
    report = Corrected(session.id, session.topic_id, session.minutes)
    summary = f"{session.id} now records {duration(session.minutes)}"
    return Plan([*put(file, data), *view_steps(after, now)], summary, report)
