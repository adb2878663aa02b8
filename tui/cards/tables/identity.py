"""Keeping the tables that say which history each card has.

They hold what `cards.identity.matching` gives for the files as they are. Only the keys that a
change touches are matched again, and nothing is remembered from before it.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial
from posixpath import basename
from typing import Any, NamedTuple

from tui.cards.identity import upgrade
from tui.cards.identity.descriptions import Description, Past, described
from tui.cards.identity.matching import by_key, by_words
from tui.cards.model import Card, normalised
from tui.cards.tables.births import part_births
from tui.cards.tables.events import AMONG, listed, pasts_of, with_relatives
from tui.cards.tables.rows import facts_of, revived_card
from tui.core.files.disk import digest
from tui.core.index.database import Database, packed, unpacked
from tui.core.layout.note_paths import name_key

_HOME = "iif(kind = 'note', path, '/' || topic)"
_SHOWN_FIRST = "ORDER BY kind = 'draft', kind = 'session', path, line"
_FEW = 300  # Up to this many cards with no history are all compared, wherever they are.
_COMMON = 50  # An answer that more cards have is not looked for in other notes.


class Placed(NamedTuple):
    card: Card
    home: str  # Its note, or the sessions of its topic.
    facts: bytes


def placements(db: Database, ids: Iterable[str]) -> dict[str, list[Placed]]:
    """Every place where each card is written. The first is the one that is shown."""
    return _placements(db, "id", f"card_ids.id {AMONG}", listed(ids))


def _placements(db: Database, column: str, condition: str, value: str) -> dict[str, list[Placed]]:
    sql = (
        f"SELECT card_ids.{column}, path, facts, home FROM card_ids CROSS JOIN cards "
        "ON cards.id = card_ids.key AND cards.checksum = card_ids.checksum "
        f"CROSS JOIN files ON files.id = file WHERE {condition} {_SHOWN_FIRST}"
    )
    found = defaultdict(list)
    for card_id, path, facts, home in db.rows(sql, value):
        card = revived_card(facts, path)
        if card.id != card_id:
            card = card._replace(id=card_id)
            facts = packed(facts_of(card))
        found[card_id].append(Placed(card, home, facts))
    return dict(found)


def descriptions(db: Database, ids: Iterable[str]) -> dict[str, Description]:
    return {name: described(*places[0][:2]) for name, places in placements(db, ids).items()}


def sibling_descriptions(db: Database, card_id: str) -> dict[str, Description]:
    """Of this card and its siblings."""
    sql = "SELECT id FROM card_states WHERE family = (SELECT family FROM card_states WHERE id = ?)"
    return descriptions(db, db.column(sql, card_id))


def logged_descriptions(db: Database, ids: Iterable[str]) -> dict[str, Description | None]:
    """For those that have a history: what it last says the card was, or None if it never does."""
    return {past.id: past.was for past in pasts_where(db, f"id {AMONG}", listed(ids))}


def pasts_where(db: Database, condition: str, *values: object) -> list[Past]:
    rows = db.rows(f"SELECT id, was, older FROM card_pasts WHERE {condition} ORDER BY +id", *values)
    return [
        Past(name, was and Description._make(unpacked(was)), older) for name, was, older in rows
    ]


def follow_edits(db: Database) -> None:
    """Match again whatever has changed, and mark as stale the cards whose history differs."""
    changes = "FROM stale_cards WHERE balance != matched"
    if not db.value(f"SELECT 1 {changes}") and not _has_link_changed(db):
        return
    with db.transaction() as writing:
        changed = with_relatives(db, db.column(f"SELECT id {changes}"))
        if parted := part_births(db, writing, changed):
            changed |= (parted := with_relatives(db, parted))
            _mark_stale(writing, parted)
        keys = _read_pasts(db, writing, changed)
        _match_by_key(db, writing, keys)
        _match_by_words(db, writing)
        writing.execute("UPDATE stale_cards SET matched = balance WHERE balance != matched")


def _mark_stale(writing: sqlite3.Connection, ids: Iterable[str]) -> None:
    writing.execute("INSERT INTO card_changes SELECT value, 1 FROM json_each(?)", [listed(ids)])


def _read_pasts(db: Database, writing: sqlite3.Connection, ids: set[str]) -> set[str]:
    """Store these histories anew. Returns the keys of the cards that they had or may now have."""
    named = listed(ids)
    keys = ids.union(
        db.column(f"SELECT key FROM card_pasts WHERE id {AMONG}", named),
        db.column(f"SELECT key FROM card_ids WHERE id {AMONG}", named),
    )
    pasts = pasts_of(db, ids)
    writing.execute(f"DELETE FROM card_pasts WHERE id {AMONG}", [named])
    writing.executemany(
        "INSERT INTO card_pasts (id, key, home, under, was, older) VALUES (?, ?, ?, ?, ?, ?)",
        (
            (name, was.key, was.note, was.under, packed(tuple(was)), "")
            if was
            else (name, name, None, None, None, older)
            for name, was, older in pasts
        ),
    )
    return keys.union(past.key for past in pasts)


def _is_used(db: Database, name: str) -> bool:
    return bool(db.value("SELECT 1 FROM card_pasts WHERE id = ?", name))


def _answer_mark(answer: str) -> str:
    return digest(normalised(answer[:200]).casefold())[:8]


def _id_row(card: Card, home: str, checksum: int, name: str, has_past: bool) -> tuple[Any, ...]:
    marks = (None, None) if has_past else (_answer_mark(card.answer), upgrade.mark_of(card, home))
    return card.key, checksum, name, name, not has_past, home, card.block, *marks


def _match_the_plain(writing: sqlite3.Connection, keys: str) -> None:
    """Match in SQL the keys with one card and one history in one place, which most keys are."""
    sql = f"""
        INSERT INTO card_ids (key, checksum, id, own, is_free, home, block)
        SELECT cards.id, checksum, past.id, past.id, false, {_HOME}, block
        FROM card_pasts AS past CROSS JOIN cards ON cards.id = past.key
        CROSS JOIN files ON files.id = file
        WHERE past.key {AMONG} AND iif(
            was IS NULL, block = '' OR older = '',
            block = '' AND past.home = {_HOME} AND past.under = cards.under
        )
        AND (SELECT count(*) FROM cards WHERE id = past.key) = 1
        AND (SELECT count(*) FROM card_pasts WHERE key = past.key) = 1
    """
    writing.execute(sql, [keys])


def _match_the_rest(db: Database, writing: sqlite3.Connection, keys: str) -> None:
    done = "SELECT 1 FROM card_ids WHERE card_ids.key = value"
    rest = listed(db.column(f"SELECT value FROM json_each(?) WHERE NOT EXISTS ({done})", keys))
    is_used = partial(_is_used, db)
    sql = (
        f"SELECT cards.id, checksum, facts, {_HOME} FROM cards CROSS JOIN files ON files.id = file "
        f"WHERE cards.id {AMONG} {_SHOWN_FIRST}"
    )
    places, checksums, pasts = defaultdict(list), defaultdict(list), defaultdict(list)
    for key, checksum, facts, home in db.rows(sql, rest):
        places[key].append((revived_card(facts), home))
        checksums[key].append(checksum)
    for past in pasts_where(db, f"key {AMONG}", rest):
        pasts[past.key].append(past)
    rows = []
    for key, written in places.items():
        ids = by_key(written, pasts[key], is_used)
        for place, checksum, given in zip(written, checksums[key], ids, strict=True):
            rows.append(_id_row(*place, checksum, *given))
    writing.executemany("REPLACE INTO card_ids VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    writing.execute(
        "UPDATE card_pasts SET is_open = NOT EXISTS (SELECT 1 FROM card_ids "
        f"WHERE key = card_pasts.key AND own = card_pasts.id) WHERE key {AMONG}",
        [rest],
    )


def _match_by_key(db: Database, writing: sqlite3.Connection, keys: Collection[str]) -> None:
    named = listed(keys)
    # A change marks only its key as stale, which may not be the id of the cards that have it.
    mark_ids = (
        f"INSERT INTO card_changes SELECT id, 1 FROM card_ids WHERE key {AMONG} AND NOT EXISTS "
        "(SELECT 1 FROM stale_cards WHERE stale_cards.id = card_ids.id AND balance)"
    )
    writing.execute(mark_ids, [named])
    writing.execute(f"DELETE FROM card_ids WHERE key {AMONG}", [named])
    writing.execute(
        f"UPDATE card_pasts SET is_open = false WHERE is_open AND +key {AMONG}", [named]
    )
    _match_the_plain(writing, named)
    _match_the_rest(db, writing, named)
    writing.execute(mark_ids, [named])


class Surroundings:
    """Where the cards of some histories may be now."""

    def __init__(self, db: Database, pasts: list[Past]) -> None:
        self._db, self._pasts = db, pasts
        self._homes = {past.was.note for past in pasts if past.was}
        moves = (  # A note or heading was renamed, split or merged: its other cards show where to.
            "SELECT past.home, card_ids.home, past.under, cards.under, count(DISTINCT past.id) "
            "FROM card_pasts AS past CROSS JOIN card_ids ON card_ids.key = past.key "
            "AND own = past.id CROSS JOIN cards ON cards.id = past.key "
            f"AND cards.checksum = card_ids.checksum WHERE past.home {AMONG} GROUP BY 1, 2, 3, 4"
        )
        found = sorted(db.rows(moves, listed(self._homes)))
        self.moved = {move[:2] for move in found}
        # Word lists of two languages share a few cards, so most of a heading's must have gone.
        sizes = f"SELECT home, under, count(*) FROM card_pasts WHERE home {AMONG} GROUP BY 1, 2"
        size = {(home, under): n for home, under, n in db.rows(sizes, listed(self._homes))}
        went = defaultdict(set)
        for home, new_home, under, new_under, number in found:
            if 2 * number > size[home, under]:
                went[home, under].add((new_home, new_under))
        self.went = {old: new.pop() for old, new in went.items() if len(new) == 1}
        self.links: dict[str, bool] = {}  # Whether each link target that was asked about exists.

    def is_near(self, old: Description, new: Description) -> bool:
        return basename(old.note) == basename(new.note) or (old.note, new.note) in self.moved

    def is_in_place(self, old: Description, new: Description) -> bool:
        place = old.note, old.under
        return (new.note, new.under) in (place, self.went.get(place))

    def exists(self, target: str) -> bool:
        return self.links.setdefault(target, _is_a_note(self._db, target))

    def pool(self, with_history: bool = False) -> list[tuple[str, str, int]]:
        """The cards to compare with: the key, own id and checksum of each row."""
        db, wanted = self._db, "SELECT key, own, checksum FROM card_ids WHERE"
        homes = listed(self._homes.union(new for _, new in self.moved))
        found = db.rows(f"{wanted} home {AMONG}", homes) if with_history else []
        if len(free := db.rows(f"{wanted} is_free LIMIT {_FEW + 1}")) <= _FEW:
            return sorted({*found, *free})
        answers = db.column(
            f"SELECT answer FROM card_ids WHERE is_free AND answer {AMONG} "
            f"GROUP BY 1 HAVING count(*) <= {_COMMON}",
            listed(_answer_mark(past.was.answer) for past in self._pasts if past.was),
        )
        keys = {past.key for past in self._pasts}
        blocks = keys.union(key.rpartition("-")[0] for key in keys) - {""}
        marks = map(upgrade.mark_sought, self._pasts)
        anywhere = " OR ".join(f"{c} {AMONG}" for c in ("home", "answer", "key", "block", "mark"))
        values = homes, *map(listed, (answers, keys, blocks, marks))
        return sorted({*found, *db.rows(f"{wanted} is_free AND ({anywhere})", *values)})

    def candidates(self) -> list[tuple[Card, str]]:
        """The cards to offer for a lost history, including nearby ones that have their own."""
        return self.cards(self.pool(with_history=True), "id")

    def cards(self, rows: list[tuple[str, str, int]], named: str = "own") -> list[tuple[Card, str]]:
        """The cards of these rows, each with its home. `named` is the column with their ids."""
        keys, owns = listed(row[0] for row in rows), {row[1] for row in rows}
        placed = _placements(self._db, named, f"card_ids.key {AMONG}", keys)
        wanted = (
            places[0] for name, places in sorted(placed.items()) if named == "id" or name in owns
        )
        return [(first.card, first.home) for first in wanted]


def _is_a_note(db: Database, target: str) -> bool:
    return bool(db.value("SELECT 1 FROM files WHERE key = ? AND kind = 'note'", name_key(target)))


def stamp(db: Database, name: str) -> str:
    return str(db.value("SELECT stamp FROM card_stamps WHERE name = ?", name) or "")


def _has_link_changed(db: Database) -> bool:
    """A match can rest on whether a linked note exists, and that note need hold no card."""
    links = json.loads(stamp(db, "links") or "{}")
    return any(_is_a_note(db, target) != existed for target, existed in links.items())


def _has_logged_words(db: Database) -> bool:
    """Whether any event has a card's words. An import's do not count, as it logs no matches."""
    sql = (
        "SELECT 1 FROM events WHERE data != '' AND instr(data, ?) AND id NOT LIKE 'anki-%' LIMIT 1"
    )
    return bool(db.value(sql, '"was":'))


def _match_by_words(db: Database, writing: sqlite3.Connection) -> None:
    pasts = pasts_where(db, "is_open")
    around = Surroundings(db, pasts)
    pool = around.pool() if pasts else []
    is_upgraded = any(past.older for past in pasts) and _has_logged_words(db)
    question = digest(pasts, pool, sorted(around.moved), around.went, is_upgraded)
    if question != stamp(db, "compared") or _has_link_changed(db):
        found = by_words(pasts, around.cards(pool), around, is_upgraded) if pool else []
        stamps = {"compared": question, "matches": json.dumps(found)}
        stamps["links"] = json.dumps(around.links)
        writing.executemany("REPLACE INTO card_stamps VALUES (?, ?)", stamps.items())
    matches = {(old, new, bool(renames)) for old, new, renames in json.loads(stamp(db, "matches"))}
    before = set(db.rows("SELECT past, card, renames FROM card_matches"))
    writing.execute("DELETE FROM card_matches")
    writing.executemany("INSERT INTO card_matches VALUES (?, ?, ?)", matches)
    _mark_stale(writing, {name for match in before ^ matches for name in match[:2]})
    writing.executemany(
        "UPDATE card_ids SET id = own WHERE id = ?1 AND own = ?2", [m[:2] for m in before]
    )
    writing.executemany(
        "UPDATE card_ids SET id = ? WHERE id = ?",
        [(old, new) for old, new, renames in matches if not renames],
    )
