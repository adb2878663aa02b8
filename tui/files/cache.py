"""Facts parsed from files, remembered for as long as each file's signature holds."""

import contextlib
import marshal
import os
import sqlite3
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from tui.files import database
from tui.files.disk import NOTE_LIMIT, Disk, File, Listing, Signature

Fact = TypeVar("Fact", bound=tuple[Any, ...])  # A named tuple of plain values.
Progress = Callable[[str, int, int], None]  # What is being read, how many are done, of how many.

_BUCKETS = 64  # One changed file rewrites one row, and a load reads few.
_SCHEMA = "CREATE TABLE facts (shelf, bucket, checksum, data, PRIMARY KEY (shelf, bucket))"
_NANOSECONDS = 1_000_000_000


def settled(signature: Signature, scanned_ns: int) -> bool:
    """Whether a later edit would have to change this signature.

    An edit within the same tick of the file system's clock would not. Some tick in seconds.
    """
    if not signature:
        return False
    tick = _NANOSECONDS // 20 if signature[0] % _NANOSECONDS else 2 * _NANOSECONDS
    return signature[0] + tick < scanned_ns


def _bucket(name: str) -> int:
    return zlib.crc32(os.fsencode(name)) % _BUCKETS


class _Shelf:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.loaded = False
        self.signatures: Listing = {}
        self.facts: dict[str, Any] = {}
        self.buckets: dict[int, list[str]] = {}


class Cache:
    def __init__(
        self, disk: Disk, path: Path | None, stamp: str, holds_secret: Callable[[bytes], bool]
    ) -> None:
        self.disk = disk
        self.path = path  # None keeps facts in this process only.
        self.stamp = stamp
        self.progress: Progress = lambda what, done, total: None
        self._holds_secret = holds_secret
        self._shelves: dict[str, _Shelf] = {}

    def facts(
        self,
        shelf_name: str,
        folder: str,
        listing: Listing,
        parse: Callable[[str, File], Fact],
        revive: Callable[[Any], Fact],
        limit: int = NOTE_LIMIT,
    ) -> dict[str, Fact]:
        """The fact for each listed file, parsing only those that changed.

        A file that holds a secret, or could not be read, is parsed afresh every time.
        """
        shelf = self._shelves.setdefault(shelf_name, _Shelf())
        with shelf.lock:
            started = time.time_ns()
            if not shelf.loaded:
                self._load(shelf_name, shelf, revive)
            known = shelf.signatures
            stale = [name for name, signature in listing.items() if known.get(name) != signature]
            changed = {name for name in stale if name in known}
            if len(known) - len(changed) > len(listing) - len(stale):
                changed |= known.keys() - listing.keys()
            for name in changed:
                del known[name], shelf.facts[name]
            facts: dict[str, Fact] = shelf.facts.copy()
            prefix = f"{folder}/" if folder else ""
            for name in self.counted(shelf_name, stale):
                file = self.disk.read(prefix + name, limit, listed=True)
                if not file.exists:
                    continue
                facts[name] = parse(name, file)
                if self._may_keep(file, listing[name], started):
                    known[name], shelf.facts[name] = listing[name], facts[name]
                    changed.add(name)
            if changed:
                self._save(shelf_name, shelf, changed)
            return facts

    def counted(self, what: str, names: list[str]) -> Iterator[str]:
        """The names, with progress reported when there are many."""
        step = 200
        for done, name in enumerate(names):
            if done % step == 0 and len(names) > step:
                self.progress(what, done, len(names))
            yield name
        if len(names) > step:
            self.progress(what, len(names), len(names))

    def _may_keep(self, file: File, signature: Signature, started: int) -> bool:
        return (
            not file.fault
            and settled(signature, started)
            and not self._holds_secret(os.fsencode(file.path) + b"\n" + file.data)
        )

    def _load(self, name: str, shelf: _Shelf, revive: Callable[[Any], Any]) -> None:
        query = "SELECT bucket, checksum, data FROM facts WHERE shelf = ?"
        for bucket, checksum, data in self._run(lambda db: db.execute(query, (name,))):
            if isinstance(data, bytes) and self._checksum(name, bucket, data) == checksum:
                names, signatures, facts = marshal.loads(data)
                shelf.buckets[bucket] = names
                shelf.signatures.update(zip(names, signatures, strict=True))
                shelf.facts.update(zip(names, map(revive, facts), strict=True))
        shelf.loaded = True

    def _save(self, name: str, shelf: _Shelf, changed: set[str]) -> None:
        if self.path is None:
            return
        touched: dict[int, set[str]] = defaultdict(set)
        for file_name in changed:
            touched[_bucket(file_name)].add(file_name)
        rows = []
        for bucket, names in touched.items():
            names.update(shelf.buckets.get(bucket, ()))
            kept = shelf.buckets[bucket] = sorted(filter(shelf.facts.__contains__, names))
            signatures = [shelf.signatures[file_name] for file_name in kept]
            data = marshal.dumps((kept, signatures, [tuple(shelf.facts[n]) for n in kept]))
            rows.append((name, bucket, self._checksum(name, bucket, data), data))
        self._run(lambda db: db.executemany("REPLACE INTO facts VALUES (?, ?, ?, ?)", rows))

    def _checksum(self, shelf: str, bucket: int, data: bytes) -> int:
        return zlib.crc32(data, zlib.crc32(f"{self.stamp}{shelf}{bucket}".encode()))

    def _run(self, query: Callable[[sqlite3.Connection], sqlite3.Cursor]) -> list[Any]:
        if self.path is None:
            return []
        try:
            with contextlib.closing(database.connect(self.path, self.stamp, _SCHEMA)) as db, db:
                return query(db).fetchall()
        except (sqlite3.Error, OSError, UnicodeError) as error:
            if not database.is_busy(error):
                database.wipe(self.path)
            return []
