"""Planning the derived views. A rebuild touches nothing else."""

from collections.abc import Sequence
from dataclasses import replace

from tui.clock import Instant
from tui.files.disk import File
from tui.files.frontmatter import body_of
from tui.files.steps import Plan, Step, put
from tui.study.history import History
from tui.study.running import Running
from tui.study.sessions import Session, newest_first, read_session
from tui.study.snapshot import Study
from tui.study.views import render_hot, render_index


def hot_steps(study: Study, running: Running | None, now: Instant) -> list[Step]:
    history = study.history
    carried = (running.topic_id, running.clean_start) if running else None
    text = render_hot(history.latest, study.redact(history.latest_body), carried, now)
    return put(study.hot.file, text.encode("utf-8", "replace"))


def index_steps(history: History, now: Instant) -> list[Step]:
    text = render_index(history.sessions, len(history.skipped), now)
    return put(history.index.file, text.encode("utf-8", "replace"))


def view_steps(study: Study, now: Instant) -> list[Step]:
    return [*hot_steps(study, study.running, now), *index_steps(study.history, now)]


def plan_rebuild(study: Study, now: Instant) -> Plan:
    steps = view_steps(study.writable(), now) if study.present else []
    return Plan(steps, "session views rebuilt" if steps else "session views already current")


def after_writing(study: Study, notes: Sequence[File]) -> Study:
    """The store as it will be once these session notes are on disk."""
    history = study.history
    written = {}
    for file in notes:
        session = read_session(file.path.rpartition("/")[2], file)
        if not isinstance(session, Session):
            raise ValueError(f"{file.path} would not be readable: {session.detail}")
        written[session.id] = (session, file)
    kept = (session for session in history.sessions if session.id not in written)
    sessions = newest_first([*kept, *(session for session, _ in written.values())])
    latest = written.get(sessions[0].id) if sessions else None
    body = body_of(latest[1]) if latest else history.latest_body
    return replace(study, history=replace(history, sessions=sessions, latest_body=body))
