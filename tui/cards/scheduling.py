"""A card's state, replayed from its events with FSRS-6."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from tui.cards.days import day_start, local_offset, study_day
from tui.cards.history import standing
from tui.cards.log import AGAIN, GRADES, Event
from tui.cards.model import Phase, Seed
from tui.cards.parameters import LONGEST_INTERVAL, Parameters, scheduler
from tui.clock import DAY, HOUR, MINUTE, SECOND, Instant, utc
from tui.files.disk import digest
from tui.text import count

LEECH_LAPSES = 8
RETENTION_DAYS = 30  # True retention is measured over this many.

_PHASES: tuple[Phase, ...] = ("new", "learning", "review", "relearning")  # As `fsrs` numbers them.
_FUZZ = ((2.5, 7.0, 0.15), (7.0, 20.0, 0.1), (20.0, math.inf, 0.05))  # From, to, share of days.


class State(NamedTuple):
    phase: Phase = "new"
    due: Instant | None = None
    due_day: int | None = None  # Compare this with today: it holds in any time zone.
    stability: float | None = None
    difficulty: float | None = None
    step: int | None = None
    last_day: int | None = None
    reviews: int = 0
    lapses: int = 0
    suspended: bool = False

    @property
    def is_leech(self) -> bool:
        return self.lapses >= LEECH_LAPSES

    def is_due(self, today: int) -> bool:
        return self.due_day is not None and self.due_day <= today and not self.suspended


def replay(card: str, events: Iterable[Event], seed: Seed | None, parameters: Parameters) -> State:
    """One card's events, in any order. Those of a relinked card come from `histories`."""
    state = seeded(seed, parameters)
    for is_grade, run in groupby(standing(events), lambda event: event.kind == "grade"):
        if is_grade:
            state = _graded(card, state, list(run), parameters)
        else:
            for event in run:
                state = advance(card, state, event, parameters)
    return state


def timeline(
    card: str, events: Iterable[Event], state: State, parameters: Parameters
) -> Iterator[tuple[State, Event, State]]:
    """From `state` on, each standing event between the states before and after it."""
    for event in standing(events):
        before, state = state, advance(card, state, event, parameters)
        yield before, event, state


def advance(card: str, state: State, event: Event, parameters: Parameters) -> State:
    """The state after one more event, without replaying the earlier ones."""
    if event.kind == "grade":
        return _graded(card, state, [event], parameters)
    if event.kind == "reset":
        fresh = seeded(Seed(**event.values) if event.data else None, parameters)
        return fresh._replace(reviews=state.reviews, lapses=state.lapses, suspended=state.suspended)
    if event.kind in ("suspend", "unsuspend"):
        return state._replace(suspended=event.kind == "suspend")
    return state


def seeded(seed: Seed | None, parameters: Parameters) -> State:
    if seed is None:
        return State()
    stability, difficulty = seed.stability, seed.difficulty
    if not stability:  # The memory for which a Good at 90% recall multiplies the interval by ease.
        weights = scheduler(parameters).parameters
        stability = max(seed.interval, 1)
        growth = math.exp(weights[8]) * stability ** -weights[9] * math.expm1(0.1 * weights[10])
        difficulty = 11 - (seed.ease - 1) / growth
    day, held = int(seed.due_day), min(max(difficulty, 1), 10)
    last_day = day - int(seed.interval)
    return State("review", day_start(day, 0), day, stability, held, None, last_day, 0, seed.lapses)


@lru_cache(maxsize=1 << 14)
def _midnight(day: int) -> datetime:
    """The library counts whole 24-hour periods, so it is given each study day as one instant."""
    return utc(day * DAY)


def _graded(card: str, state: State, grades: list[Event], parameters: Parameters) -> State:
    """Only the last of a run of grades needs a due date."""
    import fsrs

    review, lapses = scheduler(parameters).review_card, state.lapses
    last_review = None if state.last_day is None else _midnight(state.last_day)
    stage = fsrs.State(_PHASES.index(state.phase) or 1)
    memory = fsrs.Card(0, stage, state.step, state.stability, state.difficulty, None, last_review)
    for event in grades:
        if event.grade == AGAIN and _PHASES[memory.state] == "review":
            lapses += 1
        memory, _ = review(memory, fsrs.Rating(event.grade), _midnight(event.day))
    last, reviews = grades[-1], state.reviews + len(grades)
    phase, wait = _PHASES[memory.state], memory.due - _midnight(last.day)
    if phase == "review":
        due_day = last.day + _fuzzed(wait.days, card, reviews)
        due = day_start(due_day, last.offset)
    else:
        due = last.at + round(wait.total_seconds() * SECOND)
        due_day = study_day(due, last.offset)
    learnt = (memory.stability, memory.difficulty, memory.step)
    return State(phase, due, due_day, *learnt, last.day, reviews, lapses, state.suspended)


def _fuzzed(days: int, card: str, reviews: int) -> int:
    """Spread out cards that were learnt together, in the same way on every device."""
    if days < _FUZZ[0][0]:
        return days
    reach = 1 + sum(share * max(min(days, end) - start, 0) for start, end, share in _FUZZ)
    low, high = max(2, round(days - reach)), min(round(days + reach), LONGEST_INTERVAL)
    return low + int(digest(card, reviews)[:8], 16) * (high - low + 1) // 16**8


def next_intervals(card: str, state: State, now: Instant, parameters: Parameters) -> list[str]:
    """What Again, Hard, Good and Easy would each give, in words."""
    words = []
    for grade in GRADES.values():
        event = Event(now, "", local_offset(now), "grade", card, grade)
        words.append(in_words(wait_after(event, advance(card, state, event, parameters))))
    return words


def wait_after(event: Event, state: State) -> int:
    """Milliseconds from a grade to the next review: whole days, once the card is learnt."""
    if state.phase == "review":
        return ((state.due_day or 0) - event.day) * DAY
    return (state.due or 0) - event.at


def in_words(wait: int) -> str:
    if wait < HOUR:
        return f"{max(1, round(wait / MINUTE))} min"
    if wait < DAY:
        return f"{round(wait / HOUR)} h"
    days = round(wait / DAY)
    if days < 60:
        return count(days, "day")
    number, unit = (
        (round(days / 30.4, 1), "month") if days < 365 else (round(days / 365, 1), "year")
    )
    return f"{number:g} {unit}{'' if number == 1 else 's'}"


def retrievability(state: State, day: int, parameters: Parameters) -> float | None:
    """The predicted chance of recall on a study day. None for a new card."""
    if state.stability is None or state.last_day is None:
        return None
    decay = -scheduler(parameters).parameters[20]
    factor = math.pow(0.9, 1 / decay) - 1
    return math.pow(1 + factor * max(day - state.last_day, 0) / state.stability, decay)


def forgetting_curve(
    states: Sequence[State], days: Iterable[int], parameters: Parameters
) -> list[float | None]:
    """Recall on each day, given the states that a card has been through, or just its last."""
    curve = []
    for day in days:
        reached = (s for s in reversed(states) if s.last_day is not None and s.last_day <= day)
        curve.append(retrievability(next(reached, State()), day, parameters))
    return curve


def recall_tests(steps: Iterable[tuple[State, Event, State]]) -> list[tuple[int, bool]]:
    """From a `timeline`: each day that a learnt card was first asked, and if it was recalled."""
    return [
        (event.day, event.grade != AGAIN)
        for before, event, _ in steps
        if event.kind == "grade" and before.phase == "review" and before.last_day != event.day
    ]
