"""The index's file, which apps, commands and workers share. Each thread has its own connection."""

import contextlib
import marshal
import os
import shutil
import sqlite3
import tempfile
import threading
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from tui.core.files.disk import nonce
from tui.core.system.files import OPEN_FILES_STAY, is_mine, patiently
from tui.core.system.locks import Claim, alone_in, is_claimed
from tui.core.system.mounts import is_on_network
from tui.core.system.places import make_private

BUSY_SECONDS = 5.0  # Far longer than any of our own transactions.
_INTACT = 0x2144DF1C  # The CRC-32 of any data that is followed by its own CRC-32.
_PRIVATE = "studydesk-index-"


# Set once nobody is waiting for this thread's answer, as when another letter has been typed.
given_up: ContextVar[threading.Event | None] = ContextVar("given_up", default=None)


class GivenUp(Exception):
    pass


def is_busy(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def packed(value: Any) -> bytes:
    data = marshal.dumps(value)
    return data + zlib.crc32(data).to_bytes(4, "little")


def unpacked(data: bytes) -> Any:
    """Check the checksum first: SQLite does not notice a damaged value, and `marshal` can crash."""
    if type(data) is not bytes or zlib.crc32(data) != _INTACT:
        raise sqlite3.DatabaseError("a value in the index is damaged")
    return marshal.loads(data)


class Rule(NamedTuple):
    stamp: str  # A hash of the code that makes some rows.
    drop: str  # SQL to run when the stamp changes, so that those rows are made again.


class Rules(NamedTuple):
    schema: str
    stamp: str  # A hash of the code and settings that every row depends on.
    by_name: dict[str, Rule]


class Database:
    def __init__(self, path: Path, rules: Callable[[], Rules]) -> None:
        """The file is named `WORKSPACE.RULES.sqlite`.

        When the rules change, the new file takes the valid rows of the old one, which is deleted.
        """
        self.path, self._rules = path, rules
        self._local = threading.local()
        self._inode = 0

    def was_replaced(self) -> bool:
        """Whether the open file was deleted or replaced. If so, the next query opens it anew."""
        if OPEN_FILES_STAY and hasattr(self._local, "connection"):
            return False
        with contextlib.suppress(OSError):
            if self._inode in (0, os.stat(self.path).st_ino):
                return False
        was_open, self._inode, self._local = self._inode != 0, 0, threading.local()
        return was_open

    def connect(self) -> None:
        """Open this thread's connection now, and not at its first query."""
        self.value("SELECT 1")

    def close(self) -> None:
        """Close this thread's connection, or the next command would have to replay its log."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def give_up(self) -> None:
        """For one that another will replace, and must be able to delete."""
        if OPEN_FILES_STAY:
            self.close()

    def delete(self) -> None:
        self.close()  # Windows deletes no file that is open.
        with contextlib.suppress(OSError), alone_in(self.path.parent):
            self._delete_all()

    def _files(self) -> list[Path]:
        return list(self.path.parent.glob(f"{self.path.name.partition('.')[0]}.*"))

    def _delete_all(self) -> None:
        for file in self._files():
            file.unlink()

    def _delete_earlier(self) -> None:
        for file in self._files():
            if not file.name.startswith(self.path.name):
                with contextlib.suppress(OSError):
                    file.unlink()

    def _open(self) -> sqlite3.Connection:
        make_private(self.path.parent)
        with alone_in(self.path.parent):
            if not self.path.exists():
                self._create()
            elif OPEN_FILES_STAY:  # An earlier file may have been open when this one was made.
                self._delete_earlier()
            connection = _connect(self.path, self._set_up)
            self._inode = self._inode or os.stat(self.path).st_ino
        return connection

    def _set_up(self, connection: sqlite3.Connection) -> None:
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            rules = self._rules()
            if not is_on_network(self.path.parent):  # WAL needs memory that all users share.
                connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(f"BEGIN; {rules.schema} PRAGMA user_version = 1; COMMIT")
            _stamp(connection, rules)

    def _create(self) -> None:
        """Copy the earlier file rather than rename it, since an older app may still write to it."""
        copy = self.path.with_suffix(f".{nonce()}")
        earlier = next((file for file in self._files() if file.suffix == ".sqlite"), None)
        is_copied = earlier is not None and _carry_over(earlier, copy, self._rules())
        for file in self._files():  # Other rules may have let through what is now a secret.
            if not (is_copied and file == copy):
                with contextlib.suppress(PermissionError):  # On Windows, an older app has it open.
                    file.unlink(missing_ok=True)
        if is_copied:
            patiently(lambda: copy.rename(self.path))
        else:
            self.path.touch(0o600)

    @property
    def connection(self) -> sqlite3.Connection:
        if (event := given_up.get()) and event.is_set():
            raise GivenUp
        local = self._local
        if not hasattr(local, "connection"):
            try:
                local.connection = self._open()
            except OSError as error:
                raise sqlite3.OperationalError(error.strerror) from error
        connection: sqlite3.Connection = local.connection
        return connection

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.connection.execute(sql, values)]

    def value(self, sql: str, *values: object) -> Any:
        row = self.connection.execute(sql, values).fetchone()
        return row[0] if row else None

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        connection = self.connection
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            yield connection


def _connect(
    path: Path, set_up: Callable[[sqlite3.Connection], None] = lambda connection: None
) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        connection.executescript("PRAGMA secure_delete = FAST; PRAGMA synchronous = OFF")
        # Each statement that fires a trigger keeps a journal of its own, which need not be a file.
        connection.execute("PRAGMA temp_store = MEMORY")
        set_up(connection)
    except sqlite3.Error:
        connection.close()  # Or Windows would not let a damaged file be deleted.
        raise
    return connection


def _stamp(connection: sqlite3.Connection, rules: Rules) -> None:
    stamps = [("", rules.stamp), *((name, rule.stamp) for name, rule in rules.by_name.items())]
    connection.executemany("REPLACE INTO rule_stamps VALUES (?, ?)", stamps)


def _carry_over(earlier: Path, copy: Path, rules: Rules) -> bool:
    """Copy an index, and drop the rows whose rules have changed. False if none can be kept."""
    try:
        with contextlib.closing(_connect(earlier)) as old:
            old.execute("BEGIN")  # Or `backup` would wait for a locked file for ever.
            stamps = dict(old.execute("SELECT name, stamp FROM rule_stamps"))
            if stamps.get("") != rules.stamp:
                return False
            copy.touch(0o600)
            with contextlib.closing(_connect(copy)) as new:
                old.backup(new)
                for name, rule in rules.by_name.items():
                    if stamps.get(name) != rule.stamp:
                        new.executescript(rule.drop)
                _stamp(new, rules)
    except sqlite3.Error:
        return False
    return True


def private_folder(owner: object) -> Path:
    """A temporary folder that lasts as long as `owner`. Clears those that killed processes left."""
    for left in Path(tempfile.gettempdir()).glob(f"{_PRIVATE}*/.in-use"):
        with contextlib.suppress(OSError):
            if is_mine(left.parent) and not is_claimed(left):
                shutil.rmtree(left.parent)
    folder = Path(tempfile.mkdtemp(prefix=_PRIVATE))
    mark = folder / ".new"
    mark.touch(0o600)
    claim = Claim(mark)
    mark.rename(folder / ".in-use")  # Others never see it unclaimed.
    weakref.finalize(owner, shutil.rmtree, folder, ignore_errors=True)
    weakref.finalize(owner, lambda: claim.release())
    return folder
