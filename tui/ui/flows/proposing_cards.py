"""Cards proposed by the host command, which are edited before any is written."""

from tui.api import card_writing
from tui.api.card_writing import Added
from tui.ui.dialogs.form import Field
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.dialogs.waiting import slowly
from tui.ui.dialogs.writing import Writing
from tui.ui.shell import act, ask, shell


async def propose() -> None:
    """From a note, a page or a recorded session. The one under the cursor is offered first."""
    api, here = shell().api, shell().under_cursor
    paths = sorted(await api.fetch(card_writing.sources()), key=lambda path: path != here)
    rows = [Candidate(path, path.rpartition("/")[2], path.rpartition("/")[0]) for path in paths]
    if not (picked := await ask(Pick("Propose cards from", rows))):
        return
    path = picked.value
    proposed = await slowly(
        "Asking the host for cards",
        lambda given_up: api.fetch(card_writing.propose(path, None, given_up)),
    )

    async def save(text: str, note: str) -> Added:
        return await act(card_writing.add(note or proposed.path, text))

    title = "Proposed cards: change or delete any, then save"
    await ask(Writing(title, proposed.text, save, [Field("Add to note", proposed.path)]))
