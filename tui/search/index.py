"""The search index. It holds redacted text and hashed paths, and can always be made again."""

import heapq
import sqlite3
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tui.files import database
from tui.files.cache import Cache, settled
from tui.files.disk import Listing, digest
from tui.search.documents import KINDS, PAGE, READERS
from tui.search.query import ADDED, Attempt, normal, parse_query, tokenised
from tui.secrets.scanner import Scanner
from tui.text import one_line

MARK_START, MARK_END = "\x02", "\x03"

# A table for each kind, so that a ranking does not depend on what else was searched before.
_SCHEMA = ";".join(
    f"CREATE TABLE {kind} (id INTEGER PRIMARY KEY, key UNIQUE, signature, classes, domain);"
    f"CREATE VIRTUAL TABLE {kind}_text USING fts5"
    "(title, recall, body, tokenize = 'porter unicode61 remove_diacritics 2')"
    for kind in KINDS
)
_WEIGHTS = "6.0, 4.0, 1.0"
_NO_MARKS = str.maketrans(dict.fromkeys((MARK_START, MARK_END, *ADDED, "\0"), " "))
_AS_WRITTEN = str.maketrans(dict.fromkeys(ADDED))


class Match(NamedTuple):
    kind: str
    path: str
    score: float
    snippet: str  # The matched words lie between MARK_START and MARK_END.


class SearchIndex:
    def __init__(self, cache: Cache, scanner: Scanner, path: Path | None) -> None:
        self._cache, self._scanner = cache, scanner
        self._path = None if scanner.fault else path  # A degraded scanner would let secrets in.
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._synced: dict[str, tuple[Listing, dict[str, str]]] = {}

    def search(
        self, text: str, corpus: Mapping[str, Listing], limit: int, *, question: bool = False
    ) -> list[Match]:
        """`corpus` lists the files of each kind to search, by workspace path."""
        with self._lock:
            for is_last_try in (False, True):
                try:
                    return self._search(text, corpus, limit, question)
                except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                    self._reset(error, is_last_try)
            return self._search(text, corpus, limit, question)

    def _reset(self, error: Exception, give_up: bool) -> None:
        """Start a damaged index afresh. Work in memory when the file is locked or unusable."""
        if self._connection is not None:
            self._connection.close()
        self._connection, self._synced = None, {}
        if give_up or database.is_busy(error):
            self._path = None
        elif self._path is not None:
            database.wipe(self._path)

    def _db(self) -> sqlite3.Connection:
        if self._connection is None and self._path is not None:
            self._connection = database.connect(self._path, self._cache.stamp, _SCHEMA)
        elif self._connection is None:
            self._connection = sqlite3.connect(":memory:", check_same_thread=False)
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _search(
        self, text: str, corpus: Mapping[str, Listing], limit: int, question: bool
    ) -> list[Match]:
        query = parse_query(text)
        if not query.terms and not query.filters:
            return []
        kinds = [kind for kind in corpus if kind == PAGE or not query.filters]
        paths = {kind: self._sync(kind, corpus[kind]) for kind in kinds}
        attempts = [Attempt("")]
        if query.terms:
            attempts = query.any_term() if question else query.all_terms()
        found: dict[tuple[str, str], Match] = {}
        for attempt in attempts:  # Each adds weaker matches below those of the one before.
            if len(found) >= limit:
                break
            ranked = [
                (score, path, kind, row)
                for kind in kinds
                for row, key, score in self._rank(kind, attempt, query.filters)
                if (path := paths[kind].get(key)) and (kind, path) not in found
            ]
            for score, path, kind, row in heapq.nsmallest(limit - len(found), ranked):
                snippet = self._snippet(kind, row, attempt.expression)
                found[kind, path] = Match(kind, path, abs(score), snippet)
        return list(found.values())

    def _rank(
        self, kind: str, attempt: Attempt, filters: dict[str, str]
    ) -> list[tuple[int, str, float]]:
        wanted = (
            "(:class = '' OR instr(classes, ' ' || :class || ' ')) AND (:domain IN ('', domain))"
        )
        values = {"class": "", "domain": "", **filters, **attempt._asdict()}
        sql = f"SELECT id, key, 0.0 FROM {kind} WHERE {wanted}"
        if attempt.expression:
            sql = (
                f"SELECT id, key, bm25({kind}_text, {_WEIGHTS}) FROM {kind}_text CROSS JOIN {kind} "
                f"ON id = {kind}_text.rowid WHERE {kind}_text MATCH :expression AND {wanted}"
            )
        if attempt.containing:
            sql += " AND title || ' ' || recall || ' ' || body LIKE '%' || :containing || '%'"
        return self._db().execute(sql, values).fetchall()

    def _snippet(self, kind: str, row: int, expression: str) -> str:
        sql = f"SELECT substr(body, 1, 160) FROM {kind}_text WHERE rowid = :row"
        if expression:
            sql = (
                f"SELECT snippet({kind}_text, 2, '{MARK_START}', '{MARK_END}', '…', 24) "
                f"FROM {kind}_text WHERE {kind}_text MATCH :expression AND rowid = :row"
            )
        found = self._db().execute(sql, {"row": row, "expression": expression}).fetchone()
        return one_line(found[0].translate(_AS_WRITTEN)).lstrip("# ") if found else ""

    def _sync(self, kind: str, listing: Listing) -> dict[str, str]:
        """Index what changed, and give the path for each key."""
        if kind in self._synced and self._synced[kind][0] is listing:
            return self._synced[kind][1]
        db, started = self._db(), time.time_ns()
        paths = {digest(path)[:20]: path for path in listing}
        known = dict(db.execute(f"SELECT key, signature FROM {kind}"))
        stale = [key for key, path in paths.items() if known.get(key) != hash(listing[path])]
        with db:
            for key in (*(known.keys() - paths.keys()), *(key for key in stale if key in known)):
                owner = f"SELECT id FROM {kind} WHERE key = ?"
                db.execute(f"DELETE FROM {kind}_text WHERE rowid = ({owner})", (key,))
                db.execute(f"DELETE FROM {kind} WHERE key = ?", (key,))
            for key in self._cache.counted("search index", stale):
                signature = listing[paths[key]]
                self._add(
                    kind, key, paths[key], hash(signature) if settled(signature, started) else None
                )
        self._synced[kind] = listing, paths
        return paths

    def _add(self, kind: str, key: str, path: str, signature: int | None) -> None:
        file = self._cache.disk.read(path, listed=True)
        fields = [normal(text) for text in READERS[kind](file)]
        if self._scanner.holds_secret("\n".join([path, *fields])):
            fields = self._redacted(fields, path)
        title, recall, body, classes, domain = (
            tokenised(text.translate(_NO_MARKS)) for text in fields
        )
        facts = (key, None if file.fault else signature, classes.lower(), domain.lower())
        row = self._db().execute(f"INSERT INTO {kind} VALUES (NULL, ?, ?, ?, ?)", facts).lastrowid
        sql = f"INSERT INTO {kind}_text (rowid, title, recall, body) VALUES (?, ?, ?, ?)"
        self._db().execute(sql, (row, title, recall, body))

    def _redacted(self, fields: list[str], path: str) -> list[str]:
        title, recall, body, classes, domain = map(self._scanner.redact, fields)
        # Split into its parts, a name's secret looks harmless.
        if self._scanner.holds_secret(path):
            recall = domain = ""
        return [title, recall, body, classes, domain]
