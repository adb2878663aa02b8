"""Slow work off the event loop, which the learner can give up on."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

from textual.app import ComposeResult
from textual.widgets import ProgressBar

from tui.errors import NothingToDo
from tui.ui.dialogs.dialog import Dialog
from tui.ui.shell import ask

Outcome = TypeVar("Outcome")
_UNNOTICED_SECONDS = 0.2


class Waiting(Dialog[None]):
    def contents(self) -> ComposeResult:
        yield ProgressBar(show_percentage=False, show_eta=False)


async def slowly(title: str, work: Callable[[Callable[[], bool]], Awaitable[Outcome]]) -> Outcome:
    """`work` gets a function that says whether it was given up on."""
    given_up = threading.Event()
    task = asyncio.ensure_future(work(given_up.is_set))
    try:
        await asyncio.wait([task], timeout=_UNNOTICED_SECONDS)
        if not task.done():
            dialog = Waiting(title)
            task.add_done_callback(lambda _: dialog.call_later(dialog.close))
            await ask(dialog)
        if not task.done():
            raise NothingToDo("given up; nothing was written")
        return task.result()
    finally:
        given_up.set()
        task.cancel()
