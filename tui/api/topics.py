"""Topics: the queue, adding and adopting, grades and scores."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tui.api.requests import Planning, change, query
from tui.clock import local_day
from tui.errors import Refused
from tui.files.disk import File
from tui.files.steps import Plan
from tui.index import rows
from tui.index.parts import NOTE, NOTES
from tui.markdown.damage import Damage
from tui.notes.paths import is_note_name, is_visible
from tui.study import layout
from tui.study.damage import vault_damage
from tui.study.plans import topics as planning
from tui.study.plans.results import Reviewed, Scored, TopicNote
from tui.study.topics import prerequisites
from tui.study.topics.agenda import (
    BLOCKED as BLOCKED,
    DUE as DUE,
    LATER as LATER,
    READY as READY,
    STATES as STATES,
    Item,
    agenda,
)
from tui.study.topics.prerequisites import Branch
from tui.study.topics.scheduling import GRADES as GRADES, schedule as schedule
from tui.study.topics.topic import (
    DIFFICULTIES as DIFFICULTIES,
    MASTERED as MASTERED,
    SCORES as SCORES,
    Topic,
)
from tui.workspace.workspace import Workspace


class Queue(NamedTuple):
    items: list[Item]
    damaged: list[Damage]


@query
def queue(workspace: Workspace) -> Queue:
    vault = workspace.vault()
    return Queue(agenda(vault, local_day(workspace.clock())), vault_damage(vault))


@query
def tree(workspace: Workspace, topic: str) -> tuple[Topic, list[Branch]]:
    vault = workspace.vault()
    top = vault.find(topic)
    return top, list(prerequisites.tree(vault, top))


@query
def adoptable(workspace: Workspace, limit: int = -1) -> list[str]:
    """The paths of the notes that are not topics."""
    sql = (
        "SELECT path FROM files WHERE kind = ? AND id NOT IN "
        "(SELECT file FROM topics WHERE id IS NOT NULL) ORDER BY path LIMIT ?"
    )
    index = workspace.refresh(NOTES)
    return list(map(index.real, index.db.column(sql, NOTE, limit)))


def _file(workspace: Workspace, topic: str) -> File:
    vault = workspace.vault()
    return workspace.disk.read(vault.sole_note(vault.find(topic)).path)


@change("add topic", layout.STORE)
def add(
    at: Planning, title: str, difficulty: str = "intermediate", depends_on: Sequence[str] = ()
) -> Plan[TopicNote]:
    vault = at.workspace.vault()
    needs = list(dict.fromkeys(vault.find(named).id for named in depends_on))
    names = at.workspace.disk.tree(layout.NEW_TOPICS).files
    neighbours = [f"{layout.NEW_TOPICS}/{name}" for name in names]
    return planning.plan_add(vault, neighbours, at.now, at.nonce, title, difficulty, needs)


@change("adopt note", layout.STORE)
def adopt(at: Planning, path: str) -> Plan[TopicNote]:
    """`path` is relative to the workspace or, if nothing is there, to the current folder."""
    disk, index = at.workspace.disk, at.workspace.refresh(NOTES)
    path = index.real(path)
    location = disk.root / path if disk.exists(path) else os.path.abspath(path)
    relative = os.path.relpath(location, disk.root)
    if rows.file_id(index, relative) is None:  # A note behind a link is listed under the link.
        relative = os.path.relpath(os.path.realpath(location), disk.root)
    if not is_note_name(os.path.basename(relative)) or not all(
        map(is_visible, relative.split("/"))
    ):
        raise Refused(f"{path} is not a visible Markdown note inside the workspace")
    return planning.plan_adopt(disk.read(relative), at.now, at.nonce)


@change("review", layout.STORE)
def review(at: Planning, topic: str, grade: int) -> Plan[Reviewed]:
    return planning.plan_review(_file(at.workspace, topic), at.now, grade)


@change("set scores", layout.STORE)
def score(at: Planning, topic: str, scores: Mapping[str, float]) -> Plan[Scored]:
    return planning.plan_scores(_file(at.workspace, topic), at.now, scores)
