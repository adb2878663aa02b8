"""All that rests on Textual's private parts. Each has a test, which an upgrade would fail."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import Any

from textual import _xterm_parser
from textual._context import active_app
from textual.app import App

from tui.errors import cause

_LONGEST_KEY_REPORT = 8192


class QuietCrash(App[None]):
    failure = ""

    def _fatal_error(self) -> None:
        """Textual would print a traceback with every local variable, secrets included."""
        self.failure = f"the app stopped: {cause(self._exception or RuntimeError())}"
        self.exit()


def running_app() -> App[Any]:
    """The app whose handler or worker is running this code."""
    return active_app.get()


def accept_long_key_reports() -> None:
    """An input method sends a whole phrase as one report. Textual gives up after 32 characters."""
    _xterm_parser._MAX_SEQUENCE_SEARCH_THRESHOLD = _LONGEST_KEY_REPORT


class _Outlet(io.RawIOBase):
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            return os.write(self._descriptor, data)
        except OSError:
            return len(data)


@contextlib.contextmanager
def outliving_the_terminal() -> Iterator[None]:
    """Drop what is drawn after the window has closed.

    Textual draws on `sys.__stderr__` from a thread that dies at its first failed write. The
    app would then wait on that thread's full queue, and never get to save the notes.
    """
    real = sys.__stderr__
    outlet = io.BufferedWriter(_Outlet(sys.stdout.fileno()))
    vars(sys)["__stderr__"] = io.TextIOWrapper(outlet, "utf-8", "replace")
    try:
        yield
    finally:
        vars(sys)["__stderr__"] = real
