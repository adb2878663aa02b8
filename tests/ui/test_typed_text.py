"""No word that was shown in an editor is lost."""

import asyncio
import fcntl
import shutil

import pytest
from textual.events import Key, Paste

from tests.memory import helpers as memory
from tests.study import helpers as given
from tests.ui.driver import opened
from tui.memory.layout import STORE as MEMORY
from tui.study.layout import STORE as STUDY


def locked(desk, store):
    file = desk.write(store.lock, "").open()
    fcntl.flock(file, fcntl.LOCK_EX)
    return file


def strike(app, letters):
    """Type without waiting for the writer."""
    for letter in letters:
        app.app.post_message(Key(letter, letter))


def drafts(desk):
    return [draft.notes for draft in desk.workspace.study().drafts]


async def test_undoing_a_long_paste_keeps_the_rest(desk):
    given.topic(desk)
    async with opened(desk.workspace, (80, 24)) as app:
        await app.type("\nkept")
        app.app.post_message(Paste("pasted\n" * 60))
        await app.until(lambda: app.pane.sitting.notes.show_vertical_scrollbar)
        await app.press("ctrl+z")
    assert drafts(desk) == ["kept"]


@pytest.mark.parametrize("columns", [3, 6])
async def test_the_notes_outlast_a_sliver_of_a_terminal(desk, columns):
    given.topic(desk)
    async with opened(desk.workspace) as app:
        await app.press("enter")
        await app.pilot.resize_terminal(columns, 20)
        await app.type("kept")
    assert drafts(desk) == ["kept"]


async def test_a_deleted_draft_is_saved_again(desk):
    given.topic(desk)
    async with opened(desk.workspace) as app:
        await app.type("\nkept")
        await app.press("ctrl+s")
        (desk.root / app.sitting.path).unlink()
        await app.until(lambda: drafts(desk) == ["kept"])


async def test_the_notes_are_saved_again_when_the_whole_store_is_deleted(desk):
    given.topic(desk)
    async with opened(desk.workspace) as app:
        await app.type("\nkept")
        await app.press("ctrl+s")
        shutil.move(desk.root / ".palee", desk.root.parent / "elsewhere")
        await app.hears("its notes are kept")
        assert drafts(desk) == ["kept"]


async def test_an_end_elsewhere_does_not_bring_the_draft_back(desk):
    given.topic(desk)
    async with opened(desk.workspace) as app:
        await app.type("\nonce")
        await app.press("ctrl+s")
        await asyncio.to_thread(desk.run, desk.study.end())
        await app.hears("its notes are kept")
    assert (drafts(desk), given.recorded_text(desk).count("once")) == ([], 1)


async def test_words_typed_into_a_session_that_fails_to_start_are_held(desk):
    given.topic(desk)
    async with opened(desk.workspace) as app:
        with locked(desk, STUDY):
            await app.pilot.press("enter")
            await app.sees("Starting…")
            strike(app, "early")
            await app.hears("held for the next session")
        assert app.app.unsaved == "early"
        await app.press("q")
        await app.sees("its session did not start")
        await app.press("n", "enter")
    assert (drafts(desk), app.app.unsaved) == (["early"], "")


async def test_the_page_editor_shows_no_word_that_its_save_will_lack(desk):
    async with opened(desk.workspace) as app:
        await app.type("3nTitle")
        box = app.app.screen.box
        with locked(desk, MEMORY):
            await app.pilot.press("ctrl+s")
            await app.until(lambda: app.app.monitor.writer.pending)
            await app.pilot.press("z")
            await app.until(lambda: app.app.type_ahead.is_idle)
        await app.closed()
    assert box.text == "# Title"
    assert box.text in memory.text(desk, "note_inbox_title.md")


async def test_a_crash_hands_back_the_page_being_written(desk):
    with pytest.raises(ZeroDivisionError):
        async with opened(desk.workspace) as app:
            await app.type("3nTitle")
            app.app.call_later(lambda: 1 / 0)
            await app.app._exception_event.wait()
    assert app.app.unsaved == "# Title"
