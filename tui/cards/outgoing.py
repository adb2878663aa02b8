"""What may leave for Anki: whole cards and their files, and never a secret."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from tui.cards.model import Card
from tui.cards.prompts.prompt import with_answer_spelt_out
from tui.cards.store import found_in
from tui.cards.syntax.clozes import whole
from tui.cards.syntax.obsidian import plugin_settings
from tui.cards.syntax.reading import find_cards
from tui.core.context import Context
from tui.core.files.disk import LEDGER_LIMIT
from tui.core.layout.note_paths import is_note_folder, is_visible, name_key
from tui.core.redaction import redacted
from tui.notes.links import resolve
from tui.notes.use_cases.browsing import embedded


class Outgoing:
    def __init__(self, context: Context) -> None:
        context.scanner.require_sound()
        self._context = context

    def whole(self, held: Iterable[Card]) -> list[Card]:
        """Read cards again from their files, as the index holds only part of each."""
        context, redact = self._context, self._context.scanner.redact
        wanted = {(card.path, card.line, card.key): card for card in held}
        lines = {place[:2] for place in wanted}
        return [
            card._replace(id=known.id, decks=known.decks)
            for path in dict.fromkeys(path for path, *_ in wanted)
            for card in found_in(context, context.disk.read(path)).cards
            if (path, card.line) in lines
            and (known := wanted.get((path, card.line, redact(card.key))))
        ]

    def from_lines(self, siblings: list[Card], source: str) -> list[Card]:
        """As `whole`, if these are still their lines, without parsing the rest of the note."""
        first, settings = siblings[0], plugin_settings(self._context.disk)
        lines = self._context.disk.read(first.path).text.split("\n")[first.line - 1 :]
        if not source or not "\n".join([*lines, ""]).startswith(f"{source}\n\n"):
            return []
        found = find_cards(first.path, {}, f"{source}\n\n---", first.line, settings, True).cards
        if [(c.key, c.front, c.back) for c in found] != [
            (c.key, c.front, c.back) for c in siblings
        ]:
            return []
        pairs = zip(siblings, found, strict=True)
        return [c._replace(source=source, pieces=new.pieces, extra=new.extra) for c, new in pairs]

    def holds_secret(self, card: Card) -> bool:
        """A cloze's marks can split a secret in two, so scan its text without them too."""
        return self._context.scanner.holds_secret(f"{card.source}\n{whole(card.pieces)}")

    def ready(self, card: Card) -> Card:
        scanner, typed_decks = self._context.scanner, self._context.settings.cards_typed_decks
        decks, tags = redacted(scanner, (card.decks, card.tags))
        return with_answer_spelt_out(card, typed_decks)._replace(decks=decks, tags=tags)

    def embed(self, reference: str, source: str) -> tuple[str, str, str] | None:
        return embedded(reference, source).answer(self._context)  # As the reader shows it: masked.

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._context.disk.tree("", is_note_folder, is_visible).files:
            found[name_key(path)].append(path)
        return found

    def path_of(self, target: str, source: str, markdown: bool) -> str | None:
        return resolve(target, source, self._namesakes.get(name_key(target), ()), markdown=markdown)

    def media(self, target: str, source: str, markdown: bool) -> bytes | None:
        """The bytes of the file that a link means, unless it is text with a secret in it."""
        path = self.path_of(target, source, markdown)
        if not path or (file := self._context.disk.read(path, LEDGER_LIMIT)).fault:
            return None
        is_text = b"\0" not in file.data
        return None if is_text and self._context.scanner.holds_secret(file.data) else file.data

    def media_folders(self, cards: Iterable[Card]) -> set[str]:
        """Where a file that these cards lack is most likely to be put."""
        folders = {self._context.disk.root / posixpath.dirname(card.path) for card in cards}
        return {str(each) for folder in folders for each in (folder, folder / "media")}
