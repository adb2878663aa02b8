"""Finding where each card of a note begins and ends: `Q:`, `C:` and the Obsidian plugin's forms."""

import re
from collections.abc import Mapping
from typing import Any

from tui.cards.model import SESSION_DECK, Card, Cue, Found, is_generated
from tui.cards.syntax import inline_fields, marks
from tui.cards.syntax.building import UNREAD_GAP, CardBuilder
from tui.cards.syntax.cues import cues_in, note_cues
from tui.cards.syntax.inline_fields import Line
from tui.cards.syntax.marks import BLANK, BLOCK_ID, COMMENT, MARKER, MaskedText
from tui.cards.syntax.obsidian import PluginSettings
from tui.cards.syntax.origin import origin_in
from tui.core.markdown.inline import TAG
from tui.core.markdown.lines import ATX_HEADING

_TAGS = re.compile(rf"(?:(?!#\d++(?!\S)){TAG.pattern}(?:[ \t]++|$))++", re.M)  # "#1" is no tag.
_ONLY_COMMENTS = re.compile(rf"\s*+{COMMENT}[ {COMMENT}]*+\s*")
_TOML_HEADER = re.compile(r"---\n(?:\w+ *=.*\n)+---")
_TOML_NAME = re.compile(r"""---\n(?:[^-\n].*\n)*?name *= *(["'])(.+?)\1""")


def reads_plugin_forms(
    fields: Mapping[str, Any], body: str, settings: PluginSettings, is_session: bool
) -> bool:
    if is_session or settings.folders_are_decks or settings.property_decks(fields):
        return True
    tags = marks.masked(body)[1].tags if settings.may_be_tagged(body) else []
    return any(settings.is_deck_tag(tag.name) for tag in tags)


