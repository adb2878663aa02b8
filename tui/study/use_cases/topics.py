"""Topics: the queue, and adding, adopting, editing, scoring and dropping one."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import NamedTuple

from tui.cards.schedule.limits import limits_in_force
from tui.cards.syntax import obsidian
from tui.cards.tables import has_cards
from tui.core.clock import SECOND, local_day, parse_day
from tui.core.context import Context
from tui.core.damage import Damage
from tui.core.errors import NothingToDo, Refused
from tui.core.files.disk import File
from tui.core.files.names import Spellings
from tui.core.files.steps import Plan
from tui.core.index import lists
from tui.core.index.tables import CARDS, FACTS
from tui.core.layout import study_paths
from tui.core.layout.note_paths import is_document_path, is_note_name, is_visible, name_key
from tui.core.layout.parts import NOTE, NOTES, STUDY
from tui.core.layout.typed_paths import as_meant
from tui.core.putting_back import reversible
from tui.core.requests import Planning, change, query
from tui.core.system import paths
from tui.core.text import natural, one_line
from tui.study.courses.course import TOP
from tui.study.damage import vault_damage
from tui.study.plans import topics as planning
from tui.study.plans.results import Scored, TopicNote
from tui.study.store import fresh_study, fresh_vault
from tui.study.tables.queries import read_vault, topics_studied_since, was_studied_before
from tui.study.topics import prerequisites
from tui.study.topics.agenda import Item, agenda, todays_new
from tui.study.topics.knowing import Recalls
from tui.study.topics.prerequisites import Branch
from tui.study.topics.topic import Topic, Vault, same_title


class Queue(NamedTuple):
    items: list[Item]
    damaged: list[Damage]
    new_today: list[str]  # The ids of the few new topics that are offered.
    recalls: Recalls
    course_names: dict[str, str]  # By folder.


@query
def new_today(context: Context, items: Sequence[Item]) -> list[str]:
    """The ids of today's new topics. A first session or grade counts against the daily limit."""
    if not any(item.is_new for item in items):
        return []
    today, index = local_day(context.clock()), context.refresh(STUDY)
    midnight = int(datetime.combine(today, time()).timestamp()) * SECOND
    studied = topics_studied_since(index, midnight)
    begun = {
        topic.id
        for topic in (item.topic for item in items)
        if topic.repetition + topic.lapses <= 1
        and (parse_day(topic.reviewed_at) == today if topic.reviewed_at else topic.id in studied)
        and not was_studied_before(index, topic.id, midnight)
    }
    limits = limits_in_force(context.disk, context.settings)
    return sorted(todays_new(items, begun, limits.new_topics))


@query
def card_recalls(context: Context) -> Recalls:
    """As `topic_recall`, but the scheduler is loaded only if there may be a card."""
    db = context.refresh(NOTES, STUDY, layers=CARDS | FACTS).db
    # The Obsidian plugin's settings can make cards of notes that had none when they were read.
    if not (has_cards(db) or context.disk.exists(obsidian.SETTINGS_PATH)):
        return {}
    from tui.cards.use_cases.reviewing import topic_recall

    return topic_recall().answer(context)


@query
def queue(context: Context) -> Queue:
    recalls = card_recalls().answer(context)
    vault = fresh_vault(context)
    items = agenda(vault, local_day(context.clock()), recalls)
    return Queue(
        items, vault_damage(vault), new_today(items).answer(context), recalls, _course_names(vault)
    )


def _course_names(vault: Vault) -> dict[str, str]:
    """Courses that share a name go by their folders."""
    uses = Counter(course.name for course in vault.courses)
    return {c.path: c.name if uses[c.name] == 1 or c.path == TOP else c.path for c in vault.courses}


@query
def tree(context: Context, topic: str) -> tuple[Topic, list[Branch]]:
    vault = fresh_vault(context)
    top = vault.find(topic)
    return top, list(prerequisites.tree(vault, top))


@query
def adoptable(context: Context) -> list[str]:
    """The paths of the notes that are not topics, in file order."""
    index = context.refresh(NOTES)
    taken = {topic.path for topic in read_vault(index).topics}
    paths = lists.paths_of_kind(index, NOTE)
    return sorted((path for path in paths if path not in taken), key=natural)


@query
def note_count(context: Context) -> int:
    return lists.count_of_kind(context.refresh(NOTES), NOTE)


@query
def namesake(context: Context, title: str) -> str | None:
    """The path of an ordinary note with this name, which could be adopted instead."""
    if any(same_title(topic.title, title) for topic in fresh_vault(context).topics):
        return None
    wanted = name_key(one_line(title).replace("/", " "))
    return next((path for path in adoptable().answer(context) if name_key(path) == wanted), None)


def topic_file(context: Context, topic: str) -> File:
    vault = fresh_vault(context)
    return context.disk.read(vault.sole_note(vault.find(topic)).path)


