"""Choosing what to study of a document, and waiting a moment for one that is being read."""

import asyncio
import posixpath

from tui.core.layout.note_paths import stem
from tui.core.text import count
from tui.study.plans.courses import Choice
from tui.study.use_cases import courses, documents
from tui.study.use_cases.documents import Contents, Part
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.shell import act, ask, read, shell

_WAITS, _WAIT_SECONDS = 30, 0.1
_WHOLE, _EVERY = "whole", "every"


async def contents_of(path: str) -> Contents:
    """Most documents are read within a moment. A longer one must not hold up the keys."""
    for _ in range(_WAITS):
        contents = await shell().api.fetch(documents.contents(path))
        if contents.is_read:
            break
        await asyncio.sleep(_WAIT_SECONDS)
    return contents


def _row(part: Part, remark: str = "") -> Candidate:
    label = part.title if remark else "· " * part.depth + part.title
    detail = " · ".join(filter(None, (remark, part.locator, "a topic" if part.is_topic else "")))
    return Candidate(str(part.line), label, detail)


async def pick_part(path: str, line: int = 0) -> Candidate | None:
    """Ask for the whole document or a chapter. The chapter that `line` is in comes first."""
    parts, is_read = await contents_of(path)
    whole = Candidate(path, posixpath.splitext(stem(path))[0], is_spare=True)
    if is_read and not parts:
        return whole
    chapters = [part for part in parts if not part.depth]
    rows = [_row(part, "in view") for part in chapters if line and part.line <= line][-1:]
    remark = "one topic" if is_read else "its chapters are still being read"
    rows.append(Candidate(_WHOLE, "The whole document", remark))
    if len(chapters) > 1:
        rows.append(Candidate(_EVERY, "Every chapter, in order", count(len(chapters), "topic")))
    picked = await ask(Pick(f"Study {stem(path)}", [*rows, *map(_row, parts)], size="wide"))
    if picked is None:
        return None
    if picked.value == _WHOLE:
        return whole
    if picked.value == _EVERY:
        await act(courses.adopt(Choice([path], chapters=True)))
    chosen = chapters[0].line if picked.value == _EVERY else int(picked.value)
    title = next(part.title for part in parts if part.line == chosen)
    return Candidate(read(documents.chapter_name(path, chosen)), title, is_spare=True)
