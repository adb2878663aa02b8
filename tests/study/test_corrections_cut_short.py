"""Cancel, log, correct, remove and restore, cut short at every step."""

from datetime import datetime

import pytest

from tests.study import helpers as given
from tests.support import NOON
from tui.core.clock import DAY, HOUR, local
from tui.core.errors import NothingToDo, Refused
from tui.study.store import fresh_study
from tui.study.typed_times import typed_minutes, typed_start
from tui.study.use_cases import session_history, session_lists, sessions


@pytest.fixture(autouse=True)
def knots(desk, local_zone):
    local_zone("UTC0")
    return given.topic(desk)


def interrupted(desk, change, stop, steps):
    assert len(desk.plan(change()).steps) == steps
    desk.crash(change(), stop)
    desk.now += HOUR
    report = desk.run(change()).report
    assert given.drift(desk) == []
    return report


@pytest.mark.parametrize(
    ("mark", "steps", "stop"),
    [*((given.marker, 4, n) for n in range(4)), *((given.hot, 3, n) for n in range(3))],
)
def test_cancel_records_nothing_and_its_text_can_be_restored(desk, mark, steps, stop):
    mark(desk)
    given.draft(desk)
    given.draft(desk, "DRAFT-S-old", NOON - 3 * DAY)
    assert interrupted(desk, session_history.cancel, stop, steps)["status"] == "cancelled"
    study = fresh_study(desk.workspace)
    assert (study.running, given.minutes(desk), len(study.drafts)) == (None, 0, 1)
    with pytest.raises(NothingToDo):
        desk.run(session_history.cancel())
    desk.run(session_history.restore("DRAFT-S-1"))
    assert fresh_study(desk.workspace).draft("DRAFT-S-1").notes == "Draft words.\n"


@pytest.mark.parametrize("stop", range(4))
def test_a_logged_session_counts_once(desk, stop):
    interrupted(
        desk, lambda: session_history.log("knots", "yesterday 14:00", 90, "Paper."), stop, 3
    )
    (session,) = given.sessions(desk)
    assert (session.start, session.minutes, session.gist) == (NOON - 22 * HOUR, 90, "Paper.")
    with pytest.raises(Refused, match="has this topic and start"):
        desk.run(session_history.log("knots", "yesterday 14:00", 90, "Other words."))


def test_logging_leaves_the_running_session_and_refuses_the_future(desk):
    given.marker(desk)
    desk.run(session_history.log("knots", "today", 30))
    assert (fresh_study(desk.workspace).running.id, given.drift(desk)) == ("S-run", [])
    with pytest.raises(Refused, match="end in the future"):
        desk.run(session_history.log("knots", "11:30", 60))


@pytest.mark.parametrize("stop", range(5))
def test_remove_does_not_set_a_finished_marker_running(desk, stop):
    given.session(desk, "S-1", NOON - DAY)
    given.session(desk, "S-run", body="A slip.\n")
    given.marker(desk, NOON - 2 * HOUR)
    interrupted(desk, lambda: session_history.remove("S-run"), stop, 4)
    assert ([s.id for s in given.sessions(desk)], fresh_study(desk.workspace).running) == (
        ["S-1"],
        None,
    )
    assert "Earlier notes." in desk.read(".palee/hot.md")
    assert [(row.gist, row.state) for row in desk.ask(session_history.restorable())] == [
        ("A slip.", "removed")
    ]


@pytest.mark.parametrize("stop", range(4))
def test_restore_brings_back_every_byte(desk, stop):
    before = (path := given.session(desk)).read_bytes()
    desk.run(desk.study.rebuild())
    desk.run(session_history.remove("S-1"))
    interrupted(desk, lambda: session_history.restore("S-1"), stop, 3)
    assert (path.read_bytes(), given.minutes(desk)) == (before, 30)


@pytest.mark.parametrize("stop", range(4))
def test_a_new_day_keeps_the_time_and_the_minutes(desk, stop):
    given.session(desk)
    interrupted(desk, lambda: sessions.correct("S-1", start="2026-12-20"), stop, 3)
    (session,) = given.sessions(desk)
    assert (session.start, session.end) == (NOON - 5 * DAY - 2 * HOUR, session.start + HOUR // 2)


def test_a_clamped_session_is_moved_only_with_its_minutes(desk):
    given.marker(desk, NOON - 10 * DAY)
    desk.run(sessions.end())
    with pytest.raises(Refused, match="minutes too"):
        desk.run(sessions.correct("S-run", start="20 Dec 9:00"))
    desk.run(sessions.correct("S-run", minutes=40, start="20 Dec 9:00"))
    assert [(s.day.day, s.minutes, s.clamped) for s in given.sessions(desk)] == [(20, 40, False)]


def test_a_session_keeps_its_title_when_the_note_is_deleted(desk, knots):
    desk.run(sessions.start("knots"))
    desk.run(sessions.end())
    knots.unlink()
    assert desk.ask(sessions.listed()).titles == {given.TOPIC: "Knots"}
    rows = desk.ask(
        session_lists.session_rows(desk.ask(session_lists.select_sessions("", "newest first")).ids)
    )
    assert [row.topic for row in rows.values()] == ["Knots"]


@pytest.mark.parametrize("typed", ["90", " 90 min", "1h30", "1 h 30 min", "1:30", "1.5h", "1,5 H"])
def test_minutes(typed):
    assert typed_minutes(typed) == 90


@pytest.mark.parametrize("typed", ["", "1.5", "1 30", "1:75", "soon", "9" * 5000])
def test_minutes_that_are_unclear(typed):
    with pytest.raises(Refused, match="1h30"):
        typed_minutes(typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "Yesterday at 2pm": "2026-12-24 14:00",
        "9:30": "2026-12-25 09:30",
        "12:15 am": "2026-12-25 00:15",
        "2026-12-20": "2026-12-20 12:00",
        "2026/12/3 2:30 PM": "2026-12-03 14:30",
        "2026-12-20T09:00:00+02:00": "2026-12-20 07:00",
        "20.12.2026 8:05": "2026-12-20 08:05",
        "Dec 30th": "2025-12-30 12:00",
        "Sun 20 Dec 10:00": "2026-12-20 10:00",
        "last monday": "2026-12-21 12:00",
        "last friday": "2026-12-18 12:00",
        "3 days ago": "2026-12-22 12:00",
    }.items(),
)
def test_starts(typed, meant):
    assert f"{local(typed_start(typed, NOON, datetime(2026, 12, 25, 12))):%F %H:%M}" == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((typed, "ambiguous") for typed in ("03/04/2026", "3.4", "20/12/26")),
        *((typed, "not a real") for typed in ("", "2026-02-30", "25:00", "soon", "14", "a b c d")),
    ],
)
def test_starts_that_are_unclear(typed, cause):
    with pytest.raises(Refused, match=cause):
        typed_start(typed, NOON, local(NOON))
