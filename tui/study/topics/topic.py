"""Topic notes: any visible Markdown file with a `palee_id`."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tui.clock import round_half_up
from tui.errors import NothingToDo, Refused
from tui.files.disk import File
from tui.markdown.damage import conflict_in
from tui.markdown.frontmatter import Note, NoteError, has_frontmatter, read_note
from tui.markdown.yaml_core import as_text
from tui.text import folded, one_line

DIFFICULTIES = ("beginner", "intermediate", "advanced")
SCORES = ("conceptual", "practical", "debug", "feynman")
MASTERED = 0.7
MIN_EASE = 1.3


class Topic(NamedTuple):
    path: str
    id: str
    title: str
    difficulty: str
    depends_on: tuple[str, ...]
    gated: bool  # False when the prerequisites are only advice.
    archived: bool
    mastery: float
    scores: tuple[float, ...]
    ease: float
    interval: int
    repetition: int
    lapses: int
    due_at: str
    conflict: int = 0  # The line of a merge conflict below its frontmatter.

    @property
    def mastered(self) -> bool:
        return self.mastery >= MASTERED


class OtherNote(NamedTuple):
    path: str
    mentions_palee: bool = False
    problem: str = ""  # Set when it is, or may be, a topic that cannot be read.
    line: int = 0
    conflict: int = 0  # The line of the merge conflict that is its problem.


def read_topic(path: str, file: File) -> Topic | OtherNote:
    ascii_view = file.data.replace(b"\0", b"")  # So that a UTF-16 topic is reported.
    if not file.fault and b"palee_" not in ascii_view:
        return OtherNote(path)
    conflict = conflict_in(file)
    try:
        note = read_note(file)
    except NoteError as error:
        declares_id = b"\npalee_id" in ascii_view.replace(b"\r", b"\n")
        # When only one side of a merge has frontmatter, git's marker comes before it.
        opens_block = has_frontmatter(file.text.lstrip()) or b"\0" in file.data or conflict == 1
        if file.fault or (declares_id and opens_block):
            return OtherNote(path, True, error.detail, error.line, conflict)
        return OtherNote(path)
    if not note.text("palee_id"):
        return OtherNote(path, True)
    return topic_from(note)._replace(conflict=conflict) if conflict else topic_from(note)


def same_title(one: str, other: str) -> bool:
    """Case and spacing aside. Accents count, since they can make another word."""
    return len({unicodedata.normalize("NFC", one_line(t).casefold()) for t in (one, other)}) == 1


def _score(note: Note, key: str) -> float:
    return round_half_up(min(1.0, max(0.0, note.number(key, 0))), 4)


def _dependencies(note: Note) -> tuple[str, ...]:
    found: list[str] = []
    for key in ("depends_on", "dependencies"):
        value = note.fields.get(key)
        found += map(as_text, value) if isinstance(value, list) else as_text(value).split(",")
    return tuple(dict.fromkeys(filter(None, map(str.strip, found))))


def _difficulty(note: Note) -> str:
    named = note.text("difficulty").lower()
    level = note.number("difficulty", 2)
    if named in DIFFICULTIES:
        return named
    return "beginner" if level <= 1 else "intermediate" if level <= 3 else "advanced"


def note_stem(path: str) -> str:
    return path.rpartition("/")[2][: -len(".md")]


def topic_from(note: Note) -> Topic:
    return Topic(
        path=note.path,
        id=one_line(note.text("palee_id")),
        title=one_line(note.text("title")) or note_stem(note.path),
        difficulty=_difficulty(note),
        depends_on=_dependencies(note),
        gated=note.text("depends_on_source") not in ("toc", "tie"),
        archived=note.text("status").lower() == "archived",
        mastery=_score(note, "topic_mastery"),
        scores=tuple(_score(note, key) for key in SCORES),
        ease=max(MIN_EASE, min(1e6, note.number("ease_factor", 2.5))),
        interval=max(1, int(note.number("interval_days", 1))),
        repetition=max(0, int(note.number("repetition", 0))),
        lapses=max(0, int(note.number("lapses", 0))),
        due_at=note.text("due_at"),
    )


@dataclass(frozen=True, eq=False)
class Vault:
    topics: tuple[Topic, ...]  # In path order.
    others: tuple[OtherNote, ...]  # Only those that are, or may be, damaged topics.
    faults: tuple[tuple[str, str], ...]

    @cached_property
    def by_id(self) -> dict[str, Topic]:
        """Of notes that share an id, the one with the shortest path: copies have longer ones."""
        return {t.id: t for t in sorted(self.topics, key=lambda t: len(t.path), reverse=True)}

    def title(self, topic_id: str) -> str:
        topic = self.by_id.get(topic_id)
        return topic.title if topic else topic_id or "(no topic)"

    def find(self, query: str) -> Topic:
        """By id, then whole title, then part of an id or title, then path."""
        query = query.strip()
        if query in self.by_id:
            return self.by_id[query]
        wanted, topics = folded(query), sorted(self.by_id.values())
        matches = (
            [t for t in topics if same_title(t.title, query)]
            or [t for t in topics if folded(t.title) == wanted]
            or [t for t in topics if query and (query in t.id or wanted in folded(t.title))]
            or [t for t in self.topics if wanted in (folded(t.path), folded(note_stem(t.path)))]
        )
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise self._unresolved(f'"{query}" matches several topics:', matches)
        for note in self.others:
            if note.problem and wanted and wanted in folded(note.path):
                raise Refused(f"{note.path} cannot be read as a topic: {note.problem}")
        for path, why in self.faults:
            if wanted and wanted in folded(path):
                raise Refused(f"{path} cannot be read as a topic: {why}")
        import difflib

        near = difflib.get_close_matches(wanted, [folded(t.title) for t in topics], 5, 0.5)
        matches = [t for title in dict.fromkeys(near) for t in topics if folded(t.title) == title]
        advice = "did you mean" if matches else "add it with `studydesk topic add`"
        raise self._unresolved(f'no topic matches "{query}"; {advice}', matches)

    def sole_note(self, topic: Topic) -> Topic:
        """The topic, unless another note has its id and a write could go to the wrong one."""
        paths = [other.path for other in self.topics if other.id == topic.id]
        if len(paths) > 1:
            raise Refused(f"{' and '.join(paths)} share the id {topic.id}; keep one of them")
        return topic

    @staticmethod
    def _unresolved(message: str, matches: list[Topic]) -> NothingToDo:
        names = ", ".join(f'"{topic.title}"' for topic in matches[:8])
        listed = [{"palee_id": t.id, "title": t.title, "path": t.path} for t in matches]
        return NothingToDo(f"{message} {names}".rstrip(), matches=listed)
