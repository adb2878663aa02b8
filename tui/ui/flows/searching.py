"""Finding something, and going to it."""

from tui.ui.dialogs.search import FileBack, Search
from tui.ui.shell import ask, shell


async def search(file_back: FileBack | None = None) -> None:
    if path := await ask(Search(file_back)):
        await shell().go_to(path)
