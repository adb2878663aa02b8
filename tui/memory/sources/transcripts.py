"""SRT and VTT subtitles, as paragraphs under time marks."""

import html
import re

import pysubs2

from tui.errors import Refused
from tui.memory.pages.hashing import source_hash
from tui.memory.sources.details import Document
from tui.memory.sources.marks import mark
from tui.text import one_line, unix_newlines

_PARAGRAPH_SECONDS = 30


def read_transcript(text: str, kind: str) -> Document:
    # The parser would take a VTT note, or the next cue's name, for more of the speech.
    cues = re.findall(r"(?m)^[\d:., ]+-->.*(?:\n(?!.*-->).+)*", unix_newlines(text))
    spoken = re.sub(r"<v(?:\.\S+)? ([^<>]+)>", r"\1: ", "\n\n".join(cues))
    events = pysubs2.SSAFile.from_string(re.sub(r"<[\d:.]+>", "", spoken), format_=kind).events
    if not events:
        raise Refused(f"it holds no {kind.upper()} cues")
    paragraphs: list[tuple[int, list[str]]] = []
    before: list[str] = []
    for event in events:
        lines = [one_line(html.unescape(line)) for line in event.plaintext.split("\n")]
        # Automatic captions roll: each cue begins with the line that ended the one before.
        fresh = [line for line in (lines[1:] if lines[:1] == before[-1:] else lines) if line]
        before, second = [line for line in lines if line], event.start // 1000
        if fresh and (not paragraphs or second - paragraphs[-1][0] >= _PARAGRAPH_SECONDS):
            paragraphs.append((second, []))
        if fresh:
            paragraphs[-1][1].extend(fresh)
    marked = "\n".join(
        f"{mark(f'{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}')}\n{' '.join(lines)}\n"
        for at, lines in paragraphs
    )
    return Document(marked, outline=(), known_as=source_hash(text))  # As abcd hashes the file.
