"""Plays sounds one after another. A thread does all the work, so no key waits for it."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tui.cards.prompts.prompt import Speech
from tui.core.errors import NothingToDo, cause, needs_extra
from tui.core.system.commands import find_program
from tui.core.system.programs import Child
from tui.ui.sound import device, voices

BACKEND = ""  # One of miniaudio's, by name. With none, it chooses.

# For what miniaudio cannot play. A playlist in disguise must not make them use the network.
_PLAYERS = {
    "mpv": "--no-config --no-video --no-terminal --access-references=no --",
    "ffplay": "-nodisp -autoexit -protocol_whitelist file -i",
    "afplay": "",
}
_NO_DEVICE = "there is no sound device, so sounds are not played"
_POLL_SECONDS = 0.02


class Clip(NamedTuple):
    """A recording. Its file's name is not kept, since it may give the answer away."""

    suffix: str
    load: Callable[[], bytes]


class _Stopped(Exception):
    pass


class Player:
    def __init__(self, report: Callable[[str], None]) -> None:
        """`report` is told why a sound was not played. It is called from the player's thread."""
        self._report = report
        self._thread = ThreadPoolExecutor(1, "sound")
        self._stop = threading.Event()
        self._playing: Future[None] | None = None
        self._lacks_device = False

    @property
    def is_playing(self) -> bool:
        return self._playing is not None and not self._playing.done()

    def play(self, sounds: Sequence[Clip | Speech], is_asked_for: bool = False) -> None:
        """In place of whatever is playing. Only a key looks again for a missing device."""
        self.stop()
        if sounds and (is_asked_for or not self._lacks_device):
            self._lacks_device, self._stop = False, threading.Event()
            self._playing = self._thread.submit(self._play_all, sounds, self._stop)

    def stop(self) -> None:
        self._stop.set()

    def close(self) -> None:
        self.stop()
        self._thread.shutdown(wait=False)

    def _play_all(self, sounds: Sequence[Clip | Speech], stop: threading.Event) -> None:
        for sound in sounds:
            if stop.is_set() or self._lacks_device:
                return
            try:
                # On Windows, a player that was just stopped may still have its file open.
                with TemporaryDirectory(prefix="studydesk-", ignore_cleanup_errors=True) as folder:
                    if isinstance(sound, Speech):
                        self._speak(sound, Path(folder), stop)
                    else:
                        (file := Path(folder, f"sound{sound.suffix}")).write_bytes(sound.load())
                        self._play(file, stop)
            except _Stopped:
                return
            except Exception as error:
                self._report(cause(error))

    def _speak(self, speech: Speech, folder: Path, stop: threading.Event) -> None:
        if not (program := voices.program()):
            raise NothingToDo("there is no voice to read cards aloud: install espeak-ng")
        if not (voice := voices.voice_for(speech.language, program)):
            raise NothingToDo(f"{program} has no voice for {speech.language}")
        words, recording = folder / "words.txt", folder / "speech.wav"
        words.write_bytes(voices.script(speech))
        if _run(voices.command(program, voice, speech.speed, str(words), str(recording)), stop):
            raise NothingToDo(f"{program} could not read this card aloud")
        if recording.exists():
            self._play(recording, stop)

    def _play(self, file: Path, stop: threading.Event) -> None:
        if has_extra := find_spec("miniaudio") is not None:
            code = _run([sys.executable, "-P", device.__file__, str(file), BACKEND], stop)
            if code == device.NO_DEVICE:
                self._lacks_device = True
                raise NothingToDo(_NO_DEVICE)
            if code == 0:
                return
        kind = file.suffix[1:].upper()
        if player := next(filter(find_program, _PLAYERS), None):
            if _run([player, *_PLAYERS[player].split(), str(file)], stop):
                raise NothingToDo(f"{player} could not play this {kind} file")
        elif has_extra:
            raise NothingToDo(f"this {kind} file is damaged, or needs mpv or ffplay to play it")
        else:
            raise NothingToDo(f"sound {needs_extra('sound')}")


def _run(command: list[str], stop: threading.Event) -> int:
    """Return the exit code. The program has no terminal, so it can neither draw nor take keys."""
    if stop.is_set():
        raise _Stopped
    with (
        open(os.devnull, "r+b") as nothing,
        Child(command, stdin=nothing, stdout=nothing, stderr=nothing) as process,
    ):
        while process.poll() is None:
            if stop.wait(_POLL_SECONDS) or not threading.main_thread().is_alive():
                with suppress(OSError):  # It has just ended.
                    process.kill_all()  # What we started may be only the player's launcher.
                raise _Stopped
        return process.returncode
