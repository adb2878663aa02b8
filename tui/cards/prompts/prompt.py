"""What a card asks for besides being read: sounds and speech to hear, and an answer to type."""

from collections.abc import Iterable
from typing import NamedTuple

from tui.cards.anki.field_html import PLAYED, bare_words
from tui.cards.model import Card, Cue, in_deck
from tui.cards.syntax.cues import BLANK
from tui.cards.syntax.hints import hints_in, without_hints
from tui.core.markdown.body import parse

LONGEST_ANSWER = 1000  # Characters. A longer answer is not typed.


class Recording(NamedTuple):
    target: str
    is_markdown: bool  # Whether its link is no wikilink.


class Speech(NamedTuple):
    text: str
    language: str
    speed: float = 1.0


Sound = Recording | Speech


class Wanted(NamedTuple):
    """The answer to type."""

    text: str
    ignores_accents: bool = False


class Prompt(NamedTuple):
    front: tuple[Sound, ...] = ()
    hint: tuple[Sound, ...] = ()
    back: tuple[Sound, ...] = ()
    wanted: Wanted | None = None


def with_answer_spelt_out(card: Card, typed_decks: Iterable[str]) -> Card:
    """For an export: if it is typed, one cue says exactly what."""
    answer = wanted(card, typed_decks)
    typing = [Cue(text=answer.text, ignores_accents=answer.ignores_accents)] if answer else []
    return card._replace(cues=(*(cue for cue in card.cues if cue.is_speech), *typing))


def prompt_of(card: Card, typed_decks: Iterable[str] = ()) -> Prompt:
    answer = wanted(card, typed_decks)
    if not card.cues and "![" not in card.front + card.back:
        return Prompt(wanted=answer)
    back, hint = without_hints(card.back), hints_in(card.back)
    speech = [cue for cue in card.cues if cue.is_speech]
    asked = [(cue.after, _speech(cue, card.front)) for cue in speech if not cue.on_back]
    told: list[tuple[int, Speech]] = []
    gaps: list[Sound] = []
    if card.form == "cloze":  # Its back is its front again, and then any extra text.
        filled, back = _parted_cloze(card.front, back)
        told = [(0, _speech(cue, filled)) for cue in speech if not (cue.on_back or cue.text)]
        gaps = [each for each in _sounds(filled, []) if each not in _sounds(card.front, [])]
    told += [(cue.after, _speech(cue, back)) for cue in speech if cue.on_back]
    return Prompt(
        _sounds(card.front, asked), _sounds(hint, []), (*gaps, *_sounds(back, told)), answer
    )


def wanted(card: Card, typed_decks: Iterable[str]) -> Wanted | None:
    """None also if the answer has no words, as when it is a picture."""
    of_decks = (Cue() for deck in typed_decks if in_deck(card.decks, deck))
    cue = next((cue for cue in (*card.cues, *of_decks) if not cue.is_speech), None)
    if cue is None:
        return None
    if cue.text:
        text = cue.text
    elif card.form == "cloze":  # As in Anki, a word that fills every gap is typed once.
        gaps = [bare_words(gap) for gap in card.gaps or [card.asked]]
        text = ", ".join(gaps[:1] if len(set(gaps)) == 1 else gaps)
    else:
        text = bare_words(without_hints(card.back))
    return Wanted(text, cue.ignores_accents) if 0 < len(text) <= LONGEST_ANSWER else None


def _parted_cloze(front: str, back: str) -> tuple[str, str]:
    paragraphs, length = back.split("\n\n"), front.count("\n\n") + 1
    return "\n\n".join(paragraphs[:length]), "\n\n".join(paragraphs[length:])


def _speech(cue: Cue, side: str) -> Speech:
    text = cue.text or bare_words(side).replace("[...]", BLANK)
    return Speech(text, cue.language, cue.speed)


def _sounds(side: str, speech: list[tuple[int, Speech]]) -> tuple[Sound, ...]:
    """In the order in which they are written. Each speech has the number of embeds before it."""
    embeds = (link for link in parse(side).links if link.kind in ("embed", "image"))
    placed: list[tuple[int, Sound]] = [(after, each) for after, each in speech if each.text]
    placed += [
        (place, Recording(link.target, link.is_markdown))
        for place, link in enumerate(embeds)
        if not link.external and PLAYED.search(link.target)
    ]
    return tuple(sound for _, sound in sorted(placed, key=lambda pair: pair[0]))
