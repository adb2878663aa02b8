"""The screen on which cards are asked, one at a time."""

from collections.abc import Awaitable, Callable

from rich.rule import Rule
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.events import Key, ScreenSuspend
from textual.widgets import Static

from tui.cards.log import Event
from tui.cards.model import CardInfo
from tui.cards.occlusion import revealing
from tui.cards.prompts.comparing import Comparison, compare
from tui.cards.prompts.prompt import LONGEST_ANSWER, Prompt, Sound
from tui.cards.syntax.hints import hints_in
from tui.cards.use_cases import browsing, reviewing, writing
from tui.cards.use_cases.rounds import Round
from tui.core.markdown.body import parse
from tui.core.markdown.inline import IMAGE_NAME
from tui.search.use_cases.titles import session_title
from tui.ui import blocks
from tui.ui.dialogs import viewing
from tui.ui.dialogs.card_editing import edit_card
from tui.ui.dialogs.dialog import Dialog
from tui.ui.editor_command import open_in_editor
from tui.ui.keyboard.type_ahead import Tentative
from tui.ui.review import difference, surround
from tui.ui.review.keys import REVIEW_KEYS
from tui.ui.review.listening import Listening
from tui.ui.review.surround import Buttons
from tui.ui.shell import flow, read
from tui.ui.undoing import undo
from tui.ui.widgets.line import Lines
from tui.ui.widgets.reader import Reader
from tui.ui.widgets.text_boxes import LineBox
from tui.workspace.live.events import AUDIT
from tui.workspace.live.undo import Made


def _can_be_viewed(markdown: str) -> bool:
    embeds = (link for link in parse(markdown).links if link.kind in ("embed", "image", "html"))
    return "$$" in markdown or any(IMAGE_NAME.search(link.target) for link in embeds)


