"""The review log as the index has it."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable

from tui.cards.history import histories, related
from tui.cards.identity.descriptions import DESCRIBING, Past, past_from
from tui.cards.log import BATCH, CHOSEN, ECHO, ECHO_LAG, FROM_ANKI, Event
from tui.core.clock import Instant
from tui.core.index.database import Database

AMONG = "IN (SELECT value FROM json_each(?))"
_EVENTS = "SELECT {} FROM events".format(", ".join(f'"{name}"' for name in Event._fields))
LAST_FIRST = 'ORDER BY max(at, "order") DESC, at DESC, id DESC'
UNDONE = "SELECT target FROM events WHERE kind = 'undo'"
_STANDS = f"kind NOT IN ('undo', 'topic') AND events.id NOT IN ({UNDONE})"
_IS_REPEATED = (  # As `history.standing` judges an echo.
    f"events.id GLOB '{ECHO}*' AND EXISTS (SELECT 1 FROM events AS own "
    "WHERE own.card = events.card AND own.kind = 'grade' AND own.grade = events.grade "
    f"AND own.id NOT GLOB '{FROM_ANKI}*' AND events.at - own.at BETWEEN 0 AND {ECHO_LAG})"
)
IS_A_REVIEW = f"kind = 'grade' AND id NOT IN ({UNDONE}) AND NOT ({_IS_REPEATED})"
_UNDO_REACH = 200  # Events. Those of a relinked card that has since gone are passed over.
AFTER_ALL = 1 << 60  # A time that sorts after every logged event.


def listed(values: Iterable[str] | Iterable[int]) -> str:
    """The value for `AMONG`. It is sorted, since an index is read fastest in its own order."""
    return json.dumps(sorted(values))


def events_where(db: Database, condition: str, *values: object) -> list[Event]:
    return list(map(Event._make, db.rows(f"{_EVENTS} WHERE {condition}", *values)))


def all_events(db: Database) -> list[Event]:
    return events_where(db, "true")


def events_of(db: Database, card_id: str) -> list[Event]:
    """Those logged under this very id, which may be a topic's."""
    return events_where(db, "card = ?", card_id)


def exports(db: Database) -> list[Event]:
    return events_where(db, "kind = 'export'")


def undoable(db: Database) -> list[Event]:
    """The latest changes to schedules, and chosen relinks, that were made here. Newest first."""
    present = (
        "card IN (SELECT id FROM card_states) OR card IN (SELECT past FROM card_matches) "
        "OR card IN (SELECT card FROM events WHERE kind = 'relink' AND card != target)"
    )
    condition = (
        "(kind IN ('grade', 'suspend', 'unsuspend', 'reset', 'due') "
        "OR kind = 'relink' AND instr(data, ?)) "
        f"AND id NOT LIKE 'anki-%' AND id NOT IN ({UNDONE}) "
        f"AND ({present}) {LAST_FIRST} LIMIT {_UNDO_REACH}"
    )
    return events_where(db, condition, f'"{CHOSEN}": true')


def batch_of(db: Database, event: Event) -> list[Event]:
    """The standing events of the change to many cards that this one was part of, if any."""
    shared, mark, _ = event.id.rpartition(BATCH)
    if not mark:
        return []
    return events_where(db, f"instr(id, ?) = 1 AND id NOT IN ({UNDONE})", shared + mark)


def last_if_ahead(db: Database, now: Instant) -> Event | None:
    """The log's last event, if the clock has yet to reach it."""
    return next(iter(events_where(db, f'max(at, "order") > ? {LAST_FIRST} LIMIT 1', now)), None)


def not_yet_logged(db: Database, events: Collection[Event]) -> list[Event]:
    cards = listed({event.card for event in events})
    logged = set(db.column(f"SELECT id FROM events WHERE card {AMONG}", cards))
    return [event for event in events if event.id not in logged]


def unlogged_matches(db: Database) -> dict[str, str]:
    """For each history that was matched by its words since the last write, its card's id."""
    return dict(db.rows("SELECT past, iif(renames, card, past) FROM card_matches ORDER BY 1"))


def unlogged_renames(db: Database) -> dict[str, str]:
    """The matches in which the history takes another id."""
    return dict(db.rows("SELECT past, card FROM card_matches WHERE renames"))


def _renamings(db: Database) -> list[Event]:
    """The relinks that the next write will log."""
    pairs = unlogged_renames(db).items()
    return [Event(AFTER_ALL, f"unlogged-{old}", 0, "relink", old, target=new) for old, new in pairs]


def _relinks(db: Database) -> list[Event]:
    return events_where(db, "kind = 'relink' AND card != target")


def with_relatives(db: Database, ids: Collection[str]) -> set[str]:
    """These ids, and those that the same cards had or came to have."""
    return related(ids, [*_relinks(db), *_renamings(db)])


def _present(db: Database, ids: str) -> set[str]:
    return set(db.column(f"SELECT id FROM cards WHERE id {AMONG}", ids))


def histories_of(
    db: Database, ids: Collection[str], planned: Iterable[Event] = ()
) -> dict[str, list[Event]]:
    """Each card's standing events, oldest first. `planned` events count as if they were logged."""
    more = [*planned, *_renamings(db)]
    wanted = listed(related(ids, [*_relinks(db), *(e for e in more if e.kind == "relink")]))
    return histories([*events_where(db, f"card {AMONG}", wanted), *more], _present(db, wanted))


def all_histories(db: Database) -> dict[str, list[Event]]:
    return histories_of(db, db.column("SELECT DISTINCT card FROM events"))


def pasts_of(db: Database, ids: set[str]) -> list[Past]:
    """What the log last says about each history. `ids` must include their relatives.

    Only a relinked history is read whole. Of the others, the events with `values` are enough.
    """
    linked = ids & {name for relink in _relinks(db) for name in (relink.card, relink.target)}
    events, plain = events_where(db, f"card {AMONG}", listed(linked)), listed(ids - linked)
    said = {
        name: [
            (e.target or e.card, e.data) for e in reversed(held) if e.kind in DESCRIBING and e.data
        ]
        for name, held in histories(events, _present(db, listed(linked)), True).items()
        if any(event.kind != "relink" for event in held)
    }
    has_events = f"SELECT 1 FROM events WHERE card = value AND {_STANDS} AND kind != 'relink'"
    for name in db.column(f"SELECT value FROM json_each(?) WHERE EXISTS ({has_events})", plain):
        said[name] = []
    source = "events INDEXED BY events_with_values"
    sql = f"SELECT card, data FROM {source} WHERE card {AMONG} AND data != '' AND kind {AMONG}"
    for name, data in db.rows(f"{sql} AND {_STANDS} {LAST_FIRST}", plain, listed(DESCRIBING)):
        if name in said:
            said[name].append((name, data))
    return [past_from(name, logged) for name, logged in said.items()]


def logged_by_card(db: Database, ids: Collection[str]) -> dict[str, list[Event]]:
    """All that the log has of each card under any of its ids, even what was undone."""
    relinks = [*_relinks(db), *_renamings(db)]
    linked = {name for relink in relinks for name in (relink.card, relink.target)}
    by_id = defaultdict(list)
    for event in events_where(db, f"card {AMONG}", listed(related(ids, relinks))):
        by_id[event.card].append(event)
    return {
        name: [
            e
            for old in (related([name], relinks) if name in linked else [name])
            for e in by_id[old]
        ]
        for name in ids
    }
