"""Today's one list, its one queue of cards, and each course's forecast.

The planner is imported on use: with no coming exam, `cards` has no need of it.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tui.cards.days import as_date, today
from tui.cards.model import EVERYTHING, CardInfo, Scope
from tui.cards.schedule.queue import Queue
from tui.cards.store import card_rules, fresh_cards
from tui.cards.use_cases import reviewing, rounds
from tui.cards.use_cases.rounds import Round
from tui.core.context import Context
from tui.core.errors import NothingToDo, Refused
from tui.core.files.steps import Plan, put
from tui.core.frontmatter.reading import read_note
from tui.core.index import lists
from tui.core.index.tables import FACTS, NAMES
from tui.core.layout import parts, study_paths
from tui.core.putting_back import reversible
from tui.core.requests import Planning, change, query
from tui.core.text import duration
from tui.study.courses.course import Course, find_course
from tui.study.store import fresh_vault
from tui.study.tables.queries import read_vault
from tui.study.today import extra_minutes
from tui.study.today.results import Forecast, Task, Today
from tui.study.topics.topic import Topic, Vault, topic_from

if TYPE_CHECKING:
    from tui.study.today.whole_day import Day


def _fresh(context: Context) -> Vault:
    """One sweep serves the cards, the topics and the sessions."""
    return read_vault(fresh_cards(context))


def _books(context: Context, vault: Vault, courses: Iterable[Course]) -> dict[Course, list[Topic]]:
    books = {course: list(vault.chapters.get(course.path, ())) for course in courses}
    if unmeasured := [t for own in books.values() for t in own if t.reads and not t.words]:
        from tui.study.use_cases.documents import lengths_of  # Few topics need it.

        words = lengths_of(context, unmeasured)
        for own in books.values():
            own[:] = [topic._replace(words=words.get(topic.path, topic.words)) for topic in own]
    return books


def _with_exams(context: Context, vault: Vault) -> list[Course]:
    """The courses whose exam is still to come, the nearest first."""
    day = as_date(today(context.clock()))
    coming = (course for course in vault.courses if course.exam and course.exam > day)
    return sorted(coming, key=lambda course: course.exam or day)


def _day(context: Context, vault: Vault) -> "Day":
    from tui.study.today.whole_day import day_of

    return day_of(context, vault, _books(context, vault, _with_exams(context, vault)))


def _has_course_files(context: Context) -> bool:
    return bool(lists.count_of_kind(context.index, parts.COURSE))


def _queue(context: Context, scope: Scope) -> Queue:
    """Only an exam needs the topics and sessions, and only a course file can set one."""
    had_courses = _has_course_files(context)
    fresh_cards(context, other_layers=FACTS if had_courses else NAMES)
    if not _has_course_files(context):
        return reviewing.usual_queue(context, scope)
    vault = read_vault(context.index) if had_courses else _fresh(context)
    if not _with_exams(context, vault):
        return reviewing.usual_queue(context, scope)
    from tui.study.today.whole_day import queue_of

    return queue_of(context, _day(context, vault), scope)


@query
def plan(context: Context) -> Today:
    return plan_and_counts().answer(context)[0]


@query
def plan_and_counts(context: Context) -> tuple[Today, reviewing.Counts]:
    from tui.study.today import whole_day
    from tui.study.today.other_topics import is_deck, topic_tasks
    from tui.study.use_cases import topics

    day = _day(context, _fresh(context))
    others = whole_day.other_cards(context, day, EVERYTHING)
    planned = [*day.planned, *whole_day.other_reviews(context, day, others)]
    queue = whole_day.with_others(day.queue, others)
    agenda, in_plans = topics.queue().answer(context), day.topic_ids
    items = [
        item
        for item in agenda.items
        if item.topic.id not in in_plans and not is_deck(item.topic, agenda.recalls)
    ]
    new = topics.new_today(items).answer(context)
    tasks = [*(each.task for each in planned), *topic_tasks(context, items, new, agenda.recalls)]
    counted = reviewing.counts_of(context, EVERYTHING, queue)
    return Today(tasks, day.courses, queue.remaining), counted


@query
def tasks_of(context: Context, course: str = "") -> list[Task]:
    """With no course, all of today's."""
    path = course and find_course(fresh_vault(context).courses, course).path
    return [task for task in plan().answer(context).tasks if path in ("", task.course)]


