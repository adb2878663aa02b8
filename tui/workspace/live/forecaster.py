"""An open app's forecasts. They are made in the background, so that no screen waits for one."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable

from tui.core.damage import NOTICE, Concern
from tui.core.errors import cause
from tui.core.redaction import redacted
from tui.study.today.results import Forecast
from tui.study.use_cases import today
from tui.workspace.live.indexer import Indexer
from tui.workspace.workspace import Workspace


def _forecasts(workspace: Workspace) -> dict[str, Forecast]:
    return redacted(workspace.scanner, today.forecasts().answer(workspace))


class Forecaster:
    """Rehearsing the days to an exam is long work, so it has a process, started on first use."""

    def __init__(self, workspace: Workspace, changed: Callable[[], None]) -> None:
        self.forecasts: dict[str, Forecast] = {}
        self.notices: list[Concern] = []
        self._workspace, self._changed, self._worker = workspace, changed, Indexer(workspace)
        self._wanted, self._has_exam = asyncio.Event(), False
        self._made_from: object = None

    def look_again(self, inputs: object, has_exam: bool) -> None:
        """Nothing is done if the `inputs` are the same as last time."""
        if inputs != self._made_from:
            self._made_from, self._has_exam = inputs, has_exam
            self._wanted.set()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_up())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.to_thread(self._worker.close)

    async def _keep_up(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            before = self.forecasts, self.notices
            try:
                self.forecasts, self.notices = await self._made(), []
            except Exception as error:  # Old figures would mislead. The next plan tries again.
                self.forecasts, self._made_from = {}, None
                self.notices = [Concern(NOTICE, "the forecast", "task-failed", cause(error))]
            if (self.forecasts, self.notices) != before:
                self._changed()

    async def _made(self) -> dict[str, Forecast]:
        if self._has_exam:
            return await self._worker.run(_forecasts)
        return await asyncio.to_thread(self._workspace.run, _forecasts)
