"""Changing the marked cards, or the one under the cursor."""

from collections.abc import Callable, Hashable, Iterable

from tui.cards.use_cases import arranging, browsing, selections
from tui.cards.use_cases.selections import Changed, Chosen
from tui.core.errors import NothingToDo
from tui.core.requests import Change
from tui.core.text import count
from tui.ui.dialogs.form import Field, Form
from tui.ui.dialogs.opening import QuickOpen
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.shell import ask, shell


class Changing:
    """Flows on some cards. `when_done` is called once one has changed them."""

    def __init__(self, ids: Iterable[Hashable], when_done: Callable[[], None]) -> None:
        self._ids, self._when_done = ids, when_done

    async def _chosen(self) -> Chosen:
        """Without those that were deleted since they were marked."""
        await shell().api.grades.tried()
        marked = list(map(str, self._ids))
        if not (ids := await shell().api.fetch(browsing.ids_matching("", marked))):
            raise NothingToDo("these cards are no longer there")
        return Chosen(ids)

    async def _with_siblings(self) -> tuple[Chosen, str]:
        """Cards that are made from one text can only be moved or tagged together."""
        ids = (await self._chosen()).ids
        whole = await shell().api.fetch(browsing.with_siblings(ids))
        more = len(whole) - len(ids)
        return Chosen(whole), count(len(ids), "card") + f" and {more:,} from the same text" * (
            more > 0
        )

    async def _act(self, change: Change[Changed]) -> Changed:
        """One notice, or the reason why some cards were left would hide how to undo the rest."""
        app = shell()
        done = await app.api.apply(change)
        if done.warnings:
            undo = f"{app.key_for('app.undo')} to undo"
            app.tell(". ".join([*done.warnings, done.summary, undo]), "warning")
        else:
            app.report(done)
        self._when_done()
        return done.result

    async def suspend(self) -> None:
        """If all of them are suspended, the same key puts them back."""
        chosen = await self._chosen()
        active = await shell().api.fetch(browsing.ids_matching("-is:suspended", chosen.ids))
        await self._act(selections.suspend(chosen, bool(active)))

    async def unsuspend(self) -> None:
        await self._act(selections.suspend(await self._chosen(), False))

    async def reset(self) -> None:
        await self._act(selections.reset(await self._chosen()))

    async def set_due(self) -> None:
        chosen = await self._chosen()
        field = Field("Ask next on", "tomorrow")
        title = f"Due date for {count(len(chosen.ids), 'card')}"
        remark = 'Type "today", "tomorrow", a number of days, or a date with its year first.'
        await ask(
            Form(title, [field], lambda day: self._act(selections.set_due(chosen, day)), remark)
        )

    async def move(self) -> None:
        chosen, what = await self._with_siblings()
        decks = [Candidate(name, name) for name in await shell().api.fetch(browsing.decks())]
        if picked := await ask(Pick(f"Move {what} to a deck", decks, "make this deck")):
            await self._act(arranging.move(chosen, deck=picked.value or picked.label))

    async def move_to_note(self) -> None:
        chosen, what = await self._with_siblings()
        if picked := await ask(QuickOpen(f"Move {what} to a note")):
            await self._act(arranging.move(chosen, note=picked.value or picked.label))

    async def tag(self, remove: bool = False) -> None:
        chosen, what = await self._with_siblings()
        title = f"Take a tag from {what}" if remove else f"Tag {what}"
        field = Field("Tag", hint="One word, such as verbs")
        await ask(Form(title, [field], lambda tag: self._act(arranging.tag(chosen, tag, remove))))
