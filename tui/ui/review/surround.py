"""What is drawn around a card: its header, the buttons below it, and the round's summary."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from tui.cards.log import GRADES
from tui.cards.schedule.scheduling import State
from tui.cards.use_cases.rounds import Round
from tui.core.text import count, duration, printable
from tui.ui import blocks
from tui.ui.shell import Shell
from tui.ui.widgets.line import pressing

_INKS = {"again": "bad", "hard": "warn", "good": "good", "easy": "accent"}


def header(deck: str, state: State, progress: Text, width: int) -> Text:
    leech = f"  forgotten {state.lapses} times: reword it?" if state.is_leech else ""
    right = Text.assemble((leech, "warn"), progress)
    left = Text(printable(deck), "accent")
    left.truncate(max(width - right.cell_len, 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, right)


class Buttons:
    """Each shows its key, and presses that key when it is clicked."""

    def __init__(self, shell: Shell, is_typing: bool) -> None:
        self._shell, self._is_typing = shell, is_typing

    def button(self, name: str, label: str, ink: str = "heading", note: str = "") -> Text:
        binding_id = f"reviewing.{name}"
        place = -1 if self._is_typing else 0  # A binding's last key is one that types nothing.
        key = self._shell.keys_for(binding_id)[place]
        button = Text.assemble((key, "key"), " ", (label, ink), (note, "muted"))
        button.stylize(pressing(self._shell.binding_for(binding_id).key.split(",")[place]))
        return button

    def switch(self) -> Text:
        """Between the box for a typed answer and the other keys."""
        other = "Other keys" if self._is_typing else "Type"
        return Text.assemble(("tab", "key"), (f" {other}", "muted"), style=pressing("tab"))

    def suggestion(self, grade: str) -> Text:
        return self.button("accept", grade.title(), _INKS[grade], ", or choose a grade")

    def grades(self, waits: Sequence[str], with_waits: bool) -> list[Text]:
        return [
            self.button(name, name.title(), ink, f" {wait}" if with_waits else "")
            for (name, ink), wait in zip(_INKS.items(), waits, strict=True)
        ]


def centred(buttons: Iterable[Text], width: int) -> Text:
    line = Text("   " if width < 90 else "      ").join(buttons)
    line.pad_left(max(width - line.cell_len, 0) // 2)
    return line


def summary(finished: Round) -> blocks.Blocks:
    grades, waiting = finished.grades, finished.queue.remaining
    lines = [Text("That is all for now.", "title"), blocks.GAP]
    if grades:
        recalled = sum(event.grade != GRADES["again"] for event in grades) / len(grades)
        took = duration(max(1, round(sum(event.duration for event in grades) / 60_000)))
        lines.append(Text(f"{count(len(grades), 'answer')} in {took}, {recalled:.0%} right."))
    if waiting:
        lines.append(Text(f"{count(waiting, 'card')} will be due again later today.", "muted"))
    return [*lines]
