"""Which parts of a workspace a changed path makes stale. An event only ever causes a rescan."""

import asyncio
import errno
import os
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

from watchfiles import awatch

from tui.errors import cause
from tui.files.apply import TEMP_NAME
from tui.files.placeholders import stands_for
from tui.memory import layout as memory_layout
from tui.study import layout
from tui.study.topics import is_visible

STUDY, VAULT, MEMORY = EVERYTHING = ("study", "vault", "memory")
POLL_SECONDS = 0.8


def stale_parts(paths: Iterable[str]) -> set[str]:
    """Part names, and the names of drafts: an autosave must not rescan the history."""
    parts: set[str] = set()
    for path in map(stands_for, paths):
        folder, _, name = path.rpartition("/")
        if name in (TEMP_NAME, ".lock"):
            continue
        if folder == layout.SESSIONS and layout.is_draft_name(name):
            parts.add(name)
        elif folder == layout.SESSIONS and not name.lower().endswith(".md"):
            continue
        elif f"{path}/".startswith(f"{layout.FOLDER}/"):
            parts.add(STUDY)
        elif f"{path}/".startswith(f"{memory_layout.FOLDER}/"):
            parts.add(MEMORY)
        elif f"{path}/".startswith(".abcd/") and "/.work" not in path:
            parts.update(EVERYTHING)  # The scanner's patterns, perhaps.
        elif all(map(is_visible, path.split("/"))):
            parts.add(VAULT)
    return parts


def _relative(path: str, root: Path) -> str:
    """A folder that a link also reaches can be reported under the link's name."""
    folder, name = os.path.split(path)
    return os.path.relpath(os.path.join(os.path.realpath(folder), name), root)


def _innermost(error: BaseException) -> BaseException:
    return _innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


class Watcher:
    """Watches while it can. After a failure it looks at everything, and tries again."""

    def __init__(self, root: Path, stop: asyncio.Event) -> None:
        self._root, self._stop = root, stop
        self.trouble = ""

    async def changes(self) -> AsyncIterator[set[str]]:
        """Yield what is stale. Files may have changed before a watch began, so all of it first."""
        while not self._stop.is_set():
            try:
                async for stale in self._watch():
                    yield stale
            except Exception as error:
                self.trouble = f"watching failed ({cause(_innermost(error))})"
                yield set(EVERYTHING)
                await asyncio.sleep(POLL_SECONDS)

    async def _watch(self) -> AsyncIterator[set[str]]:
        events = awatch(
            self._root,
            watch_filter=None,
            debounce=100,
            step=25,
            stop_event=self._stop,
            rust_timeout=250,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        stale = set(EVERYTHING)
        async for batch in events:
            if not os.path.isdir(self._root):
                raise FileNotFoundError(errno.ENOENT, "the workspace folder is gone")
            yield stale | stale_parts(_relative(path, self._root) for _, path in batch)
            stale = set()
