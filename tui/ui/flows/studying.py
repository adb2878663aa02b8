"""Starting, resuming and ending a session."""

import asyncio

from rich.text import Text

from tui.clock import MINUTE
from tui.errors import IOFailure, NothingToDo
from tui.files.steps import Plan
from tui.study.notes import Ending, last_checkpoint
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
    with core.sitter.beginning(picked.label):
        await core.go_to("desk")
        (await core.write(core.study_jobs.start(await topic_id_of(core, picked)))).done()


async def make_way(core: Core) -> bool:
    """Offer to end the running session, and say whether none is running now."""
    running = core.snapshot.study.running
    if running is not None:
        said = f"A session on {core.snapshot.vault.title(running.topic_id)} is running."
        options = [Option("e", "End it first", True), Option("i", "Leave it running", False)]
        if await core.ask(Choose("One session at a time", [words(core, said)], options)):
            await end(core)
    return core.snapshot.study.running is None


async def resume(core: Core, topic_id: str, draft: str = "", keep_gap: bool = False) -> None:
    with core.sitter.beginning(core.snapshot.vault.title(topic_id)):
        await core.go_to("desk")
        await core.act(core.study_jobs.resume(draft, keep_gap))


async def end(core: Core) -> None:
    sitter, study = core.sitter, core.snapshot.study
    if sitter.sitting is None:
        if study.running:
            await take_up(core)
        else:  # There may still be the last steps of an End that was cut short.
            await core.act(core.study_jobs.end())
        return
    sitter.holding = True
    try:
        if error := (await sitter.save()).error:
            raise IOFailure(f"the session goes on, because its notes could not be saved: {error}")
        plan = await core.act(core.study_jobs.end(), None)
    finally:
        if core.snapshot.study.running is None and sitter.unsaved:
            await sitter.save()  # Typed while the note was being written.
        if core.snapshot.study.running is None and not sitter.unsaved:
            sitter.let_go()
        sitter.holding = False
    await _after_ending(core, plan)


async def _after_ending(core: Core, plan: Plan) -> None:
    said = plan.summary[:1].upper() + plan.summary[1:] + "."
    topic = core.snapshot.vault.by_id.get(plan.report["topic_id"])
    session = core.snapshot.study.history.by_id.get(plan.report["session_id"])
    hint = f"On the Desk, {core.key_for('desk.distil')} distils the notes into memory."
    hint *= bool(session and session.gist)
    is_new = plan.report["status"] == "recorded"
    if not (topic and is_new and await grade(core, topic, said, hint)):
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


async def take_up(core: Core) -> None:
    """A session is running that this window is not timing. Nothing is written until a choice."""
    study, now = core.snapshot.study, core.workspace.clock()
    running, draft = study.running, study.open_draft
    if running is None:
        raise NothingToDo("no session is running")
    checkpoint = last_checkpoint(study.own_drafts)
    since = checkpoint.at if checkpoint else running.start
    gap = 0 if since is None else max(0, now - since) // MINUTE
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
