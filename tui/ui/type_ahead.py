"""Typing is never a command. Every key passes here, and is delivered only when it is safe.

Textual hands a burst of keys to whatever has the focus when they arrive. Here each key waits
until the one before has had all its effect: its dialog is up, or its write is done.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.widgets import Input, TextArea

RESULTS = "results"  # The group of the workers that search for what is being typed.
STRAY_PAUSE_SECONDS = 0.3  # Longer than the gap between a typist's keys.
_UNRESPONSIVE_SECONDS = 1.0  # A widget that is being removed never answers.
_POLL_SECONDS = 0.002

Typed = events.Key | events.Paste


async def _caught_up(node: DOMNode) -> None:
    done = asyncio.Event()
    if node.call_later(done.set):
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_UNRESPONSIVE_SECONDS):
                await done.wait()


def _text_of(event: Typed) -> str:
    if isinstance(event, events.Paste):
        return event.text
    if event.key == "enter":
        return "\n"
    return event.character if event.is_printable and event.character else ""


class TypeAhead:
    def __init__(
        self,
        app: App[None],
        deliver: Callable[[events.Event], Awaitable[None]],
        is_working: Callable[[], bool],
        report_stray: Callable[[str], None],
    ) -> None:
        """`is_working` says that a flow is on its way to a dialog, or to its end."""
        self._app, self._deliver = app, deliver
        self._is_working, self._report_stray = is_working, report_stray
        self._waiting: list[Typed] = []
        self._pump: asyncio.Task[None] | None = None
        self._last_key_at = 0.0
        self._stray: str | None = None

    @property
    def is_idle(self) -> bool:
        return self._pump is None or self._pump.done()

    @property
    def is_untouched(self) -> bool:
        """Whether no key has been delivered yet."""
        return not self._last_key_at

    def add(self, event: Typed) -> None:
        self._waiting.append(event)
        if self.is_idle:
            self._pump = asyncio.create_task(self._run())

    def distrust(self) -> None:
        """The text box that the next keys may be meant for did not open."""
        self._stray = self._stray or ""

    async def drained(self) -> None:
        if self._pump:
            await self._pump

    async def _run(self) -> None:
        while self._waiting and self._app.screen_stack:
            await self._flows_settled()
            if not self._app.screen_stack:
                return
            event = self._waiting.pop(0)
            target = self._app.focused or self._app.screen
            if not self._is_stray(event, target):
                await self._hand_over(event, target)

    async def _flows_settled(self) -> None:
        while self._is_working():
            while self._is_working():
                await asyncio.sleep(_POLL_SECONDS)
            await self._screen_settled()

    async def _screen_settled(self) -> None:
        await _caught_up(self._app)
        if self._app.screen_stack:
            await _caught_up(self._app.screen)

    def _is_stray(self, event: Typed, target: DOMNode) -> bool:
        """Once a letter turns out to be no key, the words that follow it are no keys either."""
        pause, self._last_key_at = event.time - self._last_key_at, event.time
        text, screen = _text_of(event), self._app.screen
        if text in ("", "?") or isinstance(target, Input | TextArea) or screen.is_modal:
            self._stray = None
            return False
        if pause > STRAY_PAUSE_SECONDS:
            self._stray = None
        is_key = isinstance(event, events.Key) and event.key in screen.active_bindings
        if self._stray is None and (is_key or not (text.isalpha() or text == " ")):
            return False
        self._stray = (self._stray or "") + text
        if len(self._stray) > 1:
            self._report_stray(self._stray)
        return True

    async def _hand_over(self, event: Typed, target: DOMNode) -> None:
        key = event.key if isinstance(event, events.Key) else ""
        if key == "enter" and isinstance(target, Input):
            await self._results_shown(target)
        await self._deliver(event)
        if not isinstance(event, events.Key) or target.check_consume_key(key, event.character):
            await _caught_up(target)
            return
        for node in target.ancestors_with_self:  # The way that a key bubbles to its binding.
            await _caught_up(node)
        await self._flows_settled()
        await self._screen_settled()

    async def _results_shown(self, box: Input) -> None:
        """Enter must choose among the results for all that was typed."""
        for node in box.ancestors_with_self:
            await _caught_up(node)
        while box.is_attached and any(worker.group == RESULTS for worker in self._app.workers):
            await asyncio.sleep(_POLL_SECONDS)
