"""Which files an agent may reach: notes, sessions, pages and kept sources, and nothing else."""

import os
import posixpath

from tui.api.requests import query
from tui.errors import Refused
from tui.memory import layout as memory
from tui.notes.paths import is_note_path, is_visible
from tui.study import layout as study
from tui.workspace.workspace import Workspace


def _is_offered(path: str) -> bool:
    folder, name = posixpath.split(path)
    if folder == memory.ORIGINALS:
        return is_visible(name)
    if folder in (study.FOLDER, study.SESSIONS):
        return is_note_path(name)
    return is_note_path(path.removeprefix(f"{memory.FOLDER}/"))


def permitted(workspace: Workspace, named: str) -> str:
    """The file that `named` stands for. Where its symbolic links lead must be permitted too."""
    steps = named.split("/")
    if not steps[0] or ".." in steps or "\0" in named:
        raise Refused('a path is relative to the workspace and has no "..", as search gives it')
    path = workspace.index.real(posixpath.normpath(named))
    if not _is_offered(path):
        raise Refused(f"{named} is not a note, a session, a page or a kept source")
    if not _is_offered(os.path.relpath(workspace.disk.resolve(path), workspace.disk.root)):
        raise Refused(f"{named} is a link to something that is hidden, or is not a note")
    return path


def is_permitted(workspace: Workspace, named: str) -> bool:
    try:
        permitted(workspace, named)
    except Refused:
        return False
    return True


@query
def require_sound_scanner(workspace: Workspace) -> None:
    """Without the workspace's own patterns, a secret could pass unrecognised."""
    if workspace.scanner.fault:
        raise Refused(f"the secret scan is degraded: {workspace.scanner.problem}")
