"""A host command runs in an empty folder, so its relative paths are first made absolute."""

import os
import shutil
from collections.abc import Sequence


def anchored(command: Sequence[str]) -> list[str]:
    program, *arguments = command
    located = program if "/" in program else shutil.which(program)  # PATH can be relative too.
    return [_absolute(located) if located else program, *map(_argument, arguments)]


def _argument(word: str) -> str:
    if not word.startswith("-"):
        return _absolute(word) if _is_path(word) else word
    flag, _, value = word.partition("=")
    return f"{flag}={_absolute(value)}" if _is_path(value) else word


def _is_path(word: str) -> bool:
    """A plain word, such as `run` in `ollama run`, is no path even if a file has that name."""
    if f"{word}/".startswith(("./", "../")) and " " not in word:
        return True
    if "/" in word:
        return os.path.exists(word)
    return "." in word and os.path.isfile(word)


def _absolute(path: str) -> str:
    return path if os.path.isabs(path) else os.path.join(os.getcwd(), path)
