"""Watching a folder. It runs in a worker process, since setting a watch up walks every folder
and holds Python's interpreter lock all the while."""

import os
from collections.abc import Callable
from pathlib import Path

ANYTHING = "."  # Stands for all paths, when some changes may have gone unheard.


def _relative(path: str, root: Path) -> str:
    """A folder that a link also reaches can be reported under the link's name."""
    folder, name = os.path.split(path)
    return os.path.relpath(os.path.join(os.path.realpath(folder), name), root)


def report_changes(root: Path, report: Callable[[set[str]], None]) -> None:
    """Never returns. It reports a few times a second, with no paths if none has changed."""
    import watchfiles

    root.stat()  # watchfiles would accept a folder that is missing, and hear nothing.
    unheard = {ANYTHING}  # Whatever changed before the watch began.
    for batch in watchfiles.watch(
        root,
        watch_filter=None,
        debounce=100,
        step=25,
        rust_timeout=250,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        report({_relative(path, root) for _, path in batch} | unheard)
        unheard = set()
