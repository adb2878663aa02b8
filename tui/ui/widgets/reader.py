"""The reader, with the keys that move through it."""

from tui.ui.reading import reader
from tui.ui.widgets.table import MOVES


class Reader(reader.Reader, inherit_bindings=False):
    BINDINGS = [*MOVES]
