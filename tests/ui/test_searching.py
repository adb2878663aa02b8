"""A slow search, as the first one on a large store is, holds up nothing else."""

import asyncio
import threading

from tests.ui.driver import opened
from tui.ui.searching import matches_for


async def test_searches_abandoned_behind_a_slow_one_never_run(desk, monkeypatch):
    asked, release = [], threading.Event()

    def slow_search(text, *args, **options):
        asked.append(text)
        release.wait()
        return []

    monkeypatch.setattr(desk.workspace.search_index, "search", slow_search)
    async with opened(desk.workspace) as app:
        try:
            first = asyncio.create_task(matches_for(app.app, "first", 5))
            await app.until(lambda: asked)
            stale = [asyncio.create_task(matches_for(app.app, "stale", 5)) for _ in range(40)]
            await app.pilot.pause()
            for task in stale:
                task.cancel()
            await asyncio.gather(*stale, return_exceptions=True)
            await app.pilot.pause()
        finally:
            release.set()
        await asyncio.gather(first, matches_for(app.app, "last", 5))
    assert asked == ["first", "last"]


async def test_quitting_cuts_an_index_build_short_without_an_error(desk, monkeypatch):
    began, give_up = threading.Event(), threading.Event()

    def endless_search(*args, **options):
        began.set()
        while not give_up.wait(0.01):
            desk.workspace.progress("search index", 0, 1000)

    monkeypatch.setattr(desk.workspace.search_index, "search", endless_search)
    try:
        async with opened(desk.workspace) as app:
            search = asyncio.create_task(matches_for(app.app, "first", 5))
            await app.until(began.is_set)
        assert await search == []
        assert await matches_for(app.app, "too late", 5) == []
    finally:
        give_up.set()
