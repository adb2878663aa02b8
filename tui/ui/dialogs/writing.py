"""Writing a page's text."""

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult
from textual.widgets.text_area import Selection

from tui.ui.dialogs.dialog import Answer, Dialog
from tui.ui.dialogs.form import Field, FieldRow
from tui.ui.keys import bind
from tui.ui.widgets.text_boxes import TextBox


class Writing(Dialog[Answer]):
    BINDINGS = [bind("writing.save", "ctrl+s", "Save")]
    AUTO_FOCUS = "TextBox"

    def __init__(
        self,
        title: str,
        text: str,
        save: Callable[..., Awaitable[Answer | None]],
        fields: Sequence[Field] = (),
    ) -> None:
        """`save` gets the text, then one value for each field."""
        super().__init__(title, "full")
        self._original, self._save = text, save
        self._rows = [FieldRow(field) for field in fields]
        self.box = TextBox(text)
        self.box.selection = Selection.cursor(self.box.document.end)

    def contents(self) -> ComposeResult:
        yield from self._rows
        yield self.box

    def on_mount(self) -> None:
        self.call_after_refresh(self.box.scroll_cursor_visible)

    @property
    def unsaved(self) -> str:
        return self.box.words if self.box.words != self._original else ""

    def action_save(self) -> None:
        self.attempt(self._saved)

    async def _saved(self) -> Answer | None:
        """The box takes no words meanwhile, since it would close without saving them."""
        self.box.read_only = True
        try:
            return await self._save(self.box.words, *(row.box.value.strip() for row in self._rows))
        finally:
            self.box.read_only = False
