"""What must stay whole and readable at 80x24."""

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
