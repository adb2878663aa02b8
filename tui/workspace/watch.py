"""Hearing which paths have changed. An event only ever prompts a fresh look at its path."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from watchfiles import awatch

from tui.errors import cause
from tui.files.apply import TEMP_NAME
from tui.files.disk import Disk

POLL_SECONDS = 0.8
ANYTHING = "."  # Stands for all paths, when some changes may have gone unheard.


def _relative(path: str, root: Path) -> str:
    """A folder that a link also reaches can be reported under the link's name."""
    folder, name = os.path.split(path)
    return os.path.relpath(os.path.join(os.path.realpath(folder), name), root)


def _innermost(error: BaseException) -> BaseException:
    return _innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


class Watcher:
    """Watches while it can. After a failure it has everything looked at, and tries again."""

    def __init__(self, disk: Disk, stop: asyncio.Event, was_link: Callable[[str], bool]) -> None:
        self._disk, self._stop, self._was_link = disk, stop, was_link
        self.trouble = ""

    async def changes(self) -> AsyncIterator[set[str]]:
        while not self._stop.is_set():
            try:
                async for paths in self._watch():
                    yield paths
            except Exception as error:
                if not self._disk.is_gone:
                    self.trouble = f"watching failed ({cause(_innermost(error))})"
                yield {ANYTHING}
                await asyncio.sleep(POLL_SECONDS)

    async def _watch(self) -> AsyncIterator[set[str]]:
        root = self._disk.root
        events = awatch(
            root,
            watch_filter=None,
            debounce=100,
            step=25,
            stop_event=self._stop,
            rust_timeout=250,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        unheard = {ANYTHING}  # Whatever changed before the watch began.
        async for batch in events:
            if self._disk.is_gone:
                raise FileNotFoundError
            paths = {_relative(p, root) for _, p in batch if not p.endswith((TEMP_NAME, "/.lock"))}
            if any(map(self._was_link, paths)):
                return  # Removing a link to a folder can end the watch on the folder itself.
            if paths or unheard:
                yield paths | unheard
            unheard = set()
