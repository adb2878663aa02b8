"""Offering back the text that an earlier app could not save."""

from tui.memory.layout import page_name
from tui.ui.blocks import verbatim
from tui.ui.core import Core
from tui.ui.dialogs.choose import Choose, Option, confirm
from tui.ui.dialogs.pick import Candidate
from tui.ui.flows import curating
from tui.ui.flows.topics import topic_id_of
from tui.workspace import rescue
from tui.workspace.sitting import words_beyond


async def offer_rescued(core: Core) -> None:
    copies = rescue.rescued()
    here = [copy for copy in copies if copy.workspace == str(core.workspace.disk.root)]
    if others := [copy.file for copy in copies if copy not in here]:
        place = others[0] if len(others) == 1 else others[0].parent
        core.tell(f"text that was not saved is in {place}. Delete it when done.", "warning")
    for copy in here:
        await _offer(core, copy)


async def _offer(core: Core, copy: rescue.Rescued) -> None:
    unsaved = copy.unsaved
    go_on = "Add it to the notes" if unsaved.kind == rescue.NOTES else "Go on writing"
    options = [
        Option("r", go_on, "resume"),
        Option("d", "Delete it", "delete"),
        Option("i", "Ignore", "", "it is offered again next time"),
    ]
    text = verbatim(core, unsaved.text)
    answer = await core.ask(Choose(f"Text that was not saved: {unsaved.title}", text, options))
    if answer == "resume":
        await _resume(core, unsaved)
        rescue.discard(copy.file)
    elif answer:
        sure = await core.ask(confirm("Delete it for good?", text, "Delete it", "Keep it"))
        if sure:
            rescue.discard(copy.file)


async def _resume(core: Core, unsaved: rescue.Unsaved) -> None:
    if unsaved.kind == rescue.NOTES:
        topic_id = await topic_id_of(core, Candidate(unsaved.target, unsaved.title))
        draft = core.snapshot.study.open_draft
        saved = draft.notes if draft and draft.topic_id == topic_id else ""
        await core.act(core.study_jobs.draft(topic_id, words_beyond(saved, unsaved.text)))
    elif page := core.snapshot.memory.pages.get(page_name(unsaved.target)):
        await curating.edit(core, page, unsaved)
    else:
        await curating.new_page(core, "", unsaved)
