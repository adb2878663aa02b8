"""Saving an open app's reviews. Nothing waits for it, and what fails is tried until it works."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from tui.cards.log import Event, as_line, read_log
from tui.files.disk import LEDGER_LIMIT, digest, nonce, read_regular
from tui.files.jobs import Job
from tui.files.steps import Plan
from tui.study.layout import STORE
from tui.text import count
from tui.workspace.cards import log_steps
from tui.workspace.health import NOTICE, Concern
from tui.workspace.monitor import AUDIT, RETRY_SECONDS, Monitor
from tui.workspace.rescue import rescue_folder
from tui.workspace.workspace import Workspace


def _plan(workspace: Workspace, events: list[Event]) -> Plan[None]:
    return Plan(log_steps(workspace, events, workspace.clock()), "reviews saved", None)


class GradeKeeper:
    def __init__(self, monitor: Monitor, listener: Callable[[str], None]) -> None:
        self.unsaved: list[Event] = []
        self.failure = ""
        self._monitor, self._listener = monitor, listener
        self._wake, self._tried = asyncio.Event(), asyncio.Event()
        self._tried.set()
        self._copies: list[Path] = []  # Outside the workspace, while saving fails.
        self._prefix = f"reviews-{digest(monitor.workspace.disk.root)[:24]}"

    @property
    def trouble(self) -> str:
        waiting = count(len(self.unsaved), "review")
        return self.failure and f"{waiting} not saved yet, trying again: {self.failure}"

    @property
    def notices(self) -> list[Concern]:
        return (
            [Concern(NOTICE, "the review log", "not-saved", self.trouble)] if self.failure else []
        )

    def add(self, event: Event) -> None:
        self.unsaved.append(event)
        self._tried.clear()
        self._wake.set()

    async def tried(self) -> None:
        """Returns once the index shows every event, or saving them has failed."""
        await self._tried.wait()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """What the last run could not save goes first. Events count once, so twice does no harm."""
        self._copies = sorted(rescue_folder().glob(f"{self._prefix}-*.jsonl"))
        for copy in self._copies:
            for event in read_log(read_regular(copy, LEDGER_LIMIT, copy.name)).events:
                self.add(event)
        task = asyncio.create_task(self._keep_saving())
        try:
            yield
        finally:
            task.cancel()
            if self.unsaved:
                await self._save()

    async def _keep_saving(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(RETRY_SECONDS if self.unsaved else None):
                    await self._wake.wait()
            self._wake.clear()
            paths = await self._save()
            with contextlib.suppress(Exception):  # The watcher looks too, and reports a failure.
                if paths:
                    await self._monitor.look_at(paths)
            if not self._wake.is_set():
                self._tried.set()

    async def _save(self) -> list[str]:
        """Planned in the writer's thread, since the planning process may be busy for seconds."""
        events, workspace, said = list(self.unsaved), self._monitor.workspace, self.trouble
        job = Job("review cards", STORE, lambda: workspace.run(_plan, events))
        result = await self._monitor.writer.submit(job)
        self.failure = str(result.error or "")
        if not self.failure:
            del self.unsaved[: len(events)]
        if self.failure or self._copies:
            with contextlib.suppress(OSError):  # The events are still held, and shown as unsaved.
                await asyncio.to_thread(self._copy, list(self.unsaved) if self.failure else [])
        if self.trouble != said:
            self._listener(AUDIT)
        return [step.path for step in result.applied]

    def _copy(self, events: list[Event]) -> None:
        fresh = [rescue_folder() / f"{self._prefix}-{nonce()}.jsonl"] if events else []
        for copy in fresh:
            copy.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            copy.write_bytes(b"".join(map(as_line, events)))
        for copy in self._copies:
            copy.unlink(missing_ok=True)
        self._copies = fresh
