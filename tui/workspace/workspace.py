"""An open workspace: the `Context` that use cases get, with every feature's tables in its index."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tui.cards.tables import TABLES as CARD_TABLES
from tui.core.clock import Clock, Instant, steady_clock, system_clock
from tui.core.context import Nearest
from tui.core.errors import ModelProblem, StudydeskError
from tui.core.files.disk import MIB, Disk, File, digest
from tui.core.index import stamps
from tui.core.index.database import Database, is_busy, private_folder
from tui.core.index.engine import Index, Progress
from tui.core.index.tables import FACTS, LINT, Seen
from tui.core.secrets.custom import CONFIG_LIMIT, CONFIG_PATH
from tui.core.secrets.scanner import Scanner
from tui.core.secrets.scanners import Scanners
from tui.core.settings import Settings
from tui.core.system.mounts import is_on_network
from tui.core.system.places import cache_folder
from tui.lint.tables import TABLES as LINT_TABLES, follow_scanner
from tui.memory.tables import TABLES as MEMORY_TABLES
from tui.notes.tables import TABLES as NOTE_TABLES
from tui.search.embeddings import meaning
from tui.search.tables import TABLES as SEARCH_TABLES
from tui.study.tables import TABLES as STUDY_TABLES

if TYPE_CHECKING:
    from tui.core.worker import Worker

FEATURES = (NOTE_TABLES, CARD_TABLES, MEMORY_TABLES, STUDY_TABLES, SEARCH_TABLES, LINT_TABLES)

Result = TypeVar("Result")
_WORTH_A_WORKER = 2000  # Files.
_BYTES_WORTH_A_WORKER = 4 * MIB


class Workspace:
    def __init__(
        self,
        root: Path,
        settings: Settings,
        clock: Clock = system_clock,
        cached: bool = True,
        stopwatch: Clock = steady_clock,
    ) -> None:
        """Unless `cached`, the index is a temporary one that goes when this object does."""
        self.disk = Disk(root)
        self.settings = settings
        self.clock = clock
        self.stopwatch = stopwatch
        self.progress: Progress = lambda what, done, total: None
        self.is_watched = False  # Someone else keeps the index current, so reads do not sweep.
        self.is_a_worker = False
        self.want_document: Callable[[str], object] = lambda path: None
        # Reads every file into a lost index. An app sets it, since its queries do not sweep.
        self.refill: Callable[[], None] | None = None
        self._refilling = threading.RLock()
        self._losses = self._losses_refilled = 0
        # The passages that are like a text in meaning. An app has a worker find them.
        self.nearest: Nearest | None = self._nearest if settings.search_model else None
        self._cached = cached
        self._use_patterns(self.disk.read(CONFIG_PATH, CONFIG_LIMIT))

    @property
    def scanner(self) -> Scanner:
        return self._scanners.blocking

    @property
    def audit_scanner(self) -> Scanner:
        return self._scanners.auditing

    def reload_scanner(self) -> None:
        config = self.disk.read(CONFIG_PATH, CONFIG_LIMIT)
        if config != self._scanners.config:
            self.index.db.give_up()
            self._use_patterns(config)

    def _use_patterns(self, config: File) -> None:
        """The index holds redacted text, so different secret patterns need a different index."""
        self._scanners = Scanners(self.disk, config, self.settings.secrets_strict)
        self.use_index(self._index_path())

    def _index_path(self) -> Path:
        """A process with other code or in another zone never shares the file."""
        shared = cache_folder()
        is_remote = is_on_network(shared)  # An index that the server itself made is in WAL mode.
        self._index_settings = digest(self.scanner.identity, is_remote)
        rules = digest(stamps.installation(), stamps.zone(), self._index_settings)
        name = f"{digest(self.disk.root)[:24]}.{rules[:12]}.sqlite"
        if self._cached and not self.scanner.fault:  # A degraded scanner would let secrets in.
            return shared / name
        return self._private_folder / name

    @cached_property
    def _private_folder(self) -> Path:
        return private_folder(self)

    def use_index(self, path: Path) -> None:
        with self._refilling:
            database = Database(path, partial(stamps.rules, FEATURES, self._index_settings))
            self.index = Index(database, self.disk, self._scanners, FEATURES)
            self._note_a_loss()

    def _note_a_loss(self) -> None:
        if self.refill:
            self._losses += 1

    def _refill_if_lost(self) -> int:
        """Refill the index if it was lost, while other threads wait. Returns the loss count."""
        with self._refilling:
            if self.index.db.was_replaced():
                self._note_a_loss()
            if self.refill and self._losses != self._losses_refilled:
                self.index.db.connect()  # So that another loss is noticed.
                self.refill()
                self._losses_refilled = self._losses
            return self._losses

    def _nearest(self, text: str, by_words: dict[int, float]) -> list[tuple[int, float]]:
        model, stem = self.settings.search_model, meaning.vectors_stem(self)
        with suppress(ModelProblem):  # Words still find things, and the index's state says why.
            return meaning.nearest(model, stem, text, by_words)
        return []

    def run(
        self, function: Callable[..., Result], *arguments: Any, worker: "Worker | None" = None
    ) -> Result:
        """`function(workspace, *arguments)`, here or in a worker.

        A lost or damaged index is made again. If it is locked or unwritable, a private one is used.
        """

        def call() -> Result:
            if worker is None:
                return function(self, *arguments)
            return self.in_worker(worker, function, arguments)

        def attempt() -> Result:
            self.reload_scanner()
            losses = self._refill_if_lost()
            try:
                result = call()
            except StudydeskError:
                if self._refill_if_lost() == losses:
                    raise
                return call()
            return result if self._refill_if_lost() == losses else call()  # Lost meanwhile.

        for is_last_try in (False, True):
            try:
                return attempt()
            except sqlite3.Error as error:
                if is_busy(error):
                    self._cached = False
                elif is_last_try:  # It could not be deleted, as on Windows while it is open.
                    self._cached = False
                    vars(self).pop("_private_folder", None)
                else:
                    self.index.db.delete()
                self.use_index(self._index_path())
        return attempt()

    def in_worker(
        self,
        worker: "Worker",
        function: Callable[..., Result],
        arguments: tuple[Any, ...],
        progress: Progress | None = None,
    ) -> Result:
        setup = self.disk.root, self.settings._replace(keys={}), self.index.db.path
        request = setup, self.clock(), function, arguments
        result: Result = worker.call(_serve, request, progress or self.progress)
        return result

    def refresh(self, *parts: str, layers: int = FACTS) -> Index:
        """The index, once it agrees with every file of these parts."""
        self.reload_scanner()
        if not self.is_watched:
            self.sweep(parts, layers)
        elif layers & LINT:  # An app reads every other layer as soon as a file changes.
            follow_scanner(self.index, digest(self.audit_scanner.identity))
            for part in parts:
                self.index.complete(part, layers)
        return self.index

    def sweep(self, parts: Sequence[str], layers: int) -> None:
        if layers & LINT:
            follow_scanner(self.index, digest(self.audit_scanner.identity))
        self.index.sweep(parts, layers, self.progress, partial(self._helped, layers))

    def _helped(self, layers: int, backlog: list[Seen]) -> AbstractContextManager[None]:
        size = sum(seen.size for seen in backlog)
        if len(backlog) < _WORTH_A_WORKER and size < _BYTES_WORTH_A_WORKER:
            return nullcontext()
        return self.helped_by(_take_in, backlog[::-1], layers)

    @contextmanager
    def helped_by(self, function: Callable[..., object], *arguments: Any) -> Iterator[None]:
        """Run `function` in a worker until the block ends, so that a command uses a second core."""
        if self.is_a_worker:
            yield
            return
        from tui.core.worker import Worker  # It loads subprocess, pickle and queue.

        worker = Worker()

        def help_out() -> None:
            with suppress(Exception):  # Whatever it leaves undone is done here.
                self.in_worker(worker, function, arguments)

        threading.Thread(target=help_out, daemon=True).start()
        try:
            yield
        finally:
            worker.close()


def _take_in(workspace: Workspace, files: list[Seen], layers: int) -> None:
    workspace.index.take_in(files, layers)


def _serve(
    setup: tuple[Path, Settings, Path],
    now: Instant,
    function: Callable[..., Result],
    arguments: tuple[Any, ...],
    report: Progress,
) -> Result:
    """The worker's side of `Workspace.run`."""
    root, settings, index_path = setup
    workspace = Workspace(root, settings, lambda: now)
    workspace.progress, workspace.is_a_worker = report, True
    workspace.use_index(index_path)
    return function(workspace, *arguments)
