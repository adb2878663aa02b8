"""The system's voices: `say` on macOS, and eSpeak elsewhere."""

import re
import subprocess
from functools import cache

from tui.cards.prompts.prompt import Speech
from tui.core.system import programs
from tui.core.system.commands import VOICES, find_program

_WORDS_A_MINUTE = 175
_LISTING_SECONDS = 10
_SAY_VOICE = re.compile(r"^(\w.*?)\s+([a-z]{2,3}[_-]\w+)\s+#", re.M)
_ESPEAK_VOICE = re.compile(r"^ *(\d+) +(\w\S*) +\S+ +\S+ +(\w\S*)(.*)", re.M)
_ALSO = re.compile(r"\((\S+) (\d+)\)")
# Both programs take `[[…]]`, and eSpeak also a control character, as an instruction.
_INSTRUCTIONS = re.compile(r"[\[\]\x00-\x1f]")


def program() -> str | None:
    return next(filter(find_program, VOICES), None)


def _tag(language: str) -> str:
    return language.lower().replace("_", "-")


def voices_in(listing: str, program: str) -> dict[str, str]:
    """The best voice for each language, from what the program prints."""
    if program == "say":
        ranked = [(0, tag, name) for name, tag in _SAY_VOICE.findall(listing)]
        # The voices with a language after their name, and the novelties, are seldom the best.
        ranked.sort(key=lambda voice: (voice[2] != "Samantha", "(" in voice[2]))
    else:
        ranked = sorted(
            (int(rank), tag, file)
            for own_rank, own, file, others in _ESPEAK_VOICE.findall(listing)
            for tag, rank in [(own, own_rank), *_ALSO.findall(others)]
        )
    exact = {_tag(tag): name for _, tag, name in reversed(ranked)}
    return {_tag(tag).partition("-")[0]: name for _, tag, name in reversed(ranked)} | exact


@cache
def _installed(program: str) -> dict[str, str]:
    command = [program, "-v", "?"] if program == "say" else [program, "--voices"]
    try:
        listed = programs.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LISTING_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return voices_in(listed.stdout.decode(errors="replace"), program)


def voice_for(language: str, program: str) -> str | None:
    """One for the same country if there is one, but never one for another language."""
    voices, tag = _installed(program), _tag(language)
    return voices.get(tag) or voices.get(tag.partition("-")[0])


def script(speech: Speech) -> bytes:
    """The words, for a file. They never go on a command line."""
    return _INSTRUCTIONS.sub(" ", speech.text).encode(errors="replace")


def command(program: str, voice: str, speed: float, words: str, recording: str) -> list[str]:
    """`say` speaks the file `words` aloud. eSpeak writes `recording`, which is then played."""
    rate = str(round(_WORDS_A_MINUTE * min(max(speed, 0.5), 2.5)))
    if program == "say":
        return [program, "-v", voice, "-r", rate, "-f", words]
    return [program, "-v", voice, "-s", rate, "-b", "1", "-f", words, "-w", recording]
