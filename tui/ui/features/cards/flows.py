"""Writing, importing and exporting cards, and tuning the scheduler."""

import os

from tui.cards.use_cases import optimising, writing
from tui.cards.use_cases.exporting import pack
from tui.cards.use_cases.writing import Added
from tui.core.errors import NothingToDo
from tui.core.system.commands import dropped
from tui.ui.dialogs.form import Field, Form
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.dialogs.waiting import fetch_slowly, slowly
from tui.ui.dialogs.writing import Writing
from tui.ui.shell import act, ask, shell
from tui.workspace.use_cases import exporting, proposing_cards


def _editor(title: str, cards: str, note: str, default_note: str) -> Writing[Added]:
    async def save(text: str, typed_note: str) -> Added:
        return await act(writing.add(typed_note or default_note, text))

    return Writing(title, cards, save, [Field("Add to note", note)])


async def write_new(note: str) -> None:
    dialog = _editor("New cards", "Q: \nA: ", note, writing.DEFAULT_NOTE)
    dialog.box.move_cursor((0, len("Q: ")))
    await ask(dialog)


async def propose() -> None:
    """Ask the host command for cards from a note, page or session, and edit them before saving."""
    api, here = shell().api, shell().under_cursor
    paths = sorted(await api.fetch(proposing_cards.sources()), key=lambda path: path != here)
    rows = [Candidate(path, path.rpartition("/")[2], path.rpartition("/")[0]) for path in paths]
    if not (picked := await ask(Pick("Propose cards from", rows))):
        return
    proposed = await slowly(
        "Asking the host for cards",
        lambda given_up: api.fetch(proposing_cards.propose(picked.value, None, given_up)),
    )
    shell().warn(proposed.warnings)
    title = "Proposed cards: change or delete any, then save"
    await ask(_editor(title, proposed.text, proposed.path, proposed.path))


def _location(typed: str) -> str:
    """A relative name starts at the workspace."""
    if not typed:
        raise NothingToDo("name a file")
    return os.path.join(shell().api.root, os.path.expanduser(dropped(typed)))


async def bring_in() -> None:
    # The importer is large, and the screen opens without it.
    from tui.cards.plans.importing import DEFAULT_FOLDER
    from tui.ui.features.cards.importing import import_file

    async def submit(file: str, folder: str) -> object:
        return await import_file(_location(file), folder)

    fields = [
        Field("File", hint="An .apkg, .colpkg, .csv, .tsv or .txt; you can drop it here"),
        Field("Into folder", DEFAULT_FOLDER),
    ]
    await ask(Form("Import cards", fields, submit))


async def export() -> None:
    app = shell()

    async def submit(file: str, deck: str) -> object:
        packing = pack(_location(file), deck)
        await app.api.grades.tried()
        packed = await fetch_slowly("Packing", packing)
        done = await exporting.save_package(app.api, _location(file), packed)
        app.tell("; ".join([done.summary, *done.warnings]))
        return done

    fields = [Field("File", "~/studydesk.apkg"), Field("Deck", hint="All decks")]
    remark = (
        "An .apkg is for Anki, with your reviews and pictures. For only the words, end the name "
        "with .csv or .tsv for a spreadsheet, or .txt for Anki."
    )
    await ask(Form("Export cards", fields, submit, remark))


async def optimise() -> None:
    found = await fetch_slowly("Fitting to your reviews", optimising.fit())
    await act(optimising.keep_if_better(found))
