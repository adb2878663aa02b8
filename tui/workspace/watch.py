"""Which parts of a workspace a changed path makes stale. An event only ever causes a rescan."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

from watchfiles import awatch

from tui.files.apply import TEMP_NAME
from tui.memory import layout as memory_layout
from tui.study import layout
from tui.study.topics import is_visible

STUDY, VAULT, MEMORY = EVERYTHING = ("study", "vault", "memory")
POLL_SECONDS = 0.8


def stale_parts(paths: Iterable[str]) -> set[str]:
    """Part names, and the names of drafts: an autosave must not rescan the history."""
    parts: set[str] = set()
    for path in paths:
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


async def changes(root: Path, stop: asyncio.Event) -> AsyncIterator[set[str]]:
    """Yield what is stale. The first value is empty, and says that watching has begun."""
    try:
        events = awatch(
            root,
            watch_filter=None,
            debounce=100,
            step=25,
            stop_event=stop,
            rust_timeout=250,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        async for batch in events:
            yield stale_parts(os.path.relpath(path, root) for _, path in batch)
    except (OSError, RuntimeError):  # The system is out of watches, so look for ourselves.
        while not stop.is_set():
            yield set(EVERYTHING)
            await asyncio.sleep(POLL_SECONDS)