@change("add topic", study_paths.STORE)
def add(
    at: Planning, title: str, difficulty: str = "intermediate", depends_on: Sequence[str] = ()
) -> Plan[TopicNote]:
    """A title that names a document, or is `book.pdf#A chapter`, makes a topic that reads it."""
    from tui.study.use_cases import documents  # The queue does not need it.

    vault = fresh_vault(at.context)
    needs = list(dict.fromkeys(vault.find(named).id for named in depends_on))
    name, chapter = documents.split(at.context, title)
    if document := documents.named(title).answer(at.context):
        level = planning.checked_difficulty(difficulty)
        plan = documents.adopting(at, document, chapter, level, needs)
        return plan._replace(result=plan.result._replace(status="added")) if plan.steps else plan
    if chapter:
        raise NothingToDo(f"there is no document {name}")
    folder = Spellings(at.context.disk).of(study_paths.NEW_TOPICS)
    names = at.context.disk.names_in(folder)
    return planning.plan_add(vault, folder, names, at.now, at.nonce, title, difficulty, needs)


def inside(context: Context, path: str, may_be_folder: bool = False) -> str:
    """`path` is relative to the workspace or, if nothing is there, to the current folder."""
    disk, index = context.disk, context.index
    path = index.real(as_meant(disk, path))
    location = disk.root / path if disk.exists(path) else os.path.abspath(path)
    if path == "." and Path.cwd().is_relative_to(disk.root):
        location = os.getcwd()
    relative = paths.relative(location, disk.root)
    is_folder = may_be_folder and disk.is_folder(relative)
    if is_folder and (relative == "." or all(map(is_visible, relative.split("/")))):
        return relative
    if lists.file_id(index, relative) is None:  # A note behind a link is listed under the link.
        relative = paths.relative(os.path.realpath(location), disk.root)
    name = os.path.basename(relative)
    is_named_well = is_folder or is_note_name(name) or is_document_path(relative)
    if (
        paths.is_outside(relative)
        or not is_named_well
        or not all(map(is_visible, relative.split("/")))
    ):
        kinds = "Markdown note, document or folder" if may_be_folder else "Markdown note"
        raise Refused(f"{path} is not a visible {kinds} inside the workspace")
    return relative


@change("adopt note", study_paths.STORE)
def adopt(at: Planning, path: str) -> Plan[TopicNote]:
    """`path` is of a note or a document, or is `book.pdf#A chapter`."""
    from tui.study.use_cases import documents  # The queue does not need it.

    at.context.refresh(NOTES)
    path, chapter = documents.split(at.context, path)
    path = inside(at.context, path)
    if is_document_path(path):
        return documents.adopting(at, path, chapter)
    return planning.plan_adopt(at.context.disk.read(path), at.now, at.nonce)


@change("set scores", study_paths.STORE)
def score(at: Planning, topic: str, scores: Mapping[str, float]) -> Plan[Scored]:
    plan = planning.plan_scores(topic_file(at.context, topic), at.now, scores)
    return reversible(at, study_paths.STORE, plan)


def _id_among(vault: Vault, held: Sequence[str], named: str) -> str:
    """Accept a listed prerequisite's id even if its topic no longer exists."""
    return named if named in held else vault.find(named).id


@change("edit topic", study_paths.STORE)
def edit(
    at: Planning,
    topic: str,
    title: str | None = None,
    difficulty: str = "",
    status: str = "",
    depends_on: Sequence[str] = (),
    no_depends_on: Sequence[str] = (),
) -> Plan[TopicNote]:
    vault = fresh_vault(at.context)
    found, needs = vault.sole_note(vault.find(topic)), None
    if depends_on or no_depends_on:
        gone = {_id_among(vault, found.depends_on, named) for named in no_depends_on}
        added = (vault.find(named).id for named in depends_on)
        needs = [key for key in (*found.depends_on, *added) if key not in gone]
    file = at.context.disk.read(found.path)
    plan = planning.plan_edit(vault, found, file, title, difficulty, status, needs)
    return reversible(at, study_paths.STORE, plan)


@change("mark as known", study_paths.STORE)
def known(at: Planning, topic: str) -> Plan[TopicNote]:
    vault = fresh_vault(at.context)
    found = vault.sole_note(vault.find(topic))
    plan = planning.plan_known(found, at.context.disk.read(found.path), at.now)
    return reversible(at, study_paths.STORE, plan)


@change("mark as read", study_paths.STORE)
def mark_read(at: Planning, topic: str, is_read: bool = True) -> Plan[TopicNote]:
    plan = planning.plan_read(topic_file(at.context, topic), at.now, is_read)
    return reversible(at, study_paths.STORE, plan)


@change("drop topic", study_paths.STORE)
def drop(at: Planning, topic: str) -> Plan[TopicNote]:
    vault, running = fresh_vault(at.context), fresh_study(at.context).running
    found = vault.find(topic, dropped_too=True)
    if found.dropped:
        report = TopicNote("dropped", found.id, found.title, found.path)
        return Plan([], f'"{found.title}" was already dropped', report)
    if running and running.topic_id == found.id:
        raise Refused(f'a session on "{found.title}" is running; end or cancel it first')
    plan = planning.plan_drop(vault, vault.sole_note(found), at.context.disk.read)
    return reversible(at, study_paths.STORE, plan)


@query
def dependants(context: Context, topic_id: str) -> list[str]:
    """The topics that would make a cycle as its prerequisites."""
    return sorted(prerequisites.dependants(fresh_vault(context), topic_id))
