"""The reader, with the keys that move through it and follow its links."""

from textual.message import Message

from tui.ui.keys import bind
from tui.ui.reading import reader
from tui.ui.widgets.table import MOVES


class Reader(reader.Reader, inherit_bindings=False):
    BINDINGS = [*MOVES, bind("list.links", "l", "Links", "Follow a link of the text in focus")]

    class LinksWanted(Message):
        def __init__(self, shown_by: "Reader") -> None:
            super().__init__()
            self.reader = shown_by

    def announce(self, message: Message) -> None:
        """The main screen follows links, also those of a dialog above it."""
        self.app.screen_stack[0].post_message(message)

    def action_links(self) -> None:
        self.announce(self.LinksWanted(self))
