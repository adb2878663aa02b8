"""`LiveApi`, the `Api` of an open app. It follows the files and tells the screens of changes."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from itertools import chain

from tui.cards.use_cases import reviewing
from tui.core.clock import local_day
from tui.core.damage import DRIFTED, SKIPPED, Concern
from tui.core.files import jobs
from tui.core.layout import memory_paths
from tui.core.waiting import is_set_within
from tui.lint.audit import AREAS
from tui.study.store import is_being_timed
from tui.study.today.results import Forecast, Today
from tui.study.topics.agenda import Item, agenda
from tui.study.topics.topic import Topic
from tui.study.use_cases import today
from tui.workspace.api import Api
from tui.workspace.health import draft_concerns
from tui.workspace.live.embedder import ModelState
from tui.workspace.live.events import AUDIT, DOCUMENTS, DUE_CARDS, FILES, PLAN
from tui.workspace.live.forecaster import Forecaster
from tui.workspace.live.grade_keeper import GradeKeeper
from tui.workspace.live.monitor import Monitor
from tui.workspace.live.outcomes import Outcome
from tui.workspace.live.overview import (
    Findings,
    Holdings,
    Overview,
    findings_of,
    holdings_of,
    overview_of,
)
from tui.workspace.live.session_keeper import SessionKeeper, Warn
from tui.workspace.live.undo import UndoStack

_LONGEST_WAIT_SECONDS = 5.0


class LiveApi(Api):
    def __init__(self, api: Api, listener: Callable[[str], None]) -> None:
        """`listener` is called with the names in `events`."""
        self._monitor = Monitor(api._workspace, self._heard)
        super().__init__(api._workspace, self._monitor.planner)
        self.grades = GradeKeeper(self, self._monitor, self._heard)
        self._forecaster = Forecaster(api._workspace, self._heard_of_forecasts)
        self.undo_stack = UndoStack()
        self._listener = listener
        # What `queue`, `holdings` and `concerns` were last worked out from.
        self._queue_from: object = None
        self._holdings_version = -1
        self._unredacted_concerns: list[Concern] = []
        self.overview, self.holdings = Overview(), Holdings()
        self.queue: list[Item] = []
        self.topics: dict[str, Topic] = {}
        self.cards_today = reviewing.NO_CARDS
        self.plan: Today | None = None  # None until `count_cards` has first run.
        self.recall: dict[str, reviewing.Recall] = {}
        self.concerns: list[Concern] = []
        self.findings: Findings | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._monitor.running(), self.grades.running(), self._forecaster.running():
            yield

    def session_keeper(self, warn: Warn) -> SessionKeeper:
        return SessionKeeper(self, self._monitor, self._listener, warn)

    async def first_rows(self) -> None:
        """Wait until the newest files, at least, are in the index."""
        await self._monitor.has_rows.wait()

    async def cards_settled(self) -> None:
        """Wait a little for any sweep to end, since new cards do not count until it has."""
        await is_set_within(self._monitor.swept, _LONGEST_WAIT_SECONDS)

    async def look_at(self, paths: Sequence[str]) -> None:
        """Read files that have just changed, without waiting for the watcher to report them."""
        await self._monitor.look_at(paths)

    def lint_advisories_too(self) -> None:
        self._monitor.lint_advisories_too()

    async def download_model(self) -> None:
        await self._monitor.download_model()

    @property
    def forecasts(self) -> dict[str, Forecast]:
        """By folder. They follow the plan a little later."""
        return self._forecaster.forecasts

    @property
    def search_model(self) -> ModelState:
        return self._monitor.embedder.state

    @property
    def unread_documents(self) -> int:
        """How many are being read in the background, or wait for it."""
        return self._monitor.documents.unread

    @property
    def version(self) -> int:
        """Grows with every change other than to a draft or a view."""
        return self._monitor.version

    @property
    def cards_version(self) -> int:
        """Grows whenever a card or its schedule may have changed."""
        return self._monitor.cards_version

    @property
    def progress(self) -> tuple[str, int, int] | None:
        """During a long read: what is being read, how many are done, and of how many."""
        return self._monitor.progress

    @property
    def is_partial(self) -> bool:
        """Whether totals still leave out files that have not been read."""
        return self.progress is not None or not self._monitor.has_rows.is_set()

    @property
    def failure(self) -> str:
        """Why the workspace cannot be followed right now, or nothing."""
        return self._monitor.failure

    @property
    def is_ready(self) -> bool:
        return self._monitor.current is not None

    @property
    def is_timed(self) -> bool:
        """Whether some window, this one or another, is timing the running session."""
        return is_being_timed(self._workspace.disk)

    @property
    def memory_is_stale(self) -> bool:
        return any(
            c.state == DRIFTED and c.path.startswith(memory_paths.FOLDER) for c in self.concerns
        )

    @property
    def writes(self) -> list[Outcome]:
        """Queued jobs, which have no time yet, and then finished ones. Newest first."""
        queued = [Outcome(0, label, False, "", ()) for label in self._monitor.writer.pending]
        return self.redact([*reversed(queued), *reversed(self._monitor.results)])

    def title(self, topic_id: str) -> str:
        topic = self.topics.get(topic_id)
        return topic.title if topic else self.redact(topic_id) or "(no topic)"

    async def _write(self, queue: list[jobs.Job]) -> list[jobs.Result]:
        results = list(await asyncio.gather(*map(self._monitor.run, queue)))
        for result in results:
            self.undo_stack.record(result)
        return results

    def _heard(self, event: str) -> None:
        if event == FILES:
            self.take_stock()
        if event in (FILES, AUDIT):
            self._gather_concerns()
        if event == DOCUMENTS and self._gather_concerns():
            self._listener(AUDIT)
        if event == AUDIT and len(self._monitor.auditor.linted) == len(AREAS):
            findings = findings_of(self._monitor.auditor.linted.values())
            self.findings = findings._replace(quoted=self.redact(findings.quoted))
        self._listener(event)

    def _heard_of_forecasts(self) -> None:
        if self._gather_concerns():
            self._listener(AUDIT)
        self._listener(PLAN)

    async def count_cards(self) -> None:
        """Count the cards and plan the day again. The forecasts follow in the background."""
        versions = self.version, self.cards_version
        plan, counts = await self.fetch(today.plan_and_counts())
        recall = await self.fetch(reviewing.topic_recall())
        shown = self.cards_today
        if (counts.today, counts.due, recall) != (shown.today, shown.due, self.recall):
            self.cards_today, self.recall, self._queue_from = counts, recall, None
            self.take_stock()
            self._listener(DUE_CARDS)
        if plan != self.plan:
            self.plan = plan
            self._listener(PLAN)
        self._forecaster.look_again((versions, plan, local_day(self.now())), bool(plan.courses))

    def take_stock(self) -> None:
        """Update the overview, queue and holdings. Call it as time passes too: drafts age."""
        current, vault, now = self._monitor.current, self._monitor.vault, self.now()
        if current is None:
            return
        self.overview = self.redact(overview_of(current, vault, now))
        if self._queue_from != (vault, local_day(now)):
            self._queue_from = vault, local_day(now)
            self.queue = self.redact(agenda(vault, local_day(now), self.recall))
            self.topics = {item.topic.id: item.topic for item in self.queue}
        if self._holdings_version != self._monitor.version:
            self._holdings_version = self._monitor.version
            self.holdings = self._workspace.run(holdings_of)

    def _gather_concerns(self) -> bool:
        """Returns whether they have changed."""
        current, found = self._monitor.current, [*self._monitor.notices, *self.grades.notices]
        found += self._forecaster.notices
        if current:
            skipped = [Concern(SKIPPED, *item) for item in current.history.skipped]
            audited = chain.from_iterable(self._monitor.auditor.concerns.values())
            found = [
                *skipped,
                *audited,
                *draft_concerns(current),
                *self._monitor.documents.concerns,
                *found,
            ]
        if has_changed := found != self._unredacted_concerns:
            self._unredacted_concerns, self.concerns = found, self.redact(found)
        return has_changed
