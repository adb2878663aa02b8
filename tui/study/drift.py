"""Where the views disagree with the sessions. Meaning is compared, not bytes."""

from functools import lru_cache
from typing import NamedTuple

from tui.study import layout
from tui.study.history import History
from tui.study.snapshot import Study
from tui.study.views import index_facts, index_lines, index_rows, listed_id

MISSING_FROM_INDEX = "missing-from-index"
INDEX_MISSING = "index-missing"
HOT_MISSING = "hot-missing"


class Drift(NamedTuple):
    path: str
    reason: str
    detail: str


def find_drift(study: Study) -> list[Drift]:
    return [*hot_drift(study), *index_drift(study.history)]


@lru_cache(maxsize=1)
def index_drift(history: History) -> tuple[Drift, ...]:
    index = history.index
    if not index.file.exists:
        missing = Drift(layout.INDEX, INDEX_MISSING, "there is no index of the sessions")
        return (missing,) if history.sessions else ()
    if index.note is None:
        return (Drift(layout.INDEX, "index-invalid", index.problem),)
    body, lines = index.note.body, index_lines(history.sessions)
    if body.count("- [[") == len(lines) and body.startswith(
        "\n" + "".join(lines), body.find("\n- [[")
    ):
        return ()  # As a rebuild would write it.
    rows = index_rows(index.note)
    found = []
    for session in history.sessions:
        listed, actual = rows.pop(listed_id(session), None), index_facts(session)
        if listed is None:
            found.append(Drift(session.path, MISSING_FROM_INDEX, "missing from the index"))
        elif listed != actual and (listed[0] != actual[0] or not listed[1].startswith(actual[1])):
            what = "day" if listed[0] == actual[0] else "topic"
            detail = f"its {what} changed since the index was built"
            found.append(Drift(session.path, "changed-since-index", detail))
    detail = "in the index, but not a confirmed session"
    found += [Drift(layout.session_path(stem), "phantom-in-index", detail) for stem in rows]
    return tuple(found)


def hot_drift(study: Study) -> list[Drift]:
    hot = study.hot
    if not hot.file.exists:
        expected = study.history.sessions or study.running
        return [Drift(layout.HOT, HOT_MISSING, "there is no working memory")] if expected else []
    if hot.note is None:
        return [Drift(layout.HOT, "hot-invalid", hot.problem)]
    if not _names_last_session(hot.text("last_session"), study.history):
        return [Drift(layout.HOT, "hot-stale", "it does not name the last session")]
    if not hot_shows_running(study):
        return [Drift(layout.HOT, "hot-stale", "it disagrees about the running session")]
    return []


def hot_shows_running(study: Study) -> bool:
    if study.running is None:
        return not (study.marked and study.in_hot)
    return study.in_hot is not None and study.in_hot.sitting == study.running.sitting


def _names_last_session(named: str, history: History) -> bool:
    """PALEE names the session that began last or the one that ended last. Either is sound."""
    if history.latest is None:
        return not named
    if named == listed_id(history.latest):
        return True
    session = history.by_id.get(named)
    if session is None or history.last_ended is None:
        return False
    last_end = history.last_ended.end or 0
    return session.start == history.latest.start or session.end == last_end
