"""Choosing, adopting, grading and scoring topics."""

from datetime import date

from tui.clock import local_day
from tui.errors import NothingToDo, Refused
from tui.files.steps import Plan
from tui.study.scheduling import GRADES, schedule
from tui.study.topics import MASTERED, SCORES, Topic, note_stem
from tui.text import count
from tui.ui.blocks import words
from tui.ui.core import Core
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form
from tui.ui.dialogs.pick import Candidate, Pick

_SCORE_HINTS = (
    "You can say why it is true",
    "You can use it",
    "You can find mistakes in its use",
    "You can teach it; this counts twice",
)


async def pick_topic(core: Core, title: str) -> Candidate | None:
    topics = sorted(core.snapshot.vault.by_id.values(), key=lambda topic: topic.title.lower())
    candidates = [Candidate(topic.id, topic.title, topic.difficulty) for topic in topics]
    return await core.ask(Pick(title, candidates, "a new topic"))


async def topic_id_of(core: Core, picked: Candidate) -> str:
    """A topic that was only typed is added first."""
    if picked.value:
        return picked.value
    added = await core.act(core.study_jobs.add_topic(picked.label), None)
    return str(added.report["topic_id"])


async def adopt(core: Core) -> None:
    notes = [Candidate(n.path, note_stem(n.path), n.path) for n in core.snapshot.vault.others]
    if not notes:
        raise NothingToDo("every Markdown note in this folder is a topic already")
    if picked := await core.ask(Pick("Make a note a topic", notes)):
        await core.act(core.study_jobs.adopt(picked.value))
        await core.go_to(picked.value)


def _next_review(topic: Topic, mark: int, today: date) -> str:
    planned = schedule(topic, mark, today)
    return f"in {count(planned.interval_days, 'day')}, {date.fromisoformat(planned.due_at):%d %b}"


async def grade(core: Core, topic: Topic, lead: str = "", hint: str = "") -> bool:
    """Whether a grade was given."""
    today = local_day(core.workspace.clock())
    grades = [
        Option(str(mark), meaning, mark, _next_review(topic, mark, today))
        for mark, meaning in enumerate(GRADES)
    ]
    question = words(core, f"How well do you recall {topic.title}?")
    blocks = [words(core, lead, "good"), question] if lead else [question]
    options: list[Option[int]] = [Option("s", "Skip", -1, "the schedule stays"), *grades]
    mark = await core.ask(Choose("Grade your recall", [*blocks], options))
    if mark is None or mark < 0:
        return False
    await core.act(core.study_jobs.review(topic.id, mark), hint)
    return True


def _share(text: str, name: str) -> float:
    try:
        percent = float(text.removesuffix("%").replace(",", ".") or 0)
    except ValueError:
        percent = -1
    if not 0 <= percent <= 100:
        raise Refused(f"{name} must be a percentage, from 0 to 100")
    return percent / 100


async def score(core: Core, topic: Topic) -> None:
    async def submit(*typed: str) -> Plan:
        scores = {name: _share(text, name) for name, text in zip(SCORES, typed, strict=True)}
        return await core.act(core.study_jobs.score(topic.id, scores))

    fields = [
        Field(f"{name.title()} %", f"{100 * value:g}" if value else "", hint)
        for name, value, hint in zip(SCORES, topic.scores, _SCORE_HINTS, strict=True)
    ]
    remark = f"From {MASTERED:.0%} overall, the topics that need this one are unblocked."
    await core.ask(Form(f"Mastery of {topic.title}", fields, submit, remark))
