"""Putting things right: waiting drafts, recorded sessions and stale views."""

import asyncio

from tui.files.steps import Plan
from tui.study import layout
from tui.study.drafts import Draft
from tui.study.notes import Ending
from tui.study.sessions import Session
from tui.ui import previews
from tui.ui.core import Core
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form, whole_number
from tui.ui.dialogs.pick import Candidate
from tui.ui.flows import studying
from tui.ui.flows.topics import pick_topic, topic_id_of
from tui.ui.flows.trash import from_trash
from tui.workspace.recovery import endings


async def recover(core: Core, draft: Draft) -> None:
    study = core.snapshot.study
    if draft in study.own_drafts:
        await (core.go_to("desk") if core.sitter.sitting else studying.take_up(core))
        return
    choices = await asyncio.to_thread(endings, study, draft, core.workspace.clock())
    resume = Option[Ending | str]("r", "Resume", "resume", "back to the Desk")
    options: list[Option[Ending | str]] = [
        *studying.ending_options(choices, "Save: "),
        *[resume] * (not draft.problem),
        Option("d", "Discard", "discard", "can be undone"),
        Option("i", "Ignore", "", "it stays as it is"),
    ]
    answer = await core.ask(Choose("Recover a draft", previews.of_draft(core, draft), options))
    if answer == "minutes":
        answer = await studying.ask_minutes(core, choices[0])
    if isinstance(answer, Ending):
        await _save(core, draft, answer)
    elif answer == "discard":
        await discard(core, draft)
    elif answer == "resume" and await studying.make_way(core):
        await studying.resume(core, draft.topic_id, draft.name)


async def _save(core: Core, draft: Draft, ending: Ending) -> None:
    topic_id = ""
    if not draft.topic_id:
        picked = await pick_topic(core, "Which topic is this draft about?")
        if picked is None:
            return
        topic_id = await topic_id_of(core, picked)
    await core.act(core.study_jobs.save(draft.name, topic_id, ending))


async def discard(core: Core, draft: Draft) -> None:
    await core.act(
        core.study_jobs.discard(draft.name), f"Press {core.key_for('sessions.restore')} to undo"
    )
    core.discarded.append(draft.name)


async def restore(core: Core) -> None:
    study = core.snapshot.study
    names = sorted({item.original for item in study.trash if layout.is_draft_name(item.original)})
    recorded = {name for session in study.history.sessions for name, _ in session.taken}
    rows = [Candidate(n, n, "recorded" if n in recorded else "discarded") for n in names]
    if name := await from_trash(core, "draft", sorted(rows, key=lambda row: row.detail)):
        plan = await core.act(core.study_jobs.restore(name))
        await core.go_to(plan.report["draft_path"])


async def correct(core: Core, session: Session) -> None:
    title = core.workspace.scanner.redact(core.snapshot.vault.title(session.topic_id))

    async def submit(minutes: str, topic: str) -> Plan:
        stated = whole_number(minutes, "the minutes")
        changed = stated if stated != session.minutes or session.clamped else None
        return await core.act(
            core.study_jobs.correct(session.id, topic * (topic != title), changed)
        )

    fields = [Field("Minutes", str(session.minutes)), Field("Topic", title)]
    await core.ask(Form(f"Correct {session.id}", fields, submit))


async def rebuild(core: Core) -> None:
    """One store's failure does not keep the other's views stale."""
    jobs = (core.study_jobs.rebuild(), core.memory_jobs.rebuild())
    results = await asyncio.gather(*map(core.write, jobs))
    core.tell("; ".join(result.done().summary for result in results))
