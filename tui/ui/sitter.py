"""Keeps the running session's timer ticking and its notes saved, whichever screen is showing."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from textual.notifications import SeverityLevel

from tui.clock import MINUTE, SECOND
from tui.errors import IOFailure
from tui.files.jobs import Result
from tui.files.steps import Plan
from tui.text import duration
from tui.workspace.monitor import Monitor
from tui.workspace.sitting import Sitting

TICK, SITTING = "tick", "sitting"
TICK_SECONDS = 0.4  # With the save itself, well within the second that typing may be at risk.


def clock_face(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // SECOND, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes:02}:{seconds:02}"


class Sitter:
    def __init__(
        self,
        monitor: Monitor,
        listener: Callable[[str], None],
        tell: Callable[[str, SeverityLevel], None],
    ) -> None:
        self.sitting: Sitting | None = None
        self.typed: Callable[[], str] | None = None  # Reads the editor, while it holds the notes.
        self.typed_early: Callable[[], str] = str  # Words that wait for a session to start.
        self.starting = ""  # The topic's title, while a session's first files are written.
        self.last_title = ""
        self.holding = False  # No saves are made unasked, as while the session is being ended.
        self._monitor, self._listener, self._tell = monitor, listener, tell
        self._saving: asyncio.Future[Result] | None = None
        self._is_behind = False  # The last tick found an earlier save still waiting.
        self.settled = asyncio.Event()  # Clear while a session is starting.
        self.settled.set()

    @contextmanager
    def beginning(self, title: str) -> Iterator[None]:
        """Open the editor at once, and time the session that runs when the block ends."""
        self.starting = self.last_title = title
        self.settled.clear()
        self._listener(SITTING)
        try:
            yield
            snapshot = self._monitor.snapshot
            if snapshot and snapshot.study.running:
                self.typed = None
                self.sitting = Sitting(self._monitor.workspace, snapshot.study)
        finally:
            self.starting = ""
            self.settled.set()
            self._listener(SITTING)
            if self.sitting is None and self.typed_early():
                self._tell("what you typed is held for the next session that starts", "warning")

    def _read_editor(self) -> None:
        if self.sitting and self.typed:
            self.sitting.notes = self.typed()

    @property
    def unsaved(self) -> str:
        self._read_editor()
        notes = self.sitting.notes if self.sitting and self.sitting.unsaved else ""
        return notes + self.typed_early()

    @property
    def at_risk(self) -> str:
        """Unsaved words that the next autosave cannot be counted on to take."""
        sitting = self.sitting
        is_stuck = sitting is None or sitting.failure or self._is_behind or self.holding
        return self.unsaved if is_stuck else ""

    def tick(self) -> None:
        sitting = self.sitting
        if sitting is None:
            return
        self._read_editor()
        if sitting.tick():
            gap = duration(sitting.timer.gap // MINUTE or 1)
            self._tell(f"the timer did not run for {gap}, so that time is left out", "warning")
        idle = self._saving is None or self._saving.done()
        self._is_behind = not idle
        if idle and not self.holding and sitting.save_is_due():
            self.save()
        self._listener(TICK)

    def toggle_pause(self) -> None:
        if self.sitting:
            self.sitting.timer.toggle_pause(self.sitting.now())
            self.save()
            self._listener(SITTING)

    def save(self) -> "asyncio.Future[Result]":
        sitting = self.sitting
        assert sitting is not None
        self._read_editor()
        had_failed = sitting.failure

        def saved(finished: "asyncio.Future[Result]") -> None:
            result = finished.result()
            if result.error and not had_failed:
                self._tell(f"your notes are not saved yet: {result.error}", "error")
            elif result.plan and result.plan.report.get("forked"):
                self._tell(result.plan.summary, "warning")
            self.follow()

        self._saving = self._monitor.writer.submit(sitting.autosave())
        self._saving.add_done_callback(saved)
        return asyncio.shield(self._saving)

    def follow(self) -> None:
        """Keep up with the snapshot: the session can be ended, or its draft edited, elsewhere."""
        sitting, snapshot = self.sitting, self._monitor.snapshot
        if sitting is None or snapshot is None or self.holding:
            return
        self._read_editor()
        was_running = sitting.is_running
        if sitting.follow(snapshot.study):
            self.typed = None
            self._tell("the notes were changed by another program; this is its text", "warning")
            self._listener(SITTING)
        elif was_running and not sitting.is_running:  # The editor stays: someone may be typing.
            self._tell("the session was ended by another program; its notes are kept", "warning")
            self._listener(SITTING)

    async def end(self) -> Plan:
        """Save, record, and close the editor. If any of it fails, the editor stays."""
        assert self.sitting is not None
        self.holding = True
        try:
            error = (await self.save()).error
            if error and self.unsaved:
                why = f"its notes could not be saved: {error}"
                raise IOFailure(f"the session goes on, because {why}")
            plan = (await self._monitor.run(self.sitting.ending())).done()
        finally:
            self.holding = False
        self.let_go()
        return plan

    def release(self) -> None:
        if self.sitting:
            self.sitting.release()

    def let_go(self) -> None:
        self.release()
        self.sitting = self.typed = None
        self._listener(SITTING)
