"""Opening a workspace file in the user's own editor."""

import asyncio
import os
import subprocess
from collections.abc import Sequence

from tui.errors import IOFailure, cause
from tui.ui.core import Core

_LINE_AFTER_PATH = {"hx": (), "subl": (), "zed": (), "code": ("--goto",), "codium": ("--goto",)}


def command_at(editor: Sequence[str], location: str, line: int) -> list[str]:
    if not line:
        return [*editor, location]
    flags = _LINE_AFTER_PATH.get(os.path.basename(editor[0]))
    place = (f"+{line}", location) if flags is None else (*flags, f"{location}:{line}")
    return [*editor, *place]


async def open_in_editor(core: Core, path: str, line: int = 0) -> None:
    """The timer runs on meanwhile, but autosave rests: the editor may have the draft open."""
    editor, sitter = core.workspace.settings.editor_command(), core.sitter
    command = command_at(editor, core.workspace.disk.resolve(path), line)
    if sitter.sitting:
        await sitter.save()
    sitter.holding = core.in_editor = True
    failure = ""
    try:
        with core.batch_update(), core.suspend():
            try:
                await asyncio.to_thread(subprocess.run, command, check=False)
            except OSError as error:  # Raised through `suspend`, it would leave the app suspended.
                failure = cause(error)
    finally:
        sitter.holding = core.in_editor = False
    core.refresh(layout=True)
    await core.monitor.refresh()
    if failure:
        raise IOFailure(f'the editor "{editor[0]}" could not be run: {failure}')
