"""What every part of the screens can rely on: the live workspace, and ways to act on it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, cast

from rich.console import Console
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.notifications import SeverityLevel
from textual.screen import Screen

from tui.errors import cause
from tui.files.jobs import Job, Result
from tui.files.steps import Plan
from tui.text import printable
from tui.ui.keys import known_binding
from tui.ui.sitter import Sitter
from tui.ui.type_ahead import TypeAhead
from tui.workspace.memory_jobs import MemoryJobs
from tui.workspace.monitor import Monitor, Snapshot
from tui.workspace.study_jobs import StudyJobs
from tui.workspace.workspace import Workspace

Answer = TypeVar("Answer")


class Core(App[None]):
    inks: Console
    listener: Callable[[str], None]
    go_to: Callable[[str], Coroutine[Any, Any, None]]  # Shows a screen, or a path on its screen.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.monitor = Monitor(workspace, lambda event: self.listener(event))
        self.sitter = Sitter(self.monitor, lambda event: self.listener(event), self.tell)
        self.study_jobs = StudyJobs(workspace)
        self.memory_jobs = MemoryJobs(workspace)
        self.discarded: list[str] = []  # Names put in the trash from here, for undo.
        self.open_dialogs: list[Screen[Any]] = []  # Unlike the screen stack, it outlasts a crash.
        self.in_editor = False  # The user's own editor has the terminal.
        self.type_ahead = TypeAhead(self, super().on_event)
        self._alarm_shows_until = 0.0
        self._flows: dict[tuple[str, object], asyncio.Task[None]] = {}

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.type_ahead.add(event)
        else:
            await super().on_event(event)

    @property
    def snapshot(self) -> Snapshot:
        assert self.monitor.snapshot is not None
        return self.monitor.snapshot

    def safe(self, text: str) -> str:
        """Anyone's text, fit to show: secrets masked, and control characters made visible."""
        return printable(self.workspace.scanner.mask(text))

    def safe_message(self, text: str) -> str:
        """As `safe`, but a path under the home folder stays usable: it begins with `~`."""
        return printable(self.workspace.scanner.redact(text))

    def tell(self, text: str, severity: SeverityLevel = "information") -> None:
        """News takes the place of older news, but never of a warning or an error."""
        seconds = 5 if severity == "information" else 10
        if time.monotonic() > self._alarm_shows_until:
            self.clear_notifications()
        if severity != "information":
            self._alarm_shows_until = time.monotonic() + seconds
        shown = text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
        self.notify(self.safe_message(shown), severity=severity, timeout=seconds, markup=False)

    def binding_for(self, binding_id: str) -> Binding:
        """The binding, with its keys as the user's keymap has them."""
        binding = known_binding(binding_id)
        return binding.with_key(self.workspace.settings.keys.get(binding_id, binding.key))

    def keys_for(self, binding_id: str) -> list[str]:
        binding = self.binding_for(binding_id)
        return [self.get_key_display(binding.with_key(k.strip())) for k in binding.key.split(",")]

    def key_for(self, binding_id: str) -> str:
        return self.keys_for(binding_id)[0]

    def get_key_display(self, binding: Binding) -> str:
        return super().get_key_display(binding).replace("^", "ctrl+").replace("⏎", "enter")

    def launch(self, flow: Coroutine[Any, Any, object], owner: object = None) -> None:
        """Run a flow beside the screens. Its failure is shown.

        It runs once at a time for each owner, so a key pressed twice does not act twice.
        """
        name = cast(Any, flow).__qualname__, owner

        async def guarded() -> None:
            try:
                await flow
            except Exception as error:
                self.tell(cause(error), "error")
            finally:
                del self._flows[name]
                self.type_ahead.ready.set()

        if name in self._flows:
            flow.close()
        else:
            self.type_ahead.ready.clear()
            self._flows[name] = asyncio.create_task(guarded())

    @property
    def is_busy(self) -> bool:
        return bool(self._flows)

    async def stop_flows(self) -> None:
        flows = list(self._flows.values())
        for flow in flows:
            flow.cancel()
        await asyncio.gather(*flows, return_exceptions=True)

    async def ask(self, dialog: Screen[Answer]) -> Answer | None:
        answer: asyncio.Future[Answer | None] = asyncio.get_running_loop().create_future()

        def answered(given: Answer | None) -> None:
            self.open_dialogs.remove(dialog)
            if not answer.done():
                answer.set_result(given)

        def push() -> None:
            self.open_dialogs.append(dialog)
            self.push_screen(dialog, answered)
            self.type_ahead.ready.set()

        self.call_next(push)  # From the app itself, since the asker may be gone by the answer.
        return await answer

    async def write(self, job: Job) -> Result:
        self.type_ahead.ready.set()
        return await self.monitor.run(job)

    async def act(self, job: Job, hint: str | None = "") -> Plan:
        """Hand a job to the writer and say what it did, unless `hint` is None. Raises its error."""
        plan = (await self.write(job)).done()
        if hint is not None:
            self.tell(f"{plan.summary}. {hint}" if hint else plan.summary)
        for warning in plan.report.get("warnings", ()):
            self.tell(warning, "warning")
        return plan


class InCore:
    """A mixin for widgets. It is no widget itself, since styles come from the first such base."""

    @property
    def core(self) -> Core:
        return cast(Core, cast(DOMNode, self).app)
