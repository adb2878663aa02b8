"""Delivers keys one at a time, each after the one before has had its effect.

Textual hands a burst of keys to whatever has the focus when they arrive. Words typed right
after a key that opens a text box would then be lost, or taken for commands.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.widgets import Input

_LONGEST_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.005


async def _caught_up(node: DOMNode) -> None:
    done = asyncio.Event()
    if node.call_later(done.set):
        await done.wait()


async def _briefly(waiting: Awaitable[None]) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(waiting, _LONGEST_WAIT_SECONDS)


class TypeAhead:
    def __init__(self, app: App[None], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: list[events.Key | events.Paste] = []
        self._pump: asyncio.Task[None] | None = None
        self.ready = asyncio.Event()  # Clear while a flow is on its way to a dialog or the writer.
        self.ready.set()

    @property
    def is_idle(self) -> bool:
        return self._pump is None or self._pump.done()

    def add(self, event: events.Key | events.Paste) -> None:
        self._waiting.append(event)
        if self.is_idle:
            self._pump = asyncio.create_task(self._run())

    async def drained(self) -> None:
        if self._pump:
            await self._pump

    async def _run(self) -> None:
        while self._waiting and self._app.screen_stack:
            event = self._waiting.pop(0)
            target = self._app.focused or self._app.screen
            key = event.key if isinstance(event, events.Key) else ""
            if key == "enter" and isinstance(target, Input):
                await _briefly(self._results_shown(target))
            await self._deliver(event)
            is_text = not isinstance(event, events.Key) or target.check_consume_key(
                key, event.character
            )
            await _briefly(_caught_up(target) if is_text else self._take_effect(target))
            self.ready.set()

    async def _take_effect(self, target: DOMNode) -> None:
        for node in target.ancestors_with_self:  # The way that a key bubbles to its binding.
            await _caught_up(node)
        await self.ready.wait()
        if self._app.screen_stack:
            await _caught_up(self._app.screen)

    async def _results_shown(self, box: Input) -> None:
        """Enter must choose among the results for all that was typed."""
        await self._take_effect(box)
        while any(worker.node is box.screen for worker in self._app.workers):
            await asyncio.sleep(_POLL_SECONDS)
