"""Cards proposed by the host command, which are edited before any is written."""

from tui.api import card_writing
from tui.api.card_writing import Added
from tui.ui.dialogs.form import Field
from tui.ui.dialogs.waiting import slowly
from tui.ui.dialogs.writing import Writing
from tui.ui.shell import act, ask, shell


async def propose(path: str) -> None:
    """From a note, a page or a recorded session."""
    api = shell().api
    proposed = await slowly(
        "Asking the host for cards",
        lambda given_up: api.fetch(card_writing.propose(path, None, given_up)),
    )

    async def save(text: str, note: str) -> Added:
        return await act(card_writing.add(note or proposed.path, text))

    title = "Proposed cards: change or delete any, then save"
    await ask(Writing(title, proposed.text, save, [Field("Add to note", proposed.path)]))
