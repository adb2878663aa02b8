"""A review's sounds: when they play, and saying once why they cannot."""

import asyncio
import posixpath
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from tui.cards.prompts.prompt import Recording, Sound, Speech
from tui.core.errors import NothingToDo, StudydeskError
from tui.notes.use_cases import media
from tui.ui.shell import shell
from tui.ui.sound.player import Clip, Player

_LARGEST_MIB = 64


class Listening:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._api, self._say, self._loop = shell().api, say, asyncio.get_running_loop()
        self._said: set[str] = set()
        self.player = Player(self._report)

    def offer(self, sounds: Sequence[Sound], note: str) -> None:
        """For a side that has just been shown. What was playing stops, even if it has none."""
        self.player.play(self._playable(sounds if self._api.settings.cards_autoplay else (), note))

    def replay(self, sounds: Sequence[Sound], note: str) -> None:
        self._said.clear()  # A key that does nothing must say why.
        self.player.play(self._playable(sounds, note), is_asked_for=True)

    def _playable(self, sounds: Sequence[Sound], note: str) -> list[Clip | Speech]:
        return [each if isinstance(each, Speech) else self._clip(each, note) for each in sounds]

    def _clip(self, recording: Recording, note: str) -> Clip:
        def load() -> bytes:
            try:
                with closing(self._api):  # The player's thread has its own connection to the index.
                    found = self._api.read(
                        media.find(recording.target, note, recording.is_markdown)
                    )
                    return self._api.read(media.contents(found.path, _LARGEST_MIB << 20))
            except StudydeskError as error:
                raise NothingToDo(f"a sound was not played: {error}") from None

        return Clip(posixpath.splitext(recording.target)[1].lower(), load)

    def _report(self, trouble: str) -> None:
        with suppress(RuntimeError):  # The app has closed.
            self._loop.call_soon_threadsafe(self._say_once, trouble)

    def _say_once(self, trouble: str) -> None:
        if trouble not in self._said:
            self._said.add(trouble)
            self._say(trouble)
