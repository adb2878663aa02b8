"""The one editor, for session notes, notes and pages."""

from collections.abc import Callable, Iterable

from tui.api import browsing
from tui.ui.editing.editor import MarkdownEditor
from tui.ui.editing.highlighting import Mark
from tui.ui.shell import InShell, read


class Editor(InShell, MarkdownEditor):
    def __init__(
        self,
        text: str = "",
        placeholder: str = "",
        marks: Callable[[str], Iterable[Mark]] | None = None,
    ) -> None:
        super().__init__(text, placeholder, lambda typed: read(browsing.completions(typed)), marks)
