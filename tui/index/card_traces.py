"""What the log keeps of a card's text, so that an edited front is followed with no index.

A trace is hashes of redacted text: of the card's note, of its answer and of bits of its front.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tui.cards.log import Event, as_data
from tui.cards.model import Card, normalised
from tui.files.disk import digest
from tui.index.card_events import AMONG, histories_of, listed
from tui.index.card_rows import revived_card
from tui.index.database import Database

_TRACED = ("grade", "suspend")
_SAMPLES = 8
_SHARED = 4  # Of the samples, where the answer is too short to tell a card by.


class Trace(NamedTuple):
    place: str  # The note and the answer.
    samples: frozenset[str]

    def __str__(self) -> str:
        return "-".join([self.place, *sorted(self.samples)])


def _place(card: Card, home: str) -> str:
    return digest(home, card.sibling, normalised(card.answer))[:12]


def _samples(card: Card) -> frozenset[str]:
    """The lowest hashes of its runs of three letters. Alike fronts share most of them."""
    front = normalised(card.front).casefold()
    runs = (front[start : start + 3] for start in range(max(len(front) - 2, 1)))
    hashes = {f"{zlib.crc32(run.encode(errors='replace')) & 0xFFF:03x}" for run in runs}
    return frozenset(sorted(hashes)[:_SAMPLES])


def _last_trace(history: Sequence[Event]) -> Trace | None:
    for event in reversed(history):
        if event.kind in _TRACED and (text := event.values.get("trace")):
            place, *samples = str(text).split("-")
            return Trace(place, frozenset(samples))
    return None


def with_traces(db: Database, events: Sequence[Event]) -> list[Event]:
    """An event gets its card's trace, unless that is the last one in the card's history."""
    ids = {event.card for event in events if event.kind in _TRACED}
    held, due = histories_of(db, ids), {}
    sql = f"SELECT home, facts FROM card_states WHERE id {AMONG}"
    for home, facts in db.rows(sql, listed(ids)):
        card = revived_card(facts)
        trace = Trace(_place(card, home), _samples(card))
        if trace != _last_trace(held.get(card.id, ())):
            due[card.id] = as_data({"trace": str(trace)})
    return [
        e._replace(data=due[e.card]) if e.kind in _TRACED and e.card in due else e for e in events
    ]


def traces_of(histories: Mapping[str, Sequence[Event]]) -> dict[str, Trace]:
    return {name: trace for name, held in histories.items() if (trace := _last_trace(held))}


def candidates(
    traces: Mapping[str, Trace], cards: Iterable[tuple[Card, str]]
) -> list[tuple[str, str]]:
    """An old id and one that it may have become, likeliest first. A card comes with its home."""
    by_place = defaultdict(list)
    for old, trace in traces.items():
        by_place[trace.place].append(old)
    scored = []
    for card, home in cards:
        for old in by_place.get(_place(card, home), ()):
            shared = len(traces[old].samples & _samples(card))
            if shared >= _SHARED or card.has_telling_answer:
                scored.append((-shared, old, card.id))
    return [(old, new) for _, old, new in sorted(scored)]
