"""Cards: all of them, by deck, state or text."""

from collections.abc import Hashable, Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from tui.cards.model import CardInfo, Scope
from tui.cards.use_cases import browsing, lost_cards, writing
from tui.cards.use_cases.practice import Pool
from tui.cards.use_cases.reviewing import Counts
from tui.core.clock import HOUR
from tui.core.text import count
from tui.study.use_cases import course_cards, today
from tui.ui import blocks
from tui.ui.blocks import GAP, Blocks
from tui.ui.dialogs.card_editing import edit_card
from tui.ui.features.cards import flows, lost, menu, sheet, syncing
from tui.ui.features.cards.changing import Changing
from tui.ui.flows import limits, practising, reviewing
from tui.ui.keyboard.keys import bind, flow_key
from tui.ui.pane import ListPane
from tui.ui.shell import Flow, latest_only
from tui.ui.widgets.line import Lines
from tui.ui.widgets.reader import Reader
from tui.workspace.live.events import CARDS, FILES

_IN_THE_MENU = {
    "suspend": ("s", "Suspend", "Stop asking, until you unsuspend"),
    "unsuspend": ("s,S", "Unsuspend", "Ask again, after a suspension"),
    "set_due": ("w", "Set the due date", "Choose when to be asked next"),
    "reset": ("z", "Reset", "Learn again as new; the history is kept"),
    "move": ("M", "Move to a deck", "The history goes along"),
    "move_to_note": ("N", "Move to a note", "The history goes along"),
    "tag": ("t", "Tag", "Add a tag, to filter by later"),
    "untag": ("T", "Remove a tag", "Take a tag away"),
    "mark_all": ("A,ctrl+a", "Mark all", "Mark every card that the filter shows"),
    "review_deck": ("d", "Review this deck", "Review today's cards of this deck"),
    "more_today": ("plus", "More today", "Go past today's limits, for today only"),
    "pause_deck": ("P", "Pause or resume", "Stop asking a deck's cards, or start again"),
    "limits": ("L", "Daily limits", "Set how many cards a day, in all or by deck"),
    "catch_up": ("b", "Catch up", "Find a way through a pile of due cards"),
    "lost": ("h", "Lost history", "Give back reviews whose card was not found"),
    "sync_with": ("Y", "Sync with…", "Choose Anki's collection or your own server"),
    "bring_in": ("i", "Import", "Import an Anki package or a word list"),
    "export": ("x", "Export", "Write an Anki package or a word list"),
    "propose": ("a", "Propose", "Have your model propose cards"),
    "optimise": ("O", "Optimise", "Fit the scheduler to your reviews"),
}


