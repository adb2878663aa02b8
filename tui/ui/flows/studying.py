"""Starting, resuming and ending a session."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rich.text import Text

from tui.clock import MINUTE
from tui.errors import NothingToDo
from tui.files.steps import Plan
from tui.study.notes import Ending, last_checkpoint, session_time
from tui.study.timing import checked_minutes
from tui.text import duration
from tui.ui import previews
from tui.ui.blocks import Blocks, words
from tui.ui.core import Core
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form, whole_number
from tui.ui.dialogs.pick import Candidate
from tui.ui.flows.topics import grade, pick_topic, topic_id_of
from tui.workspace.recovery import Choice, endings


async def start(core: Core, picked: Candidate | None = None) -> None:
    picked = picked or await pick_topic(core, "What do you want to study?")
    if picked is None or not await make_way(core):
        return
    async with _beginning(core, picked.label):
        (await core.write(core.study_jobs.start(await topic_id_of(core, picked)))).done()


@asynccontextmanager
async def _beginning(core: Core, title: str) -> AsyncIterator[None]:
    """The editor opens at once, and takes keys while the session's first files are written."""
    with core.sitter.beginning(title):
        await core.go_to("desk")
        with core.giving_keys_to(core.screen):
            yield


async def make_way(core: Core) -> bool:
    """Offer to end the running session, and say whether none is running now."""
    await core.sitter.settled.wait()
    sitting = core.sitter.sitting
    if sitting and not sitting.is_running:
        await end(core, offer_grade=False)
    running = core.snapshot.study.running
    if running is not None:
        said = f"A session on {core.snapshot.vault.title(running.topic_id)} is running."
        options = [Option("e", "End it first", True), Option("i", "Leave it running", False)]
        if await core.ask(Choose("One session at a time", [words(core, said)], options)):
            await end(core)
    return core.snapshot.study.running is None


async def resume(core: Core, topic_id: str, draft: str = "", keep_gap: bool = False) -> None:
    async with _beginning(core, core.snapshot.vault.title(topic_id)):
        await core.act(core.study_jobs.resume(draft, keep_gap))


async def end(core: Core, offer_grade: bool = True) -> None:
    await core.sitter.settled.wait()
    if core.sitter.sitting:
        await _after_ending(core, await core.sitter.end(), offer_grade)
    elif core.snapshot.study.running:
        await take_up(core)
    else:  # There may still be the last steps of an End that was cut short.
        await core.act(core.study_jobs.end())


async def _after_ending(core: Core, plan: Plan, offer_grade: bool = True) -> None:
    said = plan.summary[:1].upper() + plan.summary[1:] + "."
    topic = core.snapshot.vault.by_id.get(plan.report["topic_id"])
    session = core.snapshot.study.history.by_id.get(plan.report["session_id"])
    hint = f"On the Desk, {core.key_for('desk.distil')} distils the notes into memory."
    hint *= bool(session and session.gist)
    if not (topic and offer_grade and await grade(core, topic, said, hint)):
        core.tell(f"{said} {hint}")


def ending_options(choices: list[Choice], verb: str = "") -> list[Option[Ending | str]]:
    options: list[Option[Ending | str]] = [
        Option(
            "c" if choice.at_checkpoint else "s",
            f"{verb}{choice.when[0].lower()}{choice.when[1:]}" if verb else choice.when,
            Ending(at_checkpoint=choice.at_checkpoint),
            choice.outcome,
        )
        for choice in choices
    ]
    other = Option[Ending | str](
        "m", f"{verb}other minutes…" if verb else "End, with other minutes…", "minutes"
    )
    return [*options, other] if choices and not choices[0].is_recorded else options


async def ask_minutes(core: Core, likeliest: Choice) -> Ending | None:
    async def submit(typed: str) -> Ending:
        minutes = checked_minutes(whole_number(typed, "the minutes"))
        return Ending("", likeliest.at_checkpoint, minutes)

    field = Field("Minutes", str(likeliest.minutes))
    return await core.ask(Form("How long did you study?", [field], submit))


async def _offer_to_end_elsewhere(core: Core, topic_id: str) -> None:
    said = words(core, "Its timer and notes are live there. Go on in that window, or end it here.")
    options = [Option("i", "Leave it running", False), Option("e", "End it now", True)]
    title = f"{core.snapshot.vault.title(topic_id)} is open in another window"
    if await core.ask(Choose(title, [said], options)):
        await _after_ending(core, await core.act(core.study_jobs.end(topic_id), None))


async def take_up(core: Core) -> None:
    """A session is running that this window is not timing. Nothing is written until a choice."""
    study, now = core.snapshot.study, core.workspace.clock()
    running, draft = study.running, study.open_draft
    if running is None:
        raise NothingToDo("no session is running")
    if core.workspace.is_being_timed:
        await _offer_to_end_elsewhere(core, running.topic_id)
        return
    checkpoint = last_checkpoint(study.own_drafts)
    since = checkpoint.at if checkpoint else running.start
    gap = 0 if since is None else max(0, session_time(study.own_drafts, now) - since) // MINUTE
    choices = await asyncio.to_thread(endings, study, None, now)
    can_keep = gap and not (checkpoint and checkpoint.is_paused)
    options: list[Option[Ending | str]] = [
        Option("r", "Resume", "resume", f"leaves out {duration(gap)}" * bool(gap)),
        *(
            [Option[Ending | str]("k", "Resume: I was studying", "keep", f"counts {duration(gap)}")]
            * bool(can_keep)
        ),
        *ending_options(choices),
        Option("i", "Ignore", "", "it stays as it is"),
    ]
    begun = Text(f"Begun {previews.when(core, running.start)}. It has no notes yet.")
    title = f"{core.snapshot.vault.title(running.topic_id)} was left running"
    blocks: Blocks = previews.of_draft(core, draft) if draft else [begun]
    answer = await core.ask(Choose(title, blocks, options))
    if answer == "minutes":
        answer = await ask_minutes(core, choices[0])
    if isinstance(answer, Ending):
        await _after_ending(
            core, await core.act(core.study_jobs.end(running.topic_id, answer), None)
        )
    elif answer:
        await resume(core, running.topic_id, keep_gap=answer == "keep")
