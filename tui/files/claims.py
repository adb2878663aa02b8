"""Telling a live process's file from one that was left behind. A claim writes nothing."""

import contextlib
import fcntl
import os
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path


class Claim:
    """Lasts until it is released or its process ends. Without `flock` it claims nothing."""

    def __init__(self, location: str | Path) -> None:
        self.release: Callable[[], object] = lambda: None
        with contextlib.suppress(OSError):
            descriptor = os.open(location, os.O_RDONLY | os.O_NONBLOCK)
            self.release = weakref.finalize(self, os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_SH)  # Waits only for `is_claimed`, so not long.


def is_claimed(location: str | Path) -> bool:
    try:
        descriptor = os.open(location, os.O_RDONLY | os.O_NONBLOCK)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        finally:
            os.close(descriptor)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextlib.contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Keep other processes out of a short piece of work."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # Without `flock`, hope to be alone.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
