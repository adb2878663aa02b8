"""Keys on the Notes screen, in a workspace with `Notes/Area K/Note N.md` for N up to 4,999."""

QUICK_OPEN, ERASE_LINE, ESCAPE = "\x0f", "\x15", "\x1b"
AREAS = 50


def _typing_names(terminal, answer, lead):
    """Only the key that completes a name is timed, since only its answer is known."""
    times = []
    for number in range(4001, 4960, 37):
        *start, last = f"{lead}note {number}"
        terminal.type(ERASE_LINE + "".join(start))
        terminal.read_for(0.4)
        times.append(answer(terminal, last, f"Note {number}"))
    return times


def measure_notes(terminal, answer):
    """Yields a name and its milliseconds. It leaves the app on the Notes screen, with no change."""
    answer(terminal, f"{QUICK_OPEN}note 0\r", "Note 0.md")
    below = range(AREAS, 100 * AREAS, AREAS)
    yield "opening a note", [answer(terminal, "j", f"Note {n}.md") for n in below]
    answer(terminal, QUICK_OPEN, "Open a note")
    yield "quick open", _typing_names(terminal, answer, "")
    answer(terminal, "\r", ".md")
    answer(terminal, "w", "Save")
    yield "[[ completion", _typing_names(terminal, answer, "[[")
    answer(terminal, "]]", "]]")
    answer(terminal, ESCAPE, "Not saved")
    answer(terminal, "y", "Folders")
