"""Each way to search on screen ends at the passage."""

import pytest

from tests.memory.helpers import ingest, page
from tests.search.helpers import add
from tests.ui.driver import opened

pytestmark = pytest.mark.usefixtures("without_processes")

FILLER = "".join(f"## Day {n}\n\nRain again.\n\n" for n in range(40))


def buried(sentence):
    return f"# Diary\n\n{FILLER}## Found\n\n{sentence}\n\n{FILLER}"


async def test_find_and_the_palette_open_a_page_a_note_and_a_source_on_the_passage(desk):
    add(desk, "a", buried("An otter swam by."))
    desk.write("Walks.md", buried("A heron stood still."))
    ingest(desk, page(), content=buried("A badger dug here."), keep_original=True)
    (desk.root / "tea.md").unlink()
    async with opened(desk.workspace, (80, 24)) as driver:
        for key, word, sentence in [
            ("f", "otter", "An otter swam by."),
            ("ctrl+p", "heron", "A heron stood still."),
            ("f", "badger", "A badger dug here."),
        ]:
            await driver.press(key)
            await driver.type(f"{word}\n")
            await driver.closed()
            await driver.sees(sentence, "Found")


async def test_related_notes_show_beside_a_note(desk):
    desk.write("Baguette.md", "Its dough takes little yeast.")
    desk.write("Sourdough.md", "A starter of wild yeast raises the dough.")
    async with opened(desk.workspace) as driver:
        await driver.press("7")
        await driver.sees("Related")
        assert driver.text.count("Sourdough") == 2  # In the tree, and beside the note.
