"""Opening the cache's SQLite files. Losing or damaging one only costs time."""

import contextlib
import os
import sqlite3
import zlib
from pathlib import Path

BUSY_SECONDS = 0.05


def connect(path: Path, stamp: str, schema: str) -> sqlite3.Connection:
    """Open a private database, emptied first if it is damaged or was made under other rules."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    # Not opened when it exists: closing a descriptor drops the locks that SQLite holds on it.
    with contextlib.suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600))
    if path.stat().st_mode & 0o077:
        path.chmod(0o600)
    version = zlib.crc32(stamp.encode()) >> 1 or 1
    connection = _open(path)
    try:
        if connection.execute("PRAGMA user_version").fetchone()[0] == version:
            return connection
    except sqlite3.Error as error:
        if is_busy(error):
            connection.close()
            raise
    connection.close()
    wipe(path)
    connection = _open(path)
    try:
        connection.executescript(f"BEGIN; {schema}; PRAGMA user_version = {version}; COMMIT")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _open(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
    with contextlib.suppress(sqlite3.Error):  # The caller's first query reports it.
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = OFF")
    return connection


def is_busy(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def wipe(path: Path) -> None:
    """An empty file is an empty database."""
    with contextlib.suppress(OSError):
        os.truncate(path, 0)