class CardReader:
    def __init__(
        self,
        path: str,
        fields: Mapping[str, Any],
        text: str,
        first_line: int,
        settings: PluginSettings,
        is_session: bool,
    ) -> None:
        self.path, self.settings = path, settings
        self.note = note = MaskedText(text, first_line)
        self.text, self.mask, self.rows, self.starts = text, note.mask, note.rows, note.starts
        self.built = CardBuilder(path, note, settings)
        tags = [tag.name for tag in note.tags if settings.is_deck_tag(tag.name)]
        self.decks = settings.property_decks(fields) or tuple(tags[:1])
        self.plugin_forms = bool(self.decks) or is_session or settings.folders_are_decks
        folder, _, name = re.sub(r"(?i)\.md$", "", path).rpartition("/")
        if settings.folders_are_decks and not is_session:
            self.decks = (folder or name,)
        self.decks = self.decks or (SESSION_DECK if is_session else name,)
        toml = _TOML_NAME.match(text)
        named = toml[2] if toml else fields.get("deck")
        if isinstance(named, list) and named:  # Obsidian's property of the type List.
            named = named[0]
        self.named_deck = str(named).strip() if isinstance(named, str | int) else ""
        self.note_cues = note_cues(fields)
        self.may_run_on = not is_session  # Whether a blank line can be part of an answer.
        self.ran_on = False  # Whether one might have been.
        self.before_notes: set[int] = set()  # First rows of the cards that end at a blank line.
        self.card_rows: set[int] = set()  # Including those of malformed cards.

    def read(self) -> Found:
        """An answer runs on past a blank line only in a note that holds nothing but cards."""
        decks = self.decks
        self._read_rows()
        if self.ran_on and not self._is_only_cards():
            self.may_run_on, self.decks = False, decks
            self.built = CardBuilder(self.path, self.note, self.settings)
            self._read_rows()
        return Found(self.built.cards, self.built.problems)

    def _is_only_cards(self) -> bool:
        """Headings may stand between several cards. With only one card, they suggest prose."""
        header = _TOML_HEADER.match(self.text)
        may_have_headings = len({card.line for card in self.built.cards}) > 1
        return all(
            row in self.card_rows
            or self._says_nothing(row)
            or line.strip() == "---"
            or (may_have_headings and ATX_HEADING.match(line))
            for row, line in enumerate(self.rows)
            if not header or self.starts[row] >= header.end()
        )

    def _says_nothing(self, row: int) -> bool:
        words = self.rows[row].strip(BLANK)
        return not words or _TAGS.fullmatch(words) is not None

    def _read_rows(self) -> None:
        row = 0
        while row < len(self.rows):
            if MARKER.match(self.rows[row]):
                row = self._read_marked(row)
            elif not self.plugin_forms or self._ends_paragraph(row) or self._takes_decks(row):
                row += 1
            elif self.rows[row].strip(BLANK):
                row = self._read_paragraph(row)
            else:
                row += 1

    def _takes_decks(self, row: int) -> bool:
        """Whether this row is only tags. Those that name decks hold for the cards below."""
        if not _TAGS.fullmatch(self.rows[row].strip()):
            return False
        if not self.settings.folders_are_decks:
            names = TAG.findall(self.rows[row])
            self.decks = tuple(filter(self.settings.is_deck_tag, names)) or self.decks
        return True

    def _read_marked(self, first: int) -> int:
        kind = self.rows[first][0]
        answer, after = self._marked_extent(first)
        start, end = self.starts[first] + len("Q:"), self.starts[after] - 1
        self.card_rows.update(range(first, after))
        around = self.rows[max(first - 1, 0) : first + 2]
        if kind != "Q" and any(row.startswith("B:") for row in around):
            return first + 1  # One of a list of choices.
        if kind == "A" or (kind == "Q" and answer is None):
            missing = '"Q:" line before it' if kind == "A" else '"A:" line after it'
            self.built.report(self.note.line(first), f'this "{kind}:" has no {missing}')
            return first + 1
        end, block_id = self.note.less_block_id(start, end)
        last = self.mask.rfind("\n", start, end) + 1
        tags: tuple[str, ...] = ()
        if last and _TAGS.fullmatch(self.mask[last:end]):
            end, tags = last, tuple(TAG.findall(self.mask[last:end]))
        end, origin = self._less_origin(start, end)
        back = ""
        if answer is not None:
            back = self.note.shown(self.starts[answer] + len("A:"), end)
            end, front_id = self.note.less_block_id(start, self.starts[answer])
            block_id = block_id or front_id
        cues = self._cues(first, self.starts[after if answer is None else answer], after)
        card = self._draft(first, after, block_id, cues, tags)._replace(origin=origin)
        if kind == "Q":
            self.built.add_pair(card, self.note.shown(start, end), back)
        elif deletions := marks.gaps(self.mask[start:end]):
            self.built.add_cloze(card._replace(extra=back), start, end, deletions)
        elif marks.ANKI_CLOZE.search(self.mask, start, end):
            self.built.report(card.line, UNREAD_GAP)
        else:
            self.built.report(
                card.line, 'this "C:" has nothing in [brackets] outside code and maths'
            )
        return after

    def _less_origin(self, start: int, end: int) -> tuple[int, str]:
        """Return where a card ends without its `Source:` line, and that line's link."""
        words = self.mask[start:end].rstrip(BLANK)
        last = start + words.rfind("\n") + 1
        origin = origin_in(self.note.shown(last, end)) if last > start else ""
        if not origin or self.mask[start:last].rstrip(BLANK).endswith("\nA:"):  # It is the answer.
            return end, ""
        return last - 1, origin

    def _marked_extent(self, first: int) -> tuple[int | None, int]:
        """Return the row of the card's "A:", and the first row after the card."""
        answer, other_card, notes, row = None, None, None, first
        is_cloze = self.rows[first].startswith("C:")
        while True:
            if (is_cloze or answer) and (end := BLOCK_ID.search(self.mask, *self.note.bounds(row))):
                return answer, self._after_block(other_card, row, end[1])
            row += 1
            line = self.rows[row] if row < len(self.rows) else "---"
            if line.startswith("A:") and answer is None:
                answer, other_card, notes = row, None, None
            elif MARKER.match(line) or line.strip() == "---" or ATX_HEADING.match(line):
                is_closed = line.strip() == "---" and row < len(self.rows) and not other_card
                if notes is None or is_closed:
                    return answer, other_card or row
                self.ran_on = True
                if not self.may_run_on:
                    self.before_notes.add(first)
                return answer, (other_card or row) if self.may_run_on else notes
            elif not other_card and not self.rows[row - 1].strip():
                if self.plugin_forms and self._opens_plugin_card(row):
                    other_card = row
                elif notes is None and self._may_begin_notes(row):
                    notes = row

    def _after_block(self, other_card: int | None, last: int, block_id: str) -> int:
        """A block id closes a card, but never around a `::` card. An import's text is one card."""
        if other_card and not is_generated(block_id):
            holds_pair = any(self._split(row) for row in range(other_card, last + 1))
            return other_card if holds_pair else last + 1
        return last + 1

    def _may_begin_notes(self, row: int) -> bool:
        """Whether a row after a blank one may be prose: not if indented, or after a colon."""
        if self._says_nothing(row) or self.rows[row][0] in " \t":
            return False
        before = row - 1
        while not self.rows[before].strip(BLANK):
            before -= 1
        return not self.rows[before].rstrip(BLANK).endswith((":", "："))

    def _opens_plugin_card(self, first: int) -> bool:
        if not self.rows[first].strip():
            return False
        after, divider = self._paragraph_extent(first)
        mask = self.mask[self.starts[first] : self.starts[after]]
        if divider is not None or _TAGS.fullmatch(self.rows[first].strip()):
            return True
        is_pair = any(self._split(row) for row in range(first, after))
        return is_pair or bool(marks.highlighted(mask, self.settings))

    def _judged(self, row: int) -> Line:
        """Whether a line with `::` is a card or a field. A schedule or block id means a card."""
        line = self.rows[row]
        if "::" not in line:
            return Line.CARD
        start, end = self.note.bounds(row)
        verdict = inline_fields.judge(
            self.note.visible(start, end), self.rows[max(row - 1, 0) : row + 2]
        )
        if verdict is Line.CARD:
            return verdict
        is_scheduled = "<!--SR:" in self.text[start:end] or self.text.startswith("<!--SR:", end + 1)
        has_id = verdict is Line.EITHER and BLOCK_ID.search(line)
        return Line.CARD if is_scheduled or has_id else verdict

    def _split(self, row: int) -> tuple[int, str] | None:
        split = marks.separator(self.rows[row], self.settings)
        return split if split and self._judged(row) is Line.CARD else None

    def _ends_paragraph(self, row: int) -> bool:
        line = self.rows[row].strip()
        return not line or line == self.settings.end_marker

    def _paragraph_extent(self, first: int) -> tuple[int, int | None]:
        """Return the first row after the paragraph, and the row of its "?"."""
        dividers = (self.settings.multiline, self.settings.multiline_reversed)
        divider = None
        for row in range(first, len(self.rows)):
            line = self.rows[row].strip()
            spans_blanks = divider is not None and self.settings.end_marker and not line
            if MARKER.match(self.rows[row]) or (self._ends_paragraph(row) and not spans_blanks):
                return row, divider
            if divider is None and line in dividers:
                divider = row
            elif row - 1 != divider and self._split(row):
                return max(row, first + 1), divider
        return len(self.rows), divider

    def _read_paragraph(self, first: int) -> int:
        after, divider = self._paragraph_extent(first)
        split = self._split(first)
        for row in range(first, after if divider is None else first):
            if marks.separator(self.rows[row], self.settings) and self._judged(row) is Line.EITHER:
                self.built.report(self.note.line(row), inline_fields.advice(self.rows[row]))
        while split and after < len(self.rows) and _ONLY_COMMENTS.fullmatch(self.rows[after]):
            after += 1  # Its schedule.
        start = self.starts[first]
        end, block_id = self.note.less_block_id(start, self.starts[after] - 1)
        middle = start + split[0] if split else self.starts[after if divider is None else divider]
        card = self._draft(first, after, block_id, self._cues(first, middle, after))
        made = len(self.built.cards)
        if (tags := _TAGS.match(self.mask, start, end)) and not self.settings.folders_are_decks:
            start, card = tags.end(), card._replace(decks=tuple(TAG.findall(tags[0])))
        if split:
            left, mark = self.starts[first] + split[0], split[1]
            self.built.add_pair(
                card, self.note.shown(start, left), self.note.shown(left + len(mark), end), mark
            )
        elif divider == first:
            advice = f'put it just above the "{self.rows[first].strip()}", with no blank line'
            self.built.report(card.line, f"this card has no question; {advice}")
        elif divider is not None:
            (left, right), mark = self.note.bounds(divider), self.rows[divider].strip()
            self.built.add_pair(
                card, self.note.shown(start, left), self.note.shown(right, end), mark
            )
        elif deletions := marks.highlighted(self.mask[start:end], self.settings):
            self.built.add_cloze(card, start, end, deletions)
        elif marks.ANKI_CLOZE.search(self.mask, start, end):
            self.built.report(card.line, UNREAD_GAP)
        if len(self.built.cards) > made:
            self.card_rows.update(range(first, after))
        return after

    def _cues(self, first: int, middle: int, after: int) -> tuple[Cue, ...]:
        """Of the card in these rows, whose back begins at the offset `middle`."""
        start, end = self.starts[first], self.starts[after]
        if self.mask.find(COMMENT, start, end) < 0:
            return self.note_cues
        front, back = (
            cues_in(self.note, start, middle, False),
            cues_in(self.note, middle, end, True),
        )
        return (*front, *back, *self.note_cues)

    def _draft(
        self,
        first: int,
        after: int,
        block_id: str,
        cues: tuple[Cue, ...],
        tags: tuple[str, ...] = (),
    ) -> Card:
        """A card with only the parts that its siblings share."""
        source = self.text[self.starts[first] : self.starts[after] - 1].rstrip()
        decks = (self.named_deck,) if self.named_deck else self.decks
        return Card(
            id="",
            family="",
            path=self.path,
            line=self.note.line(first),
            source=source,
            form="question",
            sibling=0,
            front="",
            back="",
            decks=decks,
            tags=tags,
            block=block_id,
            cues=cues,
            headings=self.note.headings_above(first),
            before_notes=first in self.before_notes,
        )