class CardsPane(ListPane[CardInfo]):
    BINDINGS = [
        flow_key("cards.review", "r", "Review", "Review today's cards"),
        bind("cards.read", "enter", "Read", "Move to the card's text and history", show=False),
        flow_key("cards.menu", "m", "More", "Suspend, move or tag cards; decks; import, export"),
        flow_key("cards.practise", "p", "Practise", "Practise or sit a mock; nothing is scheduled"),
        flow_key("cards.new", "n", "New", "Write new cards"),
        bind("cards.mark", "space", "Mark", "Mark this card, to change several at once"),
        flow_key("cards.sync", "y", "Sync", "Sync with Anki, to review on your phone"),
        bind("cards.unmark", "escape", "Unmark all", "Take every mark away", show=False),
        flow_key("cards.change", "c", "Change", "Edit this card here"),
        *(flow_key(f"cards.{name}", *words, show=False) for name, words in _IN_THE_MENU.items()),
    ]
    FOLLOWS = (CARDS, FILES)

    def __init__(self) -> None:
        super().__init__(sheet.SHEET, "Card")
        self.counts: Counts | None = None
        self._lost = lost_cards.Tally(0, 0)
        self._shown: object = None
        self._next_step = Lines(self._advice, id="next-step")
        self._first_steps = Reader("Cards")
        self._first_steps.display = False

    def compose(self) -> ComposeResult:
        yield self._next_step
        yield self._first_steps
        yield from super().compose()

    def update(self, event: str) -> None:
        now = self.api.now()
        moment = self.api.cards_version, now // HOUR, self.shell.inks
        if moment != self._shown and not reviewing.is_open():
            self._shown = moment
            self.listing.show([])
            self._count()

    @latest_only("count")
    async def _count(self) -> None:
        self.counts = await self.api.fetch(today.counts())
        self._lost = await self.api.fetch(lost_cards.tally())
        self._next_step.styles.height = 1 + len(self._asides(self.counts))
        self._next_step.update()
        self.refresh_bindings()
        self._first_steps.show(self._introduction())
        was_empty, is_empty = self._first_steps.display, not self.counts.total
        self._first_steps.display, self.query_one(".sides").display = is_empty, not is_empty
        if was_empty != is_empty and self.display:
            self.screen.set_focus(self.first_focus)
        self.preview()

    @property
    def first_focus(self) -> Widget:
        return self._first_steps if self._first_steps.display else self.listing.table

    @property
    def _is_behind(self) -> bool:
        return bool(self.counts and self.counts.left_over)

    def _advice(self, width: int) -> list[Text]:
        counts, key_for = self.counts, self.shell.key_for
        if counts is None or not self.api.cards_version:
            return [Text(" Reading the cards…", "muted")]
        if not counts.total:
            return [Text.assemble(" Press ", (key_for("cards.new"), "key"), " to write a card.")]
        if marked := len(self.listing.marked):
            line = self._press("menu", f"to change {count(marked, 'marked card')}.")
            return [line.append(f"   {key_for('cards.unmark')} unmarks them", "muted")]
        figures = f"   {count(counts.total, 'card')}: {counts.due:,} due, {counts.new:,} new"
        line = Text(" Done for today.")
        if counts.today:
            line = self._press("review", f"to review today's {count(counts.today, 'card')}.")
        return [line.append(figures, "muted"), *self._asides(counts)]

    def _asides(self, counts: Counts) -> list[Text]:
        lines = []
        if counts.left_over:
            behind = count(counts.left_over, "review")
            lines.append(self._press("catch_up", f"to catch up: {behind} will not fit today."))
        elif counts.new and not counts.today:
            lines.append(self._press("more_today", "for more cards today."))
        if counts.paused:
            paused = count(len(counts.paused), "paused deck")
            lines.append(self._press("pause_deck", f"to resume {paused}."))
        if self._lost.waiting and counts.total:
            histories = count(self._lost.waiting, "history", "histories")
            line = self._press("lost", "to see ").append(f"{histories} with no card", "warn")
            lines.append(line.append("."))
        return lines

    def _press(self, name: str, purpose: str) -> Text:
        return Text.assemble(" Press ", (self.shell.key_for(f"cards.{name}"), "key"), f" {purpose}")

    def _introduction(self) -> Blocks:
        key_for = self.shell.key_for
        return [
            Text("A card is a question in any note:"),
            *blocks.markdown("```\nQ: Capital of Peru?\nA: Lima\n\nC: [Lima] is in [Peru].\n```"),
            GAP,
            Text("Each comes back just before you would forget it."),
            GAP,
            Text.assemble((key_for("cards.new"), "key"), " writes your first."),
            Text.assemble((key_for("cards.bring_in"), "key"), " imports from Anki."),
            Text.assemble(
                (key_for("cards.sync"), "key"), " syncs with Anki, and so with your phone."
            ),
        ]

    def describe(self, row: CardInfo) -> tuple[Blocks, Hashable, str]:
        return sheet.in_full(row), row.id, "Card"

    @property
    def place(self) -> tuple[str, int] | None:
        return (card.file, card.line) if (card := self.listing.current) else None

    def applies(self, action: str) -> bool:
        if action == "unmark":
            return bool(self.listing.marked)
        on_a_row = bool(self.listing.current and not self.reader.has_focus)
        return action not in ("read", "mark") or on_a_row

    def _mark(self, ids: Iterable[Hashable] = ()) -> None:
        self.listing.mark(ids)
        self._next_step.update()
        self.refresh_bindings()

    def action_mark(self) -> None:
        if card := self.listing.current:
            self._mark(self.listing.marked ^ {card.id})
            self.listing.table.action_down()

    def action_unmark(self) -> None:
        self._mark()

    async def _mark_all(self) -> None:
        shown = await self.api.fetch(browsing.ids_matching(self.listing.box.value))
        self._mark(self.listing.marked.union(shown))

    async def _practise(self, card: CardInfo) -> None:
        """The marked cards, or else those that the filter shows, or else this deck."""
        if marked := list(map(str, self.listing.marked)):
            await practising.offer("the marked cards", Pool(ids=marked))
        elif words := self.listing.box.value.strip():
            ids = await self.api.fetch(browsing.ids_matching(words))
            await practising.offer(words, Pool(ids=ids))
        else:
            course = await self.api.fetch(course_cards.course_holding(card.file))
            await practising.offer(card.deck, Pool(Scope(card.deck)), course)

    async def _menu(self) -> None:
        card, marked = self.listing.current, len(self.listing.marked)
        about = "For the card under the cursor. Space marks several." if card else ""
        about = f"For {count(marked, 'marked card')}." if marked else about
        await menu.show(self.available_flows(), about, card.deck if card else "")

    def _changes(self, card: CardInfo | None) -> dict[str, Flow]:
        marked = self.listing.marked
        if not (ids := marked or (card and [card.id])):
            return {}
        changing = Changing(ids, self._mark)
        changes: dict[str, Flow] = {
            "suspend": changing.suspend,
            "unsuspend": changing.unsuspend,
            "set_due": changing.set_due,
            "reset": changing.reset,
            "move": changing.move,
            "move_to_note": changing.move_to_note,
            "tag": changing.tag,
            "untag": lambda: changing.tag(remove=True),
        }
        if card and not marked:
            del changes["suspend" if card.suspended else "unsuspend"]
        return changes

    def available_flows(self) -> dict[str, Flow]:
        card = self.listing.current
        note = card.file if card and not card.file.startswith(".") else writing.DEFAULT_NOTE
        available: dict[str, Flow] = {
            "new": lambda: flows.write_new(note),
            "bring_in": flows.bring_in,
            "sync": syncing.sync,
            "sync_with": lambda: syncing.sync(is_choosing=True),
            "propose": flows.propose,
            "menu": self._menu,
            **self._changes(card),
        }
        if card or (self.counts and self.counts.total):
            deck = card.deck if card else ""
            available |= {
                "review": reviewing.review,
                "more_today": lambda: limits.more_today(self._is_behind),
                "pause_deck": lambda: limits.pause_or_resume(deck),
                "limits": lambda: limits.set_limits(deck),
                "catch_up": limits.catch_up,
            }
        if self._lost.total:
            available["lost"] = lambda: lost.go_through(card)
        if card:
            available |= {
                "review_deck": lambda: reviewing.review(Scope(card.deck)),
                "practise": lambda: self._practise(card),
                "mark_all": self._mark_all,
                "change": lambda: edit_card(card),
                "export": flows.export,
                "optimise": flows.optimise,
            }
        return available