@query
def counts(context: Context, scope: Scope = EVERYTHING) -> reviewing.Counts:
    return reviewing.counts_of(context, scope, _queue(context, scope))


@query
def due_cards(context: Context, scope: Scope = EVERYTHING) -> list[CardInfo]:
    """Today's cards, in order."""
    return reviewing.cards_of(context, scope, _queue(context, scope))


@query
def planned_cards(context: Context) -> set[str]:
    """The ids of the cards that a coming exam's plan schedules, in place of the daily limits."""
    return _day(context, _fresh(context)).card_ids


@query
def cards_by_course(context: Context) -> dict[str, list[str]]:
    """The ids of the cards that each coming exam's plan still has for today, by the course's name.

    The cards' states must be fresh.
    """
    if not _has_course_files(context):
        return {}
    day = _day(context, _fresh(context))
    return {
        course.name: [
            entry.id
            for each in day.planned
            if each.task.course == course.path
            for entry in (*each.queue.learning, *each.queue.waiting)
        ]
        for course in day.courses
    }


def _round_of(context: Context, queue: Queue) -> Round:
    return Round(queue, card_rules(context).parameters, False, context.clock())


@query
def next_round(context: Context, scope: Scope = EVERYTHING) -> Round:
    """Today's cards. Those just written, and a topic's that the plan has none of, are asked too."""
    queue = None if scope.files else _queue(context, scope)
    if queue is None or (scope.topic_id and not queue.remaining):
        return rounds.next_round(scope).answer(context)
    return _round_of(context, queue)


@query
def round_for(context: Context, task: Task) -> Round:
    """The cards of a REVIEW or CHECK task, as they are now."""
    from tui.study.today import whole_day

    day = _day(context, _fresh(context))
    if not task.course:
        return _round_of(context, whole_day.other_cards(context, day, EVERYTHING))
    queues = (each.queue for each in day.planned if each.task.key == task.key)
    return _round_of(context, next(queues, Queue()))


def _forecasts_of(context: Context, vault: Vault, courses: list[Course]) -> dict[str, Forecast]:
    from tui.study.today.forecasting import forecast_of
    from tui.study.today.whole_day import settings_of

    settings = settings_of(context, vault, _books(context, vault, courses))
    return {setting.material.course.path: forecast_of(setting) for setting in settings}


@query
def forecasts(context: Context) -> dict[str, Forecast]:
    """By folder: the nearest exam first, and then the courses that have none to come."""
    vault = _fresh(context)
    courses = dict.fromkeys([*_with_exams(context, vault), *vault.courses])
    return _forecasts_of(context, vault, list(courses))


@query
def forecast(context: Context, course: str) -> Forecast:
    """`course` is its name or folder."""
    vault = _fresh(context)
    found = find_course(vault.courses, course)
    return _forecasts_of(context, vault, [found])[found.path]


@change("change today's minutes", study_paths.STORE)
def add_minutes(at: Planning, minutes: int, course: str = "") -> Plan[dict[str, int]]:
    """For today only; negative for fewer. With no course, those with an exam share them.

    The result is each changed course's minutes today, by its folder.
    """
    vault = fresh_vault(at.context)
    courses, day = _with_exams(at.context, vault), today(at.now)
    if course:
        path = find_course(vault.courses, course).path
        courses = [each for each in courses if each.path == path]
    if not courses:
        raise NothingToDo("only a course with a coming exam has minutes to change")
    file = at.context.disk.read(extra_minutes.PATH)
    extra = extra_minutes.changed(extra_minutes.read_extra(file, day), courses, minutes, day)
    totals = {each.path: each.minutes + extra[each.path] for each in courses}
    if max(totals.values()) > extra_minutes.MOST:
        raise Refused("a day has only 24 hours")
    shares = ", ".join(f"{each.name} {duration(totals[each.path])}" for each in courses)
    steps = put(file, extra_minutes.as_bytes(extra, day))
    return reversible(at, study_paths.STORE, Plan(steps, f"today: {shares}", totals))


@change("mark as needing no cards", study_paths.STORE)
def needs_no_cards(at: Planning, topic: str) -> Plan[None]:
    from tui.study.plans.topics import edit_steps
    from tui.study.use_cases.topics import topic_file

    file = topic_file(at.context, topic)
    note = read_note(file)
    steps = edit_steps(file, note, {"needs_cards": False})
    summary = f'"{topic_from(note).title}" needs no cards'
    return reversible(at, study_paths.STORE, Plan(steps, summary, None))
