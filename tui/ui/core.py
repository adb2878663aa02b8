"""What every part of the screens can rely on: the live workspace, and ways to act on it."""

import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from rich.console import Console
from textual import events
from textual.binding import Binding
from textual.dom import DOMNode
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.worker import Worker, get_current_worker

from tui.errors import cause
from tui.files.jobs import Job, Result
from tui.files.steps import Plan
from tui.text import one_line, printable
from tui.ui.keys import known_binding
from tui.ui.sitter import Sitter
from tui.ui.textual_internals import QuietCrash
from tui.ui.type_ahead import TypeAhead
from tui.workspace.memory_jobs import MemoryJobs
from tui.workspace.monitor import Monitor, Snapshot
from tui.workspace.study_jobs import StudyJobs
from tui.workspace.workspace import Workspace

Answer = TypeVar("Answer")


class Core(QuietCrash):
    ENABLE_COMMAND_PALETTE = False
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
        self.type_ahead = TypeAhead(self, super().on_event, self._is_working, self._report_stray)
        self._alarm_shows_until = 0.0
        self._flows: dict[Worker[None], tuple[str, object]] = {}
        self._keys_go_to: dict[Worker[None], Screen[Any]] = {}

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

    def _report_stray(self, text: str) -> None:
        self.tell(f'no text box is open, so this was not taken for keys: "{one_line(text)}"')

    def launch(
        self, flow: Coroutine[Any, Any, object], owner: object = None, background: bool = False
    ) -> None:
        """Run a flow beside the screens. Keys wait for it, unless it is in the background.

        It runs once at a time for each owner, so a double click does not act twice.
        """
        name = cast(Any, flow).__qualname__, owner

        async def guarded() -> None:
            try:
                await flow
            except Exception as error:
                self.tell(cause(error), "error")
                if not background:
                    self.type_ahead.distrust()

        self._flows = {worker: n for worker, n in self._flows.items() if not worker.is_finished}
        if name in self._flows.values():
            flow.close()
        else:
            group = "background" if background else "flow"
            self._flows[self.run_worker(guarded(), group=group)] = name

    def _is_working(self) -> bool:
        return any(
            worker.group == "flow"
            and not worker.is_finished
            and self._keys_go_to.get(worker) not in self.screen_stack
            for worker in self._flows
        )

    @contextmanager
    def giving_keys_to(self, screen: Screen[Any]) -> Iterator[None]:
        """Let keys through while this flow goes on, for as long as the screen is open."""
        worker = get_current_worker()
        self._keys_go_to[worker] = screen
        try:
            yield
        finally:
            del self._keys_go_to[worker]

    @property
    def is_busy(self) -> bool:
        return not all(worker.is_finished for worker in self._flows)

    async def ask(self, dialog: Screen[Answer]) -> Answer | None:
        self.open_dialogs.append(dialog)
        with self.giving_keys_to(dialog):
            answer = await self.push_screen_wait(dialog)
        self.open_dialogs.remove(dialog)
        return answer

    async def write(self, job: Job) -> Result:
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
