"""Choosing, adopting, grading and scoring topics."""

from datetime import date
from pathlib import PurePath

from tui.api import topics
from tui.api.topics import GRADES, MASTERED, SCORES, Scored, Topic, schedule
from tui.clock import local_day
from tui.errors import NothingToDo, Refused
from tui.text import count
from tui.ui.blocks import words
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.shell import act, ask, read, shell

_SCORE_HINTS = (
    "You can say why it is true",
    "You can use it",
    "You can find mistakes in its use",
    "You can teach it; this counts twice",
)


async def pick_topic(title: str) -> Candidate | None:
    known = sorted(shell().api.topics.values(), key=lambda topic: topic.title.lower())
    candidates = [Candidate(topic.id, topic.title, topic.difficulty) for topic in known]
    return await ask(Pick(title, candidates, "a new topic"))


async def topic_id_of(picked: Candidate) -> str:
    """A topic that was only typed is added first."""
    if picked.value:
        return picked.value
    return (await act(topics.add(picked.label), None)).topic_id


async def adopt() -> None:
    notes = [Candidate(path, PurePath(path).stem, path) for path in read(topics.adoptable())]
    if not notes:
        raise NothingToDo("every Markdown note in this folder is a topic already")
    if picked := await ask(Pick("Make a note a topic", notes)):
        await act(topics.adopt(picked.value))
        await shell().go_to(picked.value)


def _next_review(topic: Topic, mark: int, today: date) -> str:
    planned = schedule(topic, mark, today)
    return f"in {count(planned.interval_days, 'day')}, {date.fromisoformat(planned.due_at):%d %b}"


async def grade(topic: Topic, lead: str = "", hint: str = "") -> bool:
    """Whether a grade was given."""
    today = local_day(shell().api.now())
    grades = [
        Option(str(mark), meaning, mark, _next_review(topic, mark, today))
        for mark, meaning in enumerate(GRADES)
    ]
    question = words(f"How well do you recall {topic.title}?")
    blocks = [words(lead, "good"), question] if lead else [question]
    options: list[Option[int]] = [Option("s", "Skip", -1, "the schedule stays"), *grades]
    mark = await ask(Choose("Grade your recall", [*blocks], options))
    if mark is None or mark < 0:
        return False
    await act(topics.review(topic.id, mark), hint)
    return True


def _share(text: str, name: str) -> float:
    try:
        percent = float(text.removesuffix("%").replace(",", ".") or 0)
    except ValueError:
        percent = -1
    if not 0 <= percent <= 100:
        raise Refused(f"{name} must be a percentage, from 0 to 100")
    return percent / 100


async def score(topic: Topic) -> None:
    async def submit(*typed: str) -> Scored:
        scores = {name: _share(text, name) for name, text in zip(SCORES, typed, strict=True)}
        return await act(topics.score(topic.id, scores))

    fields = [
        Field(f"{name.title()} %", f"{100 * value:g}" if value else "", hint)
        for name, value, hint in zip(SCORES, topic.scores, _SCORE_HINTS, strict=True)
    ]
    remark = f"From {MASTERED:.0%} overall, the topics that need this one are unblocked."
    await ask(Form(f"Mastery of {topic.title}", fields, submit, remark))
