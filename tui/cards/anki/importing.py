"""The steps that bring converted cards into a workspace. They only ever create files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from tui.cards import log
from tui.cards.anki.converting import MEDIA, Converted, Entry, address, safe_name, with_hash
from tui.cards.history import histories
from tui.cards.log import Event
from tui.cards.reading import find_cards
from tui.clock import SECOND
from tui.errors import Refused
from tui.files.disk import MIB, NOTE_LIMIT, File, fingerprint
from tui.files.steps import Create, Step
from tui.markdown.editing import render_note
from tui.text import numbered, one_line

DEFAULT_FOLDER = "Anki"
CARDS_IN_A_NOTE = 500
EVENTS_IN_A_FILE = 10_000

Read = Callable[[str, int], File]  # A path and a size limit, as `Disk.read` takes them.


class Imported(NamedTuple):
    steps: list[Step]
    cards: int  # What these steps add.
    reviews: int
    already_here: int  # Cards.
    skipped: Counter[str]


def import_steps(
    converted: Converted,
    folder: str,
    read: Read,
    known: Container[str] = (),
    logged: Iterable[Event] = (),
) -> Imported:
    """Media, then history, then notes: a card never appears without the other two.

    `known` and `logged` are the workspace's card ids and events. They keep out cards that were
    moved since an earlier import, and reviews that went to Anki from here.
    """
    place = PurePosixPath(folder)
    if place.is_absolute() or any(part.startswith(".") for part in place.parts):
        raise Refused(f"{folder}: import into a visible folder inside the workspace")
    decks = defaultdict(list)
    for entry in converted.entries:
        decks[entry.deck].append(entry)
    spellings: dict[str, str] = {}  # Names that differ only in case are one on most disks.
    names = {deck: safe_name(deck.replace("/", " - ")) for deck in decks}
    stems = {deck: spellings.setdefault(name.casefold(), name) for deck, name in names.items()}
    present = {name for stem in set(stems.values()) for name in _ids_in(place, stem, read)}
    for deck, entries in decks.items():
        decks[deck] = [e for e in entries if not any(i in known or i in present for i in e.ids)]
    fresh = [entry for entries in decks.values() for entry in entries]
    steps, renamed = _media_steps(converted, fresh, place, read)
    # A card that is here already needs no estimate of its memory.
    events = [event for event in converted.events if not (event.data and event.card in known)]
    history, reviews = _log_steps(events, list(logged), read)
    steps += history
    taken: set[str] = set()
    for deck, entries in decks.items():
        for texts in _note_sized(_relinked(entry, renamed) for entry in entries):
            paths = _note_paths(place, stems[deck])
            path = next(p for p in paths if p.casefold() not in taken and not read(p, 0).exists)
            taken.add(path.casefold())
            title = one_line(deck.rpartition("/")[2])
            note = render_note({"deck": deck}, "\n\n".join([f"# {_plain(title)}", *texts]) + "\n")
            steps.append(Create(path, note.encode(errors="replace")))
    added, total = (sum(len(e.ids) for e in entries) for entries in (fresh, converted.entries))
    skipped = converted.skipped.copy()
    for entry in converted.entries:  # A cloze that gained a deletion in Anki is not rewritten.
        absent = sum(name not in known and name not in present for name in entry.ids)
        if 0 < absent < len(entry.ids):
            skipped["deletions that a cloze already here does not have"] += absent
            total -= absent
    return Imported(steps, added, reviews, total - added, skipped)


def _plain(title: str) -> str:
    return "".join(f"\\{char}" if char in "\\`*_[]<$%#" else char for char in title)


def _note_paths(place: PurePosixPath, stem: str) -> Iterator[str]:
    return (str(place / f"{name}.md") for name in numbered(stem, " "))


def _ids_in(place: PurePosixPath, stem: str, read: Read) -> Iterator[str]:
    for path in _note_paths(place, stem):
        if not (file := read(path, NOTE_LIMIT)).exists:
            return
        yield from (card.id for card in find_cards(path, {}, file.required().text).cards)


def _note_sized(texts: Iterable[str]) -> Iterator[list[str]]:
    held: list[str] = []
    size = 0
    for text in texts:
        held.append(text)
        size += len(text.encode(errors="replace"))
        if len(held) == CARDS_IN_A_NOTE or size > MIB:
            yield held
            held, size = [], 0
    if held:
        yield held


def _media_steps(
    converted: Converted, entries: list[Entry], place: PurePosixPath, read: Read
) -> tuple[list[Step], dict[str, str]]:
    """Also the files that had to take another name, because a different file has theirs."""
    steps: list[Step] = []
    renamed = {}
    for name in sorted({name for entry in entries for name in entry.media}):
        data = converted.media[name]
        file = read(str(place / MEDIA / name), len(data))
        if file.exists and (file.fault or file.data != data):
            renamed[name] = with_hash(name, data)
            file = read(str(place / MEDIA / renamed[name]), 0)
        if not file.exists:
            steps.append(Create(file.path, data))
    return steps, renamed


def _relinked(entry: Entry, renamed: dict[str, str]) -> str:
    text = entry.text
    for name in entry.media & renamed.keys():
        text = text.replace(f"]({address(name)})", f"]({address(renamed[name])})")
    return text


def _log_steps(events: list[Event], logged: list[Event], read: Read) -> tuple[list[Step], int]:
    """A file is named by its content, so two clones that import one package do not conflict."""
    have = {(event.card, event.kind, event.at // SECOND) for event in logged}
    for card, history in histories(logged).items():
        have.update((card, event.kind, event.at // SECOND) for event in history)
    fresh = sorted(e for e in events if (e.card, e.kind, e.at // SECOND) not in have)
    steps: list[Step] = []
    reviews = 0
    for start in range(0, len(fresh), EVENTS_IN_A_FILE):
        batch = fresh[start : start + EVENTS_IN_A_FILE]
        data = b"".join(map(log.as_line, batch))
        path = f"{log.FOLDER}/anki-{fingerprint(data)[:16]}.jsonl"
        if not read(path, 0).exists:
            steps.append(Create(path, data))
            reviews += sum(event.kind == "grade" for event in batch)
    return steps, reviews
