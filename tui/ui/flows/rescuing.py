"""Offering back the text that an earlier app could not save."""

from tui.api import lists, unsaved as rescue
from tui.api.pages import store_path
from tui.ui.blocks import verbatim
from tui.ui.dialogs.choose import Choose, Option, confirm
from tui.ui.dialogs.pick import Candidate
from tui.ui.flows import writing_notes, writing_pages
from tui.ui.flows.topics import topic_id_of
from tui.ui.shell import act, ask, read, shell


async def offer_rescued() -> None:
    copies = rescue.rescued()
    here = [copy for copy in copies if copy.workspace == str(shell().api.root)]
    if others := [copy.file for copy in copies if copy not in here]:
        place = others[0] if len(others) == 1 else others[0].parent
        shell().tell(f"text that was not saved is in {place}. Delete it when done.", "warning")
    for copy in here:
        await _offer(copy)


async def _offer(copy: rescue.Rescued) -> None:
    unsaved = copy.unsaved
    go_on = "Add it to the notes" if unsaved.kind == rescue.NOTES else "Go on writing"
    options = [
        Option("r", go_on, "resume"),
        Option("d", "Delete it", "delete"),
        Option("i", "Ignore", "", "it is offered again next time"),
    ]
    text = verbatim(shell().api.redact(unsaved.text))
    answer = await ask(Choose(f"Text that was not saved: {unsaved.title}", text, options))
    if answer == "resume":
        await _resume(unsaved)
        rescue.discard(copy.file)
    elif answer:
        sure = await ask(confirm("Delete it for good?", text, "Delete it", "Keep it"))
        if sure:
            rescue.discard(copy.file)


async def _resume(unsaved: rescue.Unsaved) -> None:
    if unsaved.kind == rescue.NOTES:
        topic_id = await topic_id_of(Candidate(unsaved.target, unsaved.title))
        await act(rescue.add_to_notes(topic_id, unsaved.text))
    elif unsaved.kind == rescue.VAULT_NOTE:
        await writing_notes.edit(unsaved.target, resumed=unsaved)
    elif unsaved.kind == rescue.PAGE and read(lists.file_id(store_path(unsaved.target))):
        await writing_pages.edit(unsaved.target, unsaved)
    else:
        await writing_pages.new_page("", unsaved)
