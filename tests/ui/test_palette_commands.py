"""Commands that have no key of their own, reached by typing a few words in the palette."""

import json
import sys

import pytest

from tests.study.test_courses import ROADMAP
from tests.support import Desk
from tests.ui.driver import opened
from tui.core.settings import Settings
from tui.memory.store import fresh_memory
from tui.study.store import fresh_vault


async def command(app, words):
    await app.press("ctrl+p")
    await app.type(f"{words}\n")


def topic(desk):
    (only,) = fresh_vault(Desk(desk.root).workspace).by_id.values()
    return only


@pytest.fixture
def knots(desk):
    desk.run(desk.study.add_topic("Knots"))
    return desk


async def test_a_topic_is_renamed_levelled_paused_and_put_back(knots):
    path = topic(knots).path
    async with opened(knots.workspace) as app:
        await command(app, "rename a topic")
        await app.sees("Rename the topic")
        await app.type("Hitches: [b]\n")
        await app.closed()
        await command(app, "set a topic's level")
        await app.press("a")
        await app.closed()
        await command(app, "pause a topic")
        await app.until(lambda: topic(knots).paused)
        await app.at_rest()
        await command(app, "put a topic back")
        await app.sees("Hitches: [b]")
        await app.press("enter")
        await app.until(lambda: not topic(knots).paused)
    now = topic(knots)
    assert (now.title, now.difficulty, now.path) == ("Hitches: [b]", "advanced", path)


async def test_a_grade_from_before_the_app_opened_is_undone(knots):
    before = topic(knots)
    knots.run(knots.study.review("Knots", 5))
    async with opened(knots.workspace) as app:
        await command(app, "undo a topic's grade")
        await app.sees("which?")
        await app.press("enter")
        await app.closed()
    assert (topic(knots).repetition, topic(knots).interval) == (before.repetition, before.interval)


async def test_a_roadmap_is_shown_before_it_is_imported(desk):
    desk.write("plan.yaml", ROADMAP)
    async with opened(desk.workspace) as app:
        await command(app, "import a roadmap")
        await app.type("plan.yaml\n")
        await app.sees("Import this roadmap?", "Ops/one.md")
        assert not (desk.root / "Ops").exists()
        await app.click_on("Import it")
        await app.closed()
    titles = [each.title for each in fresh_vault(desk.workspace).by_id.values()]
    assert sorted(titles) == ["One", "Two"]


async def test_a_page_is_restored_and_the_rest_of_the_trash_is_emptied(demo):
    kept, gone, *_ = (page.name for page in fresh_memory(demo.workspace).listed)
    for name in (kept, gone):
        demo.run(demo.memory.remove(name))
    async with opened(demo.workspace) as app:
        await command(app, "restore a page")
        await app.type(f"{kept}\n")
        await app.closed()
        assert app.pane.page.name == kept
        await command(app, "empty the trash")
        await app.sees("This cannot be undone")
        await app.press("enter")
        await app.closed()
        assert list(demo.root.rglob(f"*{gone[:-3]}*")), "enter alone must not delete"
        await command(app, "empty the trash")
        await app.click_on("Delete them")
        await app.hears("deleted")
    assert not list(demo.root.rglob(f"*{gone[:-3]}*")) and list(demo.root.rglob(kept))


async def test_proposed_cards_are_saved_only_after_they_are_seen(desk):
    text = "# Knots\n\nThe bowline makes a fixed loop at the end of a rope.\n"
    card = {"front": "Which knot makes a fixed loop?", "back": "The bowline"}
    desk.write("Knots.md", text)
    host = sys.executable, "-c", f"print({json.dumps([card])!r})"
    async with opened(Desk(desk.root, Settings(host_command=host)).workspace) as app:
        await command(app, "propose cards")
        await app.sees("Propose cards from", "Knots.md")
        await app.press("enter")
        await app.sees("Proposed cards", card["front"])
        assert desk.read("Knots.md") == text
        await app.press("ctrl+s")
        await app.closed()
    assert desk.read("Knots.md").startswith(f"{text}\nQ: {card['front']}\nA: The bowline\n")


async def test_a_theme_is_chosen(desk):
    async with opened(desk.workspace) as app:
        await command(app, "theme")
        await app.type("nord\n")
        await app.closed()
        assert app.app.theme == "nord"
