"""The real app in a pseudo-terminal, stopped while someone is typing."""

import shlex
import signal
import sys

import pytest

from tests.study import helpers as given
from tests.terminal import STUDYDESK, Terminal
from tui.workspace.rescue import rescued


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


def stop(terminal, how):
    if how.startswith("SIG"):
        terminal.signal(getattr(signal, how))
    elif how == "closed window":
        terminal.hang_up()
    else:
        terminal.type("\x11")
    terminal.wait_for_exit()


@pytest.mark.parametrize("how", ["SIGTERM", "SIGHUP", "SIGINT", "closed window", "ctrl+q"])
def test_stopping_loses_nothing(desk, typing, how):
    typing.type("every last word")
    typing.wait_for("every last word")
    stop(typing, how)
    assert (notes(desk), rescued()) == (["every last word"], [])
    assert "Traceback" not in typing.text()


@pytest.mark.parametrize("how", ["SIGTERM", "SIGINT", "closed window"])
def test_a_page_being_written_is_copied_aside_and_named_at_the_next_start(desk, how):
    with Terminal([*STUDYDESK, "-C", desk.root]) as terminal:
        terminal.wait_for("Welcome")
        terminal.type("3nOolong")
        terminal.wait_for("Oolong")
        stop(terminal, how)
    (copy,) = rescued()
    assert (copy.read_text(), copy.stat().st_mode & 0o777) == ("# Oolong", 0o600)
    with Terminal([*STUDYDESK, "-C", desk.root]) as terminal:
        terminal.wait_for("Text that was not saved")


def test_ctrl_c_in_the_users_editor_stops_only_the_editor(desk):
    given.topic(desk)
    editor = shlex.join([sys.executable, "-c", "print('editing'); input()"])
    with Terminal([*STUDYDESK, "-C", desk.root], env={"EDITOR": editor}) as terminal:
        terminal.wait_for("Knots")
        terminal.type("e")
        terminal.wait_for("editing")
        terminal.type("\x03")
        terminal.wait_for("Knots")
        terminal.type("\r")
        terminal.wait_for("Studying")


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
