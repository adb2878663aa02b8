"""Writing a note, and renaming a note or a page."""

from tui.api import notes, renaming
from tui.api.notes import Noted, Opened
from tui.api.renaming import Renamed
from tui.api.requests import Change
from tui.api.unsaved import VAULT_NOTE, Unsaved
from tui.errors import Refused
from tui.ui.dialogs.writing import Writing
from tui.ui.shell import act, ask, read, shell


async def begin(path: str) -> None:
    """Show a note that has just been made, and write in it."""
    if not shell().screen.is_modal:
        await shell().go_to(path, 1)
    await edit(path)


async def edit(path: str, line: int = 0, resumed: Unsaved | None = None) -> None:
    """The cursor begins on `line`, counted from 1, or else at the end."""
    try:
        opened = read(notes.open_note(path))
    except Refused:
        if resumed is None:
            raise
        opened = Opened("", resumed.base)  # The note has gone, but what was typed has not.
    subject = resumed or Unsaved("", path, VAULT_NOTE, path, opened.base)

    async def save(text: str) -> Noted:
        done = await shell().api.apply(notes.edit(path, subject.base, text))
        shell().tell(done.summary, "information" if done.result.path == path else "warning")
        return done.result

    saved = await ask(Writing(path, opened.text, save, subject=subject, line=line))
    if saved and (resumed or saved.path != path) and not shell().screen.is_modal:
        await shell().go_to(saved.path, 1)


async def rename(changes: list[Change[Renamed]]) -> Renamed:
    renamed = renaming.combined([await act(change, None) for change in changes])
    shell().tell(renamed.summary, "warning" if renamed.left else "information")
    return renamed