class Reviewing(Dialog[None]):
    DEFAULT_CSS = """
    Reviewing #where { margin: 0 1 1 1; }
    Reviewing #card { height: 1fr; padding: 0 1 0 1; }
    Reviewing LineBox, Reviewing #suggestion { margin: 1 1 0 1; }
    Reviewing .remark { margin: 1 1 0 1; }
    Reviewing #answers { height: 2; margin: 0 1; }
    """
    BINDINGS = [*REVIEW_KEYS]

    def __init__(
        self,
        title: str,
        cards_round: Round,
        show_origin: Callable[[writing.Origin], Awaitable[None]],
    ) -> None:
        super().__init__(title, "full")
        self.round, self._show_origin = cards_round, show_origin
        self.card: CardInfo | None = None
        self.is_revealed = self._could_undo = self._shows_hint = self._has_picture = False
        self._deck = self._hint = ""
        self._origin: writing.Origin | None = None
        self._prompt = Prompt()
        self._comparison: Comparison | None = None
        self._headings: list[str] = []
        self._intervals: list[str] = []
        self.reader = Reader(id="card")
        self.box = LineBox(placeholder="Type the answer")
        self.box.max_length = 2 * LONGEST_ANSWER
        self.listening = Listening(self._tell_of_sound)
        self._remark = Static(classes="remark")
        # It takes the box's place, so that a picture keeps its size when the answer shows.
        self._suggestion = Lines(self._suggested, "suggestion")
        self.box.display = self._suggestion.display = self._remark.display = False
        self._where, self._answers = Lines(self._header, "where"), Lines(self._footer, "answers")

    def on_input_changed(self) -> None:
        """A grade that came before the answer's first letter was no word."""
        if self.box.value and self._is_typing:
            self.shell.type_ahead.keep_all()

    def contents(self) -> ComposeResult:
        yield from (self._where, self.reader, self._remark)
        yield from (self.box, self._suggestion, self._answers)

    def on_mount(self) -> None:
        self.shell.changed.subscribe(self, self._heard, immediate=True)
        self._ask()

    def on_unmount(self) -> None:
        self.listening.player.close()

    def on_key(self, event: Key) -> None:
        if self._is_typing:
            self.reader.take_page_key(event)

    def on_descendant_focus(self) -> None:
        self._answers.update()

    @property
    def _is_typing(self) -> bool:
        return self.focused is self.box

    @on(ScreenSuspend)
    def _move_on(self) -> None:
        """Another link is being chosen or read, so the last one's error is out of date."""
        self.complain("")
        self.listening.player.stop()

    def _say(self, remark: str) -> None:
        """For what is no error."""
        if remark or self._remark.display:
            self._remark.update(Content(remark))
            self._remark.display = bool(remark)

    def _tell_of_sound(self, trouble: str) -> None:
        if self.is_attached:
            self.shell.tell(trouble)
            self._say(self.shell.notices.all[-1].text)

    def _heard(self, event: str) -> None:
        if event == AUDIT:
            self._answers.update()

    def _ask(self, revealed: bool = False, typed: str = "", is_silent: bool = False) -> None:
        """Show the round's card. `typed` is the answer that it had, if it was on the screen."""
        cards_round, keys = self.round, self._keys_offered()
        self.complain("")  # These were about the card before.
        self._say("")
        self.card = None
        while cards_round.entry and self.card is None:
            card = read(browsing.card(cards_round.entry.id))
            if cards_round.can_ask(card):
                self.card = card
            else:
                cards_round.drop(self.api.now())
        if self.card:
            self.reader.links_from = self.card.file
            self._deck = read(session_title(self.card.file)) or self.card.deck
            self._headings = read(browsing.headings(self.card.id))
        self._prompt = read(browsing.prompt(self.card.id)) if self.card else Prompt()
        self._origin = self.card and read(writing.origin(self.card.id))
        self.box.value, self.box.cursor_position = typed, len(typed)
        self._hint, self._shows_hint = hints_in(self.card.back if self.card else ""), False
        self.is_revealed, self._could_undo = revealed, cards_round.can_undo
        self._draw()
        self.call_after_refresh(self._look_ahead)
        self._play(() if revealed or is_silent else self._prompt.front)
        if keys != self._keys_offered():
            self.refresh_bindings()

    def _look_ahead(self) -> None:
        """Have the pictures of this card's answer, and of the next question, ready."""
        if self.card:
            self.reader.prefetch(self.card.back, self.card.file)
        entry = self.round.upcoming(self.api.now())
        if following := entry and read(browsing.card(entry.id)):
            self.reader.prefetch(following.front, following.file)

    def _ask_again(self) -> None:
        """After an edit. What was typed stays, unless the card has gone."""
        card = self.round.entry and read(browsing.card(self.round.entry.id))
        if self.round.can_ask(card):
            self._ask(self.is_revealed, self.box.value, is_silent=True)
        else:
            self._ask()

    def _keys_offered(self) -> tuple[bool, ...]:
        """What the key bar depends on. Drawing it again for every card would be slow."""
        extras = self._heard_so_far(), self._origin, self._has_picture
        return self.card is None, self._could_undo, *map(bool, extras)

    def _play(self, sounds: tuple[Sound, ...]) -> None:
        self.listening.offer(sounds, self.card.file if self.card else "")

    def _heard_so_far(self) -> tuple[Sound, ...]:
        front, hint, back, _ = self._prompt
        if self.is_revealed:
            return (*front, *back, *hint)
        return (*front, *hint) if self._shows_hint else front

    def _markdown(self, text: str, is_question: bool = False) -> blocks.Blocks:
        return blocks.markdown(
            text, path=self.card.file if self.card else "", is_question=is_question
        )

    def _offer_the_box(self) -> None:
        """At once, since the next key may already be a letter of the answer."""
        wanted = self._prompt.wanted
        self.box.display = is_open = wanted is not None and not self.is_revealed
        self.set_focus(self.box if is_open else self.reader, scroll_visible=False)
        self._comparison = compare(self.box.value, *wanted) if wanted and self.is_revealed else None
        self._suggestion.display = self._comparison is not None
        self._suggestion.update()

    def _draw(self) -> None:
        card = self.card
        self._offer_the_box()
        front, back = (card.front, card.back) if card else ("", "")
        if self.is_revealed:
            front, back = revealing.revealed(front, back)
        shown = self._markdown(front, is_question=True) if card else self._summary()
        if card and self._headings:
            shown = [blocks.words(" › ".join(self._headings), "muted"), blocks.GAP, *shown]
        if card and self.is_revealed:
            self._intervals = self.round.intervals(self.api.now())
            shown += [blocks.GAP, Rule(style="faint"), blocks.GAP]
            shown += self._answer(back)
            if self._origin:
                shown += [blocks.GAP, blocks.words(f"Source: {self._origin.shown}", "muted")]
        elif self._shows_hint:
            shown += [blocks.GAP, *self._markdown(self._hint, is_question=True)]
        self.reader.show(shown, card and card.id)
        below = card.back if card and self.is_revealed else self._hint * self._shows_hint
        self._has_picture = card is not None and any(map(_can_be_viewed, (card.front, below)))
        self._where.update()
        self._answers.update()

    def _answer(self, back: str) -> blocks.Blocks:
        if not self._comparison:
            return self._markdown(back)
        drawn = difference.drawn(self._comparison)
        if difference.answer_in(self._comparison) == back:
            return drawn
        return [*drawn, blocks.GAP, *self._markdown(back)]

    def _summary(self) -> blocks.Blocks:
        return surround.summary(self.round)

    def _progress(self) -> Text:
        phase = self.round.entry.state.phase if self.round.entry else ""
        return Text(f"  {phase} · {self.round.queue.remaining:,} left", "muted")

    def _header(self, width: int) -> list[Text]:
        if not (self.card and self.round.entry):
            return []
        return [surround.header(self._deck, self.round.entry.state, self._progress(), width)]

    def _suggested(self, width: int) -> list[Text]:
        if not self._comparison:
            return []
        suggestion = Buttons(self.shell, self._is_typing).suggestion(self._comparison.grade)
        return [surround.centred([suggestion], width)]

    def _footer(self, width: int) -> list[Text]:
        buttons = Buttons(self.shell, self._is_typing)
        reveal = "Check" if self._prompt.wanted else "Show the answer"
        row = [buttons.button("reveal", reveal)] if self.card else []
        if self._hint and not self._shows_hint:
            row.append(buttons.button("hint", "Hint"))
        if self.box.display:
            row.append(buttons.switch())
        if self.card and self.is_revealed:
            row = buttons.grades(self._intervals, with_waits=not self.round.practice)
        return [Text(self.shell.safe(self.api.grades.trouble), "bad"), surround.centred(row, width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "undo": self.round.can_undo or self.api.undo_stack.can_undo,
            # Space and a grade, pressed in rhythm past the last card, are still no word.
            "reveal": True,
            "hint": bool(self._hint) and not self.is_revealed,
            "grade": self.is_revealed,
            "accept": self._comparison is not None,
            "replay": bool(self._heard_so_far()),
            "view": self._has_picture,
            "source": self._origin is not None,
            "finish": self.card is None,
            "cancel": True,
        }
        return applies.get(action, self.card is not None)

    def _keep(self, step: str, event: Event | None) -> None:
        """Log a step of the round, and put it on the app's undo stack."""

        def rewind() -> str:
            if undoing := self.round.undo(self.api.now()):
                self.api.grades.add(undoing)
            return f"undid the card's {step}"

        if event:
            self.api.grades.add(event)
            self._answers.update()  # It counts the grades that could not be saved.
        inverse = [reviewing.take_back([event], f"card's {step}")] if event else []
        self.api.undo_stack.add(Made(f"card's {step}", inverse, rewind))

    def action_reveal(self) -> None:
        if not self.is_revealed:
            keys, self.is_revealed = self._keys_offered(), True
            question_rows = self.reader.virtual_size.height
            self._draw()
            self._play(self._prompt.back)
            if keys != self._keys_offered():
                self.refresh_bindings()
            self.call_after_refresh(self._show_the_answer, question_rows)

    def action_hint(self) -> None:
        self._shows_hint = True
        self._draw()
        if self._prompt.hint:
            self._play(self._prompt.hint)
        self.refresh_bindings()
        self.call_after_refresh(self.reader.scroll_end, animate=False)

    def action_replay(self) -> None:
        if self.card:
            self._say("")
            self.listening.replay(self._heard_so_far(), self.card.file)

    @flow
    async def action_view(self) -> None:
        await viewing.view(self.reader)

    @flow
    async def action_source(self) -> None:
        if self._origin:
            await self._show_origin(self._origin)

    def _show_the_answer(self, question_rows: int) -> None:
        """Below a long question or a picture, it would be out of sight."""
        reader, rows = self.reader, self.reader.size.height
        if self.is_revealed and question_rows > rows:
            reader.scroll_end(animate=False)
        elif self.is_revealed and question_rows > rows // 2:
            reader.scroll_to(y=min(reader.max_scroll_y, question_rows - rows // 3), animate=False)

    def action_grade(self, how: str) -> None:
        """The next card shows at once. The log waits, since "3 apples" begins like a grade."""
        if self.card is None:
            return
        event, typed = self.round.grade(how, self.api.now()), self.box.value

        def take_back() -> None:
            self.round.undo(self.api.now())
            self._ask(revealed=True, typed=typed)

        self.shell.type_ahead.keep_unless_word(
            Tentative(lambda: self._keep("grade", event), take_back, self._begins_the_answer)
        )
        self._ask()

    def _begins_the_answer(self, text: str) -> bool:
        """For what follows a grade's digit. Not in "3 apples", nor in an answer typed too early."""
        wanted = self._prompt.wanted.text if self._prompt.wanted else ""
        is_early = wanted.startswith(self.shell.type_ahead.run.text[-1:] + text)
        return not text.isspace() and (wanted.startswith(text) or not is_early)

    def action_accept(self) -> None:
        """Enter begins no word, so the grade is kept, whatever is typed next."""
        if self._comparison:
            self.action_grade(self._comparison.grade)
            self.shell.type_ahead.end_run()

    @flow
    async def action_undo(self) -> None:
        if self.shell.type_ahead.take_back_last():
            self._ask()
            return
        last = self.api.undo_stack.last
        try:
            await undo()
        finally:
            if last and last.rewind:
                self._ask()
            else:
                self._ask_again()
            self.refresh_bindings()
        if last and not last.rewind:  # No card shows it, and this screen covers the status line.
            self._say(self.shell.notices.all[-1].text)

    def action_skip(self) -> None:
        self.round.skip(self.api.now())
        self._keep("skip", None)
        self._ask()

    def action_suspend(self) -> None:
        self._keep("suspension", self.round.suspend(self.api.now()))
        self._ask()

    def close(self, answer: None = None) -> None:
        self.listening.player.stop()
        self.shell.type_ahead.keep_all()
        self.api.undo_stack.drop_rewinds()
        super().close()

    def action_finish(self) -> None:
        self.close()

    @flow
    async def action_change(self) -> None:
        if self.card and (renamed := await edit_card(self.card)) is not None:
            await self.api.cards_settled()
            self.round.follow(renamed)
            self._ask_again()

    @flow
    async def action_open_note(self) -> None:
        if self.card:
            await self.api.grades.tried()
            await open_in_editor(self.card.file, self.card.line)
            await self.api.cards_settled()
            self.round.follow(read(browsing.renamed()))
            self._ask_again()
