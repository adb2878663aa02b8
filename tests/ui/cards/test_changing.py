"""The changes in the Cards screen's menu, each typed as a person would."""

import json

import pytest

from tests.cards.schedule.test_limits import write_deck
from tests.support import Desk
from tests.ui.driver import opened
from tui.cards.schedule.limits import LIMITS_PATH
from tui.cards.use_cases import reviewing

NOTE = "Q: One?\nA: 1\n\nQ: Two?\nA: 2\n"


def first(desk):
    return next(card for card in Desk(desk.root).ask(reviewing.listing()) if card.front == "One?")


@pytest.fixture
def learnt(desk):
    desk.write("a.md", NOTE)
    desk.run(reviewing.grade(first(desk).id, "easy"))
    return desk


async def on_the_first(app):
    await app.press("8")
    await app.sees("2 cards", "One?")
    await app.type("/One\n")
    await app.until(lambda: app.pane.listing.current.front == "One?")


async def test_one_key_suspends_and_unsuspends(learnt):
    async with opened(learnt.workspace) as app:
        await on_the_first(app)
        await app.press("s")
        await app.until(lambda: app.pane.listing.current.suspended)
        await app.press("s")
        await app.until(lambda: not app.pane.listing.current.suspended)
    assert (first(learnt).state, first(learnt).reviews) == ("review", 1)


async def test_a_mistyped_due_date_keeps_the_form_open(learnt):
    async with opened(learnt.workspace) as app:
        await on_the_first(app)
        await app.press("w")
        await app.sees("Due date for 1 card")
        await app.type("3 Jan\n")
        await app.sees("that is not a day", "Due date for 1 card")
        await app.press("ctrl+u")
        await app.type("2027-01-03\n")
        await app.closed()
    assert first(learnt).due_day == "2027-01-03"


async def test_a_reset_keeps_the_reviews_and_can_be_undone(learnt):
    before = first(learnt)
    async with opened(learnt.workspace) as app:
        await on_the_first(app)
        await app.press("z")
        await app.until(lambda: app.pane.listing.current.state == "new")
        assert first(learnt).reviews == 1
        await app.press("u")
        await app.hears("Undid")
    assert first(learnt) == before


async def test_a_tag_is_added_and_taken_away(learnt):
    async with opened(learnt.workspace) as app:
        await on_the_first(app)
        await app.press("t")
        await app.type("#verbs\n")
        await app.closed()
        assert learnt.read("a.md") == NOTE.replace("A: 1\n", "A: 1\n#verbs\n")
        await app.press("T")
        await app.type("verbs\n")
        await app.closed()
    assert learnt.read("a.md") == NOTE and first(learnt).reviews == 1


async def test_a_card_is_moved_to_another_note_with_its_history(learnt):
    learnt.write("Numbers.md", "# Numbers\n")
    async with opened(learnt.workspace) as app:
        await on_the_first(app)
        await app.press("N")
        await app.type("numb")
        await app.sees("Move 1 card to a note", "Numbers")
        await app.press("enter")
        await app.closed()
    assert (first(learnt).file, first(learnt).reviews) == ("Numbers.md", 1)
    assert learnt.read("a.md") == "Q: Two?\nA: 2\n"


async def test_a_deck_gets_its_own_limit_and_more_can_be_added_for_today(desk):
    write_deck(desk, "a", new=30)
    async with opened(desk.workspace) as app:
        await app.press("8")
        await app.sees("today's 20 cards")
        await app.press("L", "down", "enter")
        await app.sees("A deck's daily limits")
        await app.type("3\n")
        await app.sees("today's 3 cards")
        assert list(json.loads(desk.read(LIMITS_PATH))["decks"].values()) == [{"new_cards": 3}]
        await app.press("plus", "enter")
        await app.sees("today's 13 cards")


async def test_fitting_to_too_few_reviews_says_so_and_writes_nothing(learnt):
    before = learnt.tree()
    async with opened(learnt.workspace) as app:
        await on_the_first(app)
        await app.press("O")
        await app.hears("there are 0")
    assert learnt.tree() == before
