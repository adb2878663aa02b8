"""A workspace kept live for the screens: its latest snapshot and findings, and its writer."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from tui.clock import Instant
from tui.errors import IOFailure, cause
from tui.files.disk import Listing
from tui.files.jobs import Job, Result
from tui.files.steps import Move
from tui.files.writer import Writer
from tui.lint.findings import Finding, Report
from tui.memory.layout import link_key
from tui.memory.snapshot import Memory
from tui.search.index import Match
from tui.study.snapshot import Study, with_drafts_reread
from tui.study.topics import Vault
from tui.workspace import audit
from tui.workspace.asking import whole_corpus
from tui.workspace.health import Concern, all_concerns
from tui.workspace.watch import EVERYTHING, MEMORY, STUDY, VAULT, Watcher, stale_parts
from tui.workspace.workspace import Workspace

SNAPSHOT, REPORT, WRITER, PROGRESS = "snapshot", "report", "writer", "progress"
NOTICE = "notice"  # A concern about the app itself, and no file.
QUIET_SECONDS = 0.1
LONGEST_JOB_SECONDS = 0.3  # A longer job must not keep outside changes from showing.
TYPING_PAUSE_SECONDS = 0.7  # Drafts are linted once typing pauses, not at every autosave.


@dataclass(frozen=True, eq=False)
class Snapshot:
    study: Study
    vault: Vault
    memory: Memory
    concerns: list[Concern]

    @cached_property
    def corpus(self) -> dict[str, Listing]:
        drafts: Listing = {draft.name: () for draft in self.study.drafts}
        return whole_corpus(self.memory.files, self.study.history.files | drafts, self.vault)

    def linked_path(self, target: str) -> str | None:
        """A wikilink can name a page, a session or any note of the workspace."""
        found = self.memory.linked(target) or self.study.history.by_id.get(target)
        notes = (path for path in self.vault.files if link_key(path) == link_key(target))
        return found.path if found else next(notes, None)


class Outcome(NamedTuple):
    """A result as the writer's log keeps it, without the files' contents."""

    at: Instant
    label: str
    succeeded: bool
    said: str
    paths: tuple[str, ...]


class Monitor:
    def __init__(self, workspace: Workspace, listener: Callable[[str], None]) -> None:
        self.workspace = workspace
        self.snapshot: Snapshot | None = None
        self.report: Report | None = None
        self.results: deque[Outcome] = deque(maxlen=200)
        self.progress: tuple[str, int, int] | None = None
        self.failure = ""  # Why the last scan or lint failed, if it did.
        self.writer = Writer(workspace.disk, self._heard_from_writer)
        self.watching = asyncio.Event()
        # The index answers one search at a time. Queued here, an abandoned one is dropped unrun.
        self._searches = ThreadPoolExecutor(1, "search")
        self._listener = listener
        self._stale: set[str] = set(EVERYTHING)
        self._scanning = asyncio.Lock()
        self._linting = asyncio.Lock()
        self._lint_timer: asyncio.TimerHandle | None = None
        self._linted: Snapshot | None = None
        self._memory_findings: list[Finding] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._stop = asyncio.Event()
        self.watcher = Watcher(workspace.disk.root, self._stop)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def on_progress(what: str, done: int, total: int) -> None:
            if self._stop.is_set():  # Cuts a long scan short, so that quitting is prompt.
                raise IOFailure("the app is closing")
            loop.call_soon_threadsafe(
                self._set_progress, (what, done, total) if done < total else None
            )

        earlier, self.workspace.progress = self.workspace.progress, on_progress
        try:
            async with self.writer:
                self._spawn(self._watch())
                self._spawn(self.refresh())
                yield
        finally:
            self._stop.set()
            if self._lint_timer:
                self._lint_timer.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            await asyncio.to_thread(self._searches.shutdown, cancel_futures=True)
            self.workspace.progress = earlier

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: "asyncio.Task[None]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.failure = f"a background task failed: {cause(error)}"
            self._listener(WRITER)

    def _set_progress(self, progress: tuple[str, int, int] | None) -> None:
        self.progress = progress
        self._listener(PROGRESS)

    def _heard_from_writer(self, result: Result | None) -> None:
        if result is not None:
            said = str(result.error or result.done().summary)
            paths = tuple(dict.fromkeys(step.path for step in result.applied))
            outcome = Outcome(self.workspace.clock(), result.label, not result.error, said, paths)
            if self.results and self.results[-1][1:] == outcome[1:]:  # As autosaves do.
                self.results.pop()
            self.results.append(outcome)
        self._listener(WRITER)

    async def run(self, job: Job) -> Result:
        """Carry out a job, and return once the snapshot shows what it did."""
        result = await self.writer.submit(job)
        targets = [step.target for step in result.applied if isinstance(step, Move)]
        if stale := stale_parts([*(step.path for step in result.applied), *targets]):
            await self.refresh(stale)
        return result

    async def search(self, work: Callable[[], list[Match]]) -> list[Match]:
        """Quitting cuts a search short, which is no failure."""
        if not self._stop.is_set():
            try:
                return await asyncio.get_running_loop().run_in_executor(self._searches, work)
            except IOFailure:
                if not self._stop.is_set():
                    raise
        return []

    async def _watch(self) -> None:
        async for stale in self.watcher.changes():
            self.watching.set()
            if stale:
                self._spawn(self.refresh(stale))

    async def refresh(self, stale: Iterable[str] = EVERYTHING) -> None:
        self._stale.update(stale)
        async with self._scanning:
            await self._let_the_writer_finish()
            parts, self._stale = self._stale, set()
            if not parts or self._stop.is_set():
                return
            try:
                self.snapshot = await asyncio.to_thread(self._scan, self.snapshot, parts)
                self.failure = ""
            except Exception as error:
                self._stale |= parts  # The next refresh tries them again.
                self.failure = f"could not read the workspace: {cause(error)}"
            self._listener(SNAPSHOT)
        self._lint_after(TYPING_PAUSE_SECONDS if parts.isdisjoint(EVERYTHING) else 0)

    async def _let_the_writer_finish(self) -> None:
        """A scan in the middle of a job would show drift that is gone a moment later."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.writer.resting.wait(), LONGEST_JOB_SECONDS)

    def _lint_after(self, seconds: float) -> None:
        if self._lint_timer:
            self._lint_timer.cancel()
        if not self._stop.is_set():
            self._lint_timer = asyncio.get_running_loop().call_later(seconds, self._lint_when_quiet)

    def _lint_when_quiet(self) -> None:
        """Each busy thread slows the answer to a key, and this lint would soon be out of date."""
        if not self.writer.resting.is_set() or self._scanning.locked():
            self._lint_after(QUIET_SECONDS)
        else:
            self._spawn(self.lint())

    def _scan(self, old: Snapshot | None, parts: set[str]) -> Snapshot:
        workspace = self.workspace
        if workspace.disk.is_gone:
            raise IOFailure("its folder was moved or deleted")
        if old is None or STUDY in parts:
            study = workspace.study()
        elif drafts := parts.difference(EVERYTHING):
            study = with_drafts_reread(old.study, workspace.disk, drafts)
        else:
            study = old.study
        vault = workspace.vault() if old is None or VAULT in parts else old.vault
        memory = workspace.memory() if old is None or MEMORY in parts else old.memory
        concerns = all_concerns(study, vault, memory)
        if trouble := self.watcher.trouble:
            detail = f"{trouble}; it was started again, and every file looked at"
            concerns.append(Concern(NOTICE, "the file watcher", "watcher-restarted", detail))
        return Snapshot(study, vault, memory, concerns)

    async def lint(self) -> None:
        async with self._linting:
            snapshot = self.snapshot
            if snapshot is None or snapshot is self._linted or self._stop.is_set():
                return
            try:
                self.report = await asyncio.to_thread(self._lint, snapshot)
                self._linted = snapshot
            except Exception as error:
                self.failure = f"could not lint the workspace: {cause(error)}"
            self._listener(REPORT)

    def _lint(self, snapshot: Snapshot) -> Report:
        study, vault, memory, old = snapshot.study, snapshot.vault, snapshot.memory, self._linted
        unchanged = old and (old.memory, old.vault, old.study.history) == (
            memory,
            vault,
            study.history,
        )
        if not unchanged:
            self._memory_findings = audit.memory_findings(self.workspace, memory)
        found = audit.study_findings(self.workspace, study, vault, memory.present)
        report = Report([*self._memory_findings, *found])
        report.summary  # noqa: B018 (counted here, off the event loop)
        return report
