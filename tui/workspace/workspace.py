"""A workspace: its scanner, its cache, and fresh snapshots of its stores."""

import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

import tui
from tui.clock import Clock, steady_clock, system_clock
from tui.files.cache import Cache, Progress
from tui.files.claims import is_claimed
from tui.files.disk import Disk, File, digest
from tui.files.frontmatter import NoteError, read_json
from tui.secrets.custom import CONFIG_LIMIT, CONFIG_PATH, Custom, read_custom
from tui.secrets.patterns import Pattern, home_patterns, secret_patterns
from tui.secrets.scanner import Scanner
from tui.workspace.settings import Settings

if TYPE_CHECKING:  # Each store's code is imported on use, so a command pays only for its own.
    from tui.memory.snapshot import Memory
    from tui.search.index import SearchIndex
    from tui.study.snapshot import Study
    from tui.study.topics import Vault

_CACHED_PACKAGES = ("", "files", "secrets", "study", "memory", "lint", "search")


def _code_stamp() -> str:
    """Changes with anything, other than the files, that cached facts depend on."""
    top = os.path.dirname(tui.__file__)
    sources = [
        (entry.name, entry.stat().st_size, entry.stat().st_mtime_ns)
        for package in _CACHED_PACKAGES
        for entry in os.scandir(os.path.join(top, package))
        if entry.name.endswith((".py", ".toml"))
    ]
    return digest(sys.hexversion, time.tzname, time.timezone, sorted(sources))


class Workspace:
    def __init__(
        self,
        root: Path,
        settings: Settings,
        clock: Clock = system_clock,
        cached: bool = True,
        stopwatch: Clock = steady_clock,
    ) -> None:
        self.disk = Disk(root)
        self.settings = settings
        self.clock = clock
        self.stopwatch = stopwatch
        self.progress: Progress = lambda what, done, total: None
        name = digest(self.disk.root)[:24]
        self._cache_base = platformdirs.user_cache_path("studydesk") / name if cached else None
        self._config: File | None = None
        self.reload_scanner()

    def reload_scanner(self) -> None:
        """Follow `pii.json`. Other patterns mean other secrets, so the cache starts afresh."""
        config = self.disk.read(CONFIG_PATH, CONFIG_LIMIT)
        if config == self._config:
            return
        custom = self._read_custom(config)
        home = os.path.expanduser("~")
        self._patterns = [*secret_patterns(), *home_patterns([home, os.path.realpath(home)])]
        self._patterns += custom.patterns
        self._raised = custom.raised
        self._audit_scanner: Scanner | None = None
        self._search_index: SearchIndex | None = None
        needs_identities = self.settings.secrets_strict or custom.raised
        patterns = self._with_identities() if needs_identities else self._patterns
        scanner = Scanner((pattern for pattern in patterns if pattern.blocks), custom.fault)
        stamp = digest(_code_stamp(), scanner.identity)
        cache = Cache(self.disk, self._cache_path("facts"), stamp, scanner.holds_secret)
        cache.progress = lambda what, done, total: self.progress(what, done, total)
        self.scanner, self.cache, self._config = scanner, cache, config

    def _read_custom(self, config: File) -> Custom:
        if self.disk.is_link(CONFIG_PATH):
            return Custom(fault="it is a link")
        try:
            return read_custom(read_json(config)) if config.exists else Custom()
        except NoteError as error:
            return Custom(fault=error.detail)

    def _with_identities(self) -> list[Pattern]:
        from tui.secrets.identity import identity_patterns

        patterns = [*self._patterns, *identity_patterns(self.disk.root, os.path.expanduser("~"))]
        strict = self.settings.secrets_strict
        return [p._replace(blocks=p.blocks or strict or p.kind in self._raised) for p in patterns]

    def _cache_path(self, kind: str) -> Path | None:
        return self._cache_base and self._cache_base.with_suffix(f".{kind}.sqlite")

    @property
    def audit_scanner(self) -> Scanner:
        """The same scanner, with the kinds that only warn."""
        if self._audit_scanner is None:
            self._audit_scanner = Scanner(self._with_identities(), self.scanner.fault)
        return self._audit_scanner

    @property
    def search_index(self) -> "SearchIndex":
        from tui.search.index import SearchIndex

        if self._search_index is None:
            self._search_index = SearchIndex(self.cache, self.scanner, self._cache_path("search"))
        return self._search_index

    @property
    def is_being_timed(self) -> bool:
        """Whether some open app is timing the running session."""
        from tui.study.layout import MARKER

        return is_claimed(self.disk.root / MARKER)

    def study(self) -> "Study":
        from tui.study.snapshot import scan_study

        self.reload_scanner()
        return scan_study(self.cache, self.scanner.redact, lambda key: self.vault().title(key))

    def vault(self) -> "Vault":
        from tui.study.topics import scan_vault

        self.reload_scanner()
        return scan_vault(self.cache)

    def memory(self) -> "Memory":
        from tui.memory.snapshot import scan_memory

        self.reload_scanner()
        return scan_memory(self.cache, self.scanner)
