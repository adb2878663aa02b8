"""What a plan for an exam needs to know of the cards and the log."""

from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import NamedTuple

from tui.cards.log import Event
from tui.cards.schedule.queue import Entry
from tui.cards.schedule.scheduling import State
from tui.cards.tables.events import IS_A_REVIEW, histories_of
from tui.core.clock import SECOND, Instant
from tui.core.index.database import Database

USUAL_SECONDS = 8.0
_QUICKEST_SECONDS = 2.0
_FEWEST_TIMED, _MOST_TIMED = 10, 1000
_CARDS_JUDGED = 400
_WHEN = 'max(at, "order")'  # The log's index is on this.


class Answer(NamedTuple):
    card: str
    at: Instant
    duration: int


def entries_by_note(db: Database) -> Iterator[tuple[str, str, Entry]]:
    """Every card, after its note's stored path and its deck. New ones come last, in their turn."""
    cards = f"SELECT id, family, path, deck, {', '.join(State._fields)} FROM card_states"
    seen = sorted(db.rows(f"{cards} WHERE +phase != 'new'"), key=itemgetter(0))
    new = db.rows(f"{cards} WHERE phase = 'new' ORDER BY due, turn, line, number")
    for row in seen + new:
        yield row[2], row[3], Entry(row[0], row[1], State._make(row[4:]))


def begun_on(db: Database, day: int) -> set[str]:
    """The cards that stopped being new on this day."""
    return set(db.column("SELECT id FROM card_states WHERE last_day = ?1 AND first_day = ?1", day))


def answered_on(db: Database, day: int) -> set[str]:
    return set(db.column("SELECT id FROM card_states WHERE last_day = ?", day))


def answers_between(db: Database, start: Instant, end: Instant) -> list[Answer]:
    sql = (
        "SELECT DISTINCT id, card, at, duration FROM events "
        f"WHERE {_WHEN} >= ?1 AND at >= ?1 AND at < ?2 AND {IS_A_REVIEW}"
    )
    return [Answer(card, at, took or 0) for _, card, at, took in db.rows(sql, start, end)]


def seconds_per_answer(db: Database, before: Instant) -> float:
    """The learner's own pace lately. A grade from a command has no time, and says nothing of it."""
    latest = (
        f"SELECT duration FROM events WHERE {_WHEN} < ? AND {IS_A_REVIEW} "
        f"ORDER BY {_WHEN} DESC LIMIT {_MOST_TIMED}"
    )
    sql = f"SELECT count(*), avg(duration) FROM ({latest}) WHERE duration > 0"
    timed, mean = db.rows(sql, before)[0]
    return max(mean / SECOND, _QUICKEST_SECONDS) if timed >= _FEWEST_TIMED else USUAL_SECONDS


def latest_histories(db: Database, today: int) -> Collection[list[Event]]:
    """Of a fair sample of cards, up to yesterday, so that a plan holds still through its day."""
    # The cards last answered would not be fair: one that was missed is asked again sooner.
    sql = f"SELECT id FROM card_states WHERE first_day < ? ORDER BY id LIMIT {_CARDS_JUDGED}"
    histories = histories_of(db, db.column(sql, today)).values()
    return [[event for event in history if event.day < today] for history in histories]


def count_unsuspended(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM card_states WHERE NOT suspended"))
