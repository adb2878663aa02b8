"""Text boxes that keep exactly what is typed or pasted, and show control characters harmlessly."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.geometry import Offset
from textual.widgets import Input, TextArea

from tui.text import printable


class _Printable(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


def _joined(text: str) -> str:
    lines = text.splitlines()
    return " ".join(filter(None, map(str.strip, lines))) if len(lines) > 1 else "".join(lines)


class LineBox(Input):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, _Printable(), compact=True, select_on_focus=False)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.text = _joined(event.text)  # Textual's handler, which runs next, keeps one line.

    def action_paste(self) -> None:
        self.replace(_joined(self.app.clipboard), *self.selection)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "submit"  # Enter belongs to what holds the box, which names its use.


class TextBox(TextArea):
    DEFAULT_CSS = "TextBox { min-width: 10; }"  # Textual cannot wrap a placeholder to no width.

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder, highlight_cursor_line=False)
        self.cursor_blink = False
        self._loaded = self._as_loaded = ""
        self.load(text)

    def load(self, text: str) -> None:
        self.load_text(text)
        self._loaded, self._as_loaded = text, self.text

    @property
    def words(self) -> str:
        """The text. Loading evens out rare line separators, which alone is not an edit."""
        text = self.text
        return self._loaded if text == self._as_loaded else text

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """An undo that hides the scrollbar gets here while the cursor is still past the end."""
        if self.cursor_location[0] >= self.document.line_count:
            return Offset()
        return super().scroll_cursor_visible(center, animate)

    def get_line(self, line_index: int) -> Text:
        return Text(printable(self.document.get_line(line_index)), end="", no_wrap=True)
