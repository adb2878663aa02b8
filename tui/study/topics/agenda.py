"""What to study next. The Desk, `next` and `stats` all use this one definition."""

from datetime import date
from typing import NamedTuple

from tui.clock import parse_day
from tui.study.topics.prerequisites import quarantined
from tui.study.topics.topic import DIFFICULTIES, Topic, Vault
from tui.text import count

DUE, READY, BLOCKED, LATER = STATES = ("due", "ready", "blocked", "later")


class Item(NamedTuple):
    state: str
    topic: Topic
    reason: str
    due: date | None  # When its review comes up. None if it is blocked or has none.


def _due_in_words(due: date, today: date) -> str:
    days = (due - today).days
    if days < 0:
        return f"{count(-days, 'day')} overdue"
    return {0: "due today", 1: "review tomorrow"}.get(days, f"review in {days} days")


def _item(vault: Vault, topic: Topic, today: date, stuck: set[str]) -> Item:
    if topic.archived:
        return Item(LATER, topic, "archived", None)
    unmet = [
        vault.title(key) if key in vault.by_id else f"{key} (missing)"
        for key in topic.depends_on
        if key not in vault.by_id or not vault.by_id[key].mastered
    ]
    if unmet and topic.gated and not topic.mastered and topic.id not in stuck:
        return Item(BLOCKED, topic, f"needs {', '.join(unmet)}", None)
    due = parse_day(topic.due_at)
    if due and due <= today:
        return Item(DUE, topic, _due_in_words(due, today), due)
    if due is None and (topic.due_at or topic.mastered):
        return Item(DUE, topic, "due date unreadable" if topic.due_at else "never reviewed", today)
    if topic.id in stuck and not topic.mastered:
        return Item(BLOCKED, topic, "its prerequisites form a cycle", due)
    reason = _due_in_words(due, today) if due else "new"
    return Item(LATER if topic.mastered else READY, topic, reason, due)


def _rank(item: Item) -> tuple[object, ...]:
    topic = item.topic
    by_date = (parse_day(topic.due_at) or date.min) if item.state == DUE else date.min
    if item.state == LATER:
        by_date = item.due or date.max
    return STATES.index(item.state), by_date, DIFFICULTIES.index(topic.difficulty), topic.id


def agenda(vault: Vault, today: date) -> list[Item]:
    """Every topic once: due reviews, oldest first; then ready ones, easiest first; the rest."""
    stuck = quarantined(vault)
    return sorted((_item(vault, t, today, stuck) for t in vault.by_id.values()), key=_rank)
