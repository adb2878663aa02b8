"""Finding something, and going to it."""

from tui.ui.blocks import words
from tui.ui.dialogs.choose import confirm
from tui.ui.dialogs.search import FileBack, Search
from tui.ui.shell import BACKGROUND, ask, shell


async def search(file_back: FileBack | None = None) -> None:
    from tui.ui.flows import answering

    dialog = Search(answering.answer, file_back)
    if path := await ask(dialog):
        await shell().go_to(path, dialog.line)


async def download_model() -> None:
    app = shell()
    said = (
        f"{app.api.settings.search_model} will be downloaded from Hugging Face, once. "
        "It then runs on this machine, and nothing that you wrote leaves it."
    )
    if await ask(confirm("Download the search model?", [words(said)], "Download", "Not now")):
        app.launch(app.api.monitor.download_model, BACKGROUND)
