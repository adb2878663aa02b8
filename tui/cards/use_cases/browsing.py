"""Cards for the screens: the long list, one card, and its history."""

import re
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from tui.cards import log
from tui.cards.days import as_date, today
from tui.cards.identity.likeness import telling, words
from tui.cards.model import Card, CardInfo
from tui.cards.schedule.scheduling import (
    forgetting_curve,
    in_words,
    retrievability,
    seeded,
    timeline,
    wait_after,
)
from tui.cards.store import card_rules, info
from tui.cards.tables import queries, selecting
from tui.cards.tables.events import histories_of, unlogged_renames
from tui.core.context import Context
from tui.core.formulas.excerpts import readable_title
from tui.core.index.lists import Selection
from tui.core.requests import query

if TYPE_CHECKING:
    from tui.cards.prompts.prompt import Prompt

ORDERS = ("by deck", "by state", "soonest due")
_CURVE_POINTS = 120
_SESSION_HEADING = re.compile(r"(?:Draft )?Session: (?:DRAFT-)?S-\S+")  # We wrote it.
_IN_WORDS = {"due": "due date set"}
_SHORT_ANSWER = 6  # Words.


@query
def select_cards(context: Context, words: str, order: str) -> Selection:
    return selecting.select(context.index, words, order, today(context.clock()))


@query
def card_rows(context: Context, numbers: Sequence[int]) -> dict[int, CardInfo]:
    found = queries.cards_by_number(context.index, numbers)
    return {number: info(*pair) for number, pair in found.items()}


@query
def card(context: Context, card_id: str) -> CardInfo | None:
    found = queries.card_with_id(context.index, card_id)
    return info(*found) if found else None


@query
def cards(context: Context, ids: Sequence[str]) -> list[CardInfo]:
    """In the order given, without those that have gone."""
    found = queries.cards_by_id(context.index, ids)
    return [info(*found[name]) for name in ids if name in found]


@query
def ids_matching(context: Context, words: str, among: Sequence[str] | None = None) -> list[str]:
    found = selecting.ids_matching(context.index, words, today(context.clock()))
    return found if among is None else sorted(set(among).intersection(found))


@query
def with_siblings(context: Context, ids: Sequence[str]) -> list[str]:
    return selecting.with_siblings(context.index, ids)


@query
def decks(context: Context) -> list[str]:
    return sorted(queries.deck_names(context.index))


@query
def prompt(context: Context, card_id: str) -> "Prompt":
    """The card's sounds, and the answer to type."""
    from tui.cards.prompts.prompt import Prompt, prompt_of  # It loads markdown-it.

    found = queries.card_with_id(context.index, card_id)
    return prompt_of(found[0], context.settings.cards_typed_decks) if found else Prompt()


@query
def renamed(context: Context) -> dict[str, str]:
    """The new id of each card whose id an edit has changed since the log was last written."""
    return unlogged_renames(context.index.db)


@query
def headings(context: Context, card_id: str) -> list[str]:
    """The headings to show above a card's question."""
    found = queries.card_with_id(context.index, card_id)
    return [readable_title(title) for title in _worth_showing(found[0])] if found else []


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:5] for word in telling(words(text))}


def _worth_showing(card: Card) -> list[str]:
    """The headings that neither repeat the deck's name nor give the answer away."""
    names = [words(name) for name in (card.deck, *card.deck.split("/"))]
    answer = _stems(card.answer)
    secret = answer - _stems(card.front)

    def gives_away(heading: set[str]) -> bool:
        return bool(heading & secret) and (len(answer) <= _SHORT_ANSWER or heading <= answer)

    written = (h for h in card.headings if not _SESSION_HEADING.fullmatch(h))
    return [h for h in written if words(h) not in names and not gives_away(_stems(h))]


class History(NamedTuple):
    lines: Sequence[tuple[date, str, str]] = ()  # When, what, and the interval that it gave.
    recall: float | None = None
    curve: Sequence[tuple[date, float]] = ()  # From its first review to past its due date.
    tags: Sequence[str] = ()


@query
def history(context: Context, card_id: str) -> History:
    found = queries.card_with_id(context.index, card_id)
    if not found:
        return History()
    written, state = found
    parameters, day = card_rules(context).parameters, today(context.clock())
    events = histories_of(context.index.db, [card_id]).get(card_id, [])
    start = seeded(written.seed, parameters)
    steps = list(timeline(card_id, events, start, parameters))
    lines = [
        (as_date(event.day), log.GRADE_NAMES[event.grade], in_words(wait_after(event, after)))
        if event.kind == "grade"
        else (as_date(event.day), _IN_WORDS.get(event.kind, event.kind), "")
        for _, event, after in steps
    ]
    states = [start, *(after for *_, after in steps)]
    first = min((each.last_day for each in states if each.last_day is not None), default=None)
    if first is None or state.due_day is None:
        return History(lines, tags=written.tags)
    span = max(state.due_day, day, first + 7) - first
    days = [first + round(1.2 * span * n / _CURVE_POINTS) for n in range(_CURVE_POINTS + 1)]
    chances = forgetting_curve(states, days, parameters)
    curve = [(as_date(each), chance or 0) for each, chance in zip(days, chances, strict=True)]
    return History(lines, retrievability(state, day, parameters), curve, written.tags)
