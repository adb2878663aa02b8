"""The one editor, for session notes, notes and pages."""

from tui.ui.editing.editor import MarkdownEditor
from tui.ui.shell import InShell


class Editor(InShell, MarkdownEditor):
    pass
