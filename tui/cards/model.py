"""A card, how its id is made, and the types that front ends use to ask for cards."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tui.core.files.disk import digest
from tui.core.markdown.lines import ATX_HEADING
from tui.core.text import one_line

Form = Literal["question", "reversed", "cloze"]
Phase = Literal["new", "learning", "review", "relearning"]

SESSION_DECK = "Sessions"  # For the cards of a session whose topic has no note.

_ROOTS = ("", "flashcards/")
_IMPORTED = re.compile("anki-[0-9a-f]{12}")
# A gap that was added here may end in a hash of six characters, which can all be digits.
_NUMBERED = re.compile(_IMPORTED.pattern + "-([1-9][0-9]{0,4})")
_GENERATED = re.compile("(?:anki|list)-[0-9a-f]{12}")


class Seed(NamedTuple):
    """Where another program's schedule left a card. It gives an ease, or else a memory state."""

    due_day: int  # Days from 1970.
    interval: int
    ease: float = 0.0
    stability: float = 0.0
    difficulty: float = 0.0
    lapses: int = 0


class Due(NamedTuple):
    """When another program would have asked a card next. It says nothing of its memory."""

    phase: Phase
    day: int
    at: int  # In milliseconds.
    step: int | None  # Of learning or relearning.


class Deletion(NamedTuple):
    answer: str
    hint: str
    label: str  # Its number, or a letter for each sibling: "a" asks, "s" shows, "h" hides.


class Cue(NamedTuple):
    """Asks for speech in a language or, with none, for the answer to be typed."""

    language: str = ""
    text: str = ""  # What is spoken or typed, if that is not what the card says.
    on_back: bool = False
    gap: int = 0  # The number of the only gap that it is for.
    speed: float = 1.0
    ignores_accents: bool = False
    after: int = 0  # How many of its side's pictures and sounds come before it.

    @property
    def is_speech(self) -> bool:
        return bool(self.language)


class Card(NamedTuple):
    id: str  # The parser sets it to `key`. The index replaces that with its history's id.
    family: str  # Shared by siblings.
    path: str
    line: int  # In the file, counted from 1.
    source: str  # The whole lines that it shares with its siblings.
    form: Form
    sibling: int
    front: str
    back: str
    decks: tuple[str, ...]
    tags: tuple[str, ...] = ()
    seed: Seed | None = None
    pieces: tuple[str | Deletion, ...] = ()  # Of a cloze.
    extra: str = ""  # What a cloze adds to its back.
    asked: str = ""  # The words that a cloze hides.
    key: str = ""  # Made from its block id, or else from its front.
    block: str = ""  # Its block id.
    headings: tuple[str, ...] = ()  # Those above it, outermost first.
    before_notes: bool = False  # Whether it ends at a blank line because other notes follow.
    origin: str = ""  # The link to where it came from. It is on neither side.
    cues: tuple[Cue, ...] = ()
    gaps: tuple[str, ...] = ()  # The parts of `asked`, if it has several.

    @property
    def deck(self) -> str:
        return self.decks[0]

    @property
    def answer(self) -> str:
        return self.asked or self.back


class Problem(NamedTuple):
    file: str
    line: int
    message: str


class Found(NamedTuple):
    cards: Sequence[Card] = ()
    problems: Sequence[Problem] = ()
    topic_id: str = ""  # The topic that the note is, or that the session was about.


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text))


def hashed_id(front: str, sibling: int) -> str:
    return digest(normalised(front), sibling)[:16]


def named_id(block_id: str, sibling: int) -> str:
    return f"{block_id}-{sibling + 1}" if sibling else block_id


def family_of(first_id: str) -> str:
    """The cards of one Anki note stay siblings, even when each is written by itself."""
    imported = _GENERATED.match(first_id)
    return imported[0] if imported else first_id


def is_generated(block_id: str) -> bool:
    """Whether an import wrote it, from Anki or from a word list."""
    return _GENERATED.match(block_id) is not None


def is_imported(card_id: str) -> bool:
    return _IMPORTED.match(card_id) is not None


def ordinal_of(card_id: str) -> int:
    """Which of its Anki note's cards it is, from 0. Any other card is a first."""
    numbered = _NUMBERED.fullmatch(card_id)
    return int(numbered[1]) - 1 if numbered else 0


def in_deck(decks: Iterable[str], wanted: str) -> bool:
    """Whether any deck is `wanted` or inside it: `a` matches `a/b`, and `flashcards/a` too."""
    path = wanted.casefold().strip("#/") + "/"
    names = (f"{deck.casefold()}/" for deck in decks)
    return any(name.removeprefix(root).startswith(path) for name in names for root in _ROOTS)


def wording(card: Card) -> str:
    return normalised(f"{card.front} {card.back}")


def twin_numbers(places: Sequence[tuple[Card, str]]) -> list[int]:
    """Number the different cards among those that share a key. Each is given with its note.

    One front with another answer is another card, if it is in another note or under another
    heading. Exact copies are one card, and a block id names only one.
    """
    if len(places) == 1 or places[0][0].block:
        return [0] * len(places)
    seen: dict[object, int] = {}
    numbers, cards = [], 0
    for card, home in places:
        own_heading = card.line if ATX_HEADING.match(card.front) else 0
        text, place = wording(card), (home, card.headings, own_heading)
        number = seen.setdefault(text, seen.get(place, cards))
        seen.setdefault(place, number)
        numbers.append(number)
        cards = max(cards, number + 1)
    return numbers


def clashes(cards: Iterable[Card]) -> list[Problem]:
    """Cards that share an id but differ. Exact copies are simply one card."""
    first: dict[str, Card] = {}
    problems = []
    for card in cards:
        other = first.setdefault(card.id, card)
        if wording(card) != wording(other):
            same, cure = (
                ("block id", "give one another")
                if card.block
                else ("front", "reword one, or put it under another heading")
            )
            message = f"a different card at {other.path}:{other.line} has the same {same}; {cure}"
            problems.append(Problem(card.path, card.line, message))
    return list(dict.fromkeys(problems))


class Scope(NamedTuple):
    """Which cards. Each part that is given narrows them."""

    deck: str = ""
    topic_id: str = ""  # The cards that belong to it.
    files: tuple[str, ...] = ()


class Deck(NamedTuple):
    name: str
    total: int
    due: int
    new: int


EVERYTHING = Scope()


class CardInfo(NamedTuple):
    """A card and its schedule, as screens and JSON show them."""

    id: str
    file: str
    line: int
    deck: str
    front: str
    back: str
    state: str
    due: str | None
    stability: float | None
    difficulty: float | None
    reviews: int
    lapses: int
    suspended: bool
    leech: bool
    due_day: str | None
