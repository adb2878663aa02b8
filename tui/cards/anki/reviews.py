"""An Anki card's history as events of the log."""

from collections import Counter

from tui.cards.anki.package import AnkiCard, Package, Review
from tui.cards.days import local_offset, study_day
from tui.cards.log import Event, Kind, as_data
from tui.cards.model import Seed
from tui.cards.parameters import LONGEST_INTERVAL
from tui.clock import DAY, SECOND, Instant
from tui.files.disk import digest

LEARNING, REVIEW, RELEARNING, FILTERED, MANUAL = range(5)
SUSPENDED = -1

_LATEST = 80_000 * DAY


def card_events(name: str, card: AnkiCard, package: Package, skipped: Counter[str]) -> list[Event]:
    """Ids come from the card and the time, so that another import makes the same events."""
    west = package.config.get("localOffset", package.config.get("creationOffset"))

    def event(kind: Kind, at: Instant) -> Event:
        at = min(max(at, DAY), _LATEST)
        offset = -west if isinstance(west, int) and abs(west) < 24 * 60 else local_offset(at)
        return Event(at, f"anki-{digest(name, kind, at)[:20]}", offset, kind, name)

    def seeded(at: Instant, interval: int, factor: int, due_day: int | None = None) -> Event:
        reset, days = event("reset", at), min(max(interval, 1), LONGEST_INTERVAL)
        due = min(max(reset.day + days if due_day is None else due_day, 0), _LATEST // DAY)
        if 100 <= factor <= 1100:  # With FSRS on, Anki keeps the difficulty here.
            seed = Seed(due, days, stability=days, difficulty=1 + (factor - 100) * 9 / 1000)
        else:
            seed = Seed(due, days, min(max(factor / 1000, 1.3), 10) if factor else 2.5)
        return reset._replace(data=as_data(seed._asdict()))

    events: list[Event] = []
    previous: Review | None = None
    for row in card.reviews:
        if row.type == MANUAL and row.factor == 0:
            events.append(event("reset", row.at))
            previous = None
        elif not 1 <= row.grade <= 4 or (row.type == FILTERED and row.factor == 0):
            skipped["log entries that are cramming or rescheduling, not reviews"] += 1
        else:
            if previous and row.type == LEARNING != previous.type:  # Anki starts afresh here.
                events.append(event("reset", row.at - 1))
            grade, duration = _grade(row, package), min(max(row.duration, 0), DAY)
            events.append(event("grade", row.at)._replace(grade=grade, duration=duration))
            if not previous and row.type != LEARNING and row.interval > 0:  # Its start is lost.
                events.append(seeded(row.at + 1, row.interval, row.factor))
            previous = row
    changed = max([card.modified * SECOND, *(earlier.at + 1 for earlier in events[-1:])])
    if card.type == 0 and previous:
        events.append(event("reset", changed))
    elif card.type == 2 and not previous:
        created = event("reset", package.created * SECOND)
        due_day = study_day(created.at, created.offset) + card.due
        events.append(seeded(changed, card.interval, card.factor, due_day))
    if card.queue == SUSPENDED:
        events.append(event("suspend", changed))
    return events


def _grade(row: Review, package: Package) -> int:
    """The first scheduler had three buttons while learning."""
    three_buttons = package.config.get("schedVer", 1) == 1 and row.type in (LEARNING, RELEARNING)
    return row.grade + 1 if three_buttons and row.grade in (2, 3) else row.grade
