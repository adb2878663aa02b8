"""What the main screen expects of a pane."""

from textual.containers import Container
from textual.widget import Widget

from tui.ui.core import InCore
from tui.ui.editor_command import open_in_editor
from tui.ui.keys import bind
from tui.workspace.monitor import SNAPSHOT

EDIT = bind("file.edit", "e", "Edit", "Open the file in your own editor")


class Pane(InCore, Container):
    BINDINGS = [EDIT]
    FOLLOWS: tuple[str, ...] = (SNAPSHOT,)  # The events that change what it shows.

    def update(self, event: str) -> None:
        """Show the latest state. Called only while visible, and once there is a snapshot."""
        raise NotImplementedError

    @property
    def first_focus(self) -> Widget:
        raise NotImplementedError

    @property
    def place(self) -> tuple[str, int] | None:
        """The file under the cursor, and a line in it."""
        return None

    def reveal(self, path: str) -> None:
        """Put the cursor on a file."""

    def applies(self, action: str) -> bool:
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.core.monitor.snapshot is None:
            return False
        return self.place is not None if action == "edit" else self.applies(action)

    def action_edit(self) -> None:
        if self.place:
            self.core.launch(open_in_editor(self.core, *self.place))
