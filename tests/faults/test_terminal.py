"""The real app in a pseudo-terminal, stopped while someone is typing."""

import signal
import sys

import pytest

from tests.study import helpers as given
from tests.terminal import STUDYDESK, Terminal


@pytest.fixture
def typing(desk):
    given.topic(desk)
    with Terminal([*STUDYDESK, "-C", desk.root]) as terminal:
        terminal.wait_for("Knots")
        terminal.type("\r")
        terminal.wait_for("Studying")
        yield terminal


def notes(desk):
    return [draft.notes for draft in desk.workspace.study().own_drafts]


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP", "closed window", "ctrl+q"])
def test_stopping_loses_nothing(desk, typing, stop):
    typing.type("every last word")
    typing.wait_for("every last word")
    if stop.startswith("SIG"):
        typing.signal(getattr(signal, stop))
    elif stop == "closed window":
        typing.hang_up()
    else:
        typing.type("\x11")
    typing.wait_for_exit()
    assert notes(desk) == ["every last word"]
    assert "Traceback" not in typing.text()


def test_the_notes_are_saved_when_drawing_fails_before_the_hang_up_is_heard(desk):
    given.topic(desk)
    deaf = "from signal import *; pthread_sigmask(SIG_BLOCK, [SIGHUP]); import tui.__main__"
    with Terminal([sys.executable, "-c", deaf, "-C", desk.root]) as terminal:
        terminal.wait_for("Knots")
        terminal.type("\rlast words")
        terminal.wait_for("last words")
        terminal.hang_up()
        terminal.signal(signal.SIGTERM)
        terminal.wait_for_exit()
    assert notes(desk) == ["last words"]


def test_steady_typing_is_saved_as_it_goes_so_a_kill_loses_only_the_last_of_it(desk, typing):
    typed, saves = "", set()
    while len(saves) < 3:  # With no pause in the typing for a save to wait for.
        word = f"w{len(typed)}x"
        typing.type(f"{word}\r")
        typing.wait_for(word)
        typed += f"{word}\n"
        saves.update(notes(desk))
    typing.signal(signal.SIGKILL)
    typing.wait_for_exit()
    (kept,) = notes(desk)
    assert typed.startswith(kept) and len(kept) >= max(map(len, saves))
    desk.run(desk.study.end())
    assert kept.strip() in given.recorded_text(desk)
