"""What must stay whole and readable at 80x24."""

from tests.study import helpers as given
from tests.ui.driver import opened
from tui.api.progress import outlook
from tui.api.topics import READY

SMALL = (80, 24)


async def test_progress_keeps_each_figure_with_its_words(demo):
    async with opened(demo.workspace, SMALL) as app:
        await app.press("6")
        await app.sees("streak")
        ready = demo.ask(outlook()).progress.queue[READY]
        assert f"{ready} ready" in app.text


async def test_search_shows_the_day_of_a_session_on_a_topic_with_a_long_title(desk):
    given.topic(desk, title="Knots for climbing, sailing and the garden")
    given.session(desk, body="The bowline.\n")
    (session,) = given.sessions(desk)
    async with opened(desk.workspace, SMALL) as app:
        await app.type("fbowline")
        await app.sees(f"session  {session.day} · Knots for")
