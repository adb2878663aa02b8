"""Choosing from the trash, and emptying it."""

from collections.abc import Sequence

from rich.text import Text

from tui.errors import NothingToDo
from tui.text import count
from tui.ui.core import Core
from tui.ui.dialogs.choose import confirm
from tui.ui.dialogs.pick import Candidate, Pick
from tui.workspace.trash import empty_trash_jobs


async def from_trash(core: Core, kind: str, trashed: Sequence[Candidate]) -> str:
    """The name last put there from this window or, with none to undo, the one that is picked."""
    if not trashed:
        raise NothingToDo(f"there is no {kind} in the trash")
    names = {candidate.value for candidate in trashed}
    for name in reversed(core.discarded):
        if name in names:
            core.discarded.remove(name)
            return name
    picked = await core.ask(Pick(f"Restore a {kind}", trashed))
    return picked.value if picked else ""


async def empty_trash(core: Core) -> None:
    total = len(core.snapshot.study.trash) + len(core.snapshot.memory.trash)
    if not total:
        raise NothingToDo("the trash is empty")
    warning = Text(f"{count(total, 'file')} would be deleted. This cannot be undone.")
    if await core.ask(confirm("Empty the trash", [warning], "Delete them", "Keep them")):
        for job in empty_trash_jobs(core.workspace.disk):
            await core.act(job)
