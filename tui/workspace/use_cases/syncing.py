"""Syncing with Anki: rounds of comparing, with the writer's turn between them.

Anki's library is heavy and optional, so all that needs it is imported on use.
"""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tui.cards.store import fresh_cards, log_steps
from tui.cards.sync.results import Clash, Report, Wishes
from tui.cards.sync.sides.ledger import last_deck
from tui.cards.sync.targets import Target, remember, require_library
from tui.core.context import Context
from tui.core.errors import Conflict, NothingToDo, cause
from tui.core.files.steps import Plan
from tui.core.layout.study_paths import STORE
from tui.core.requests import Action, Done, Planning, Query, change, query
from tui.study.use_cases import today
from tui.workspace.api import Api

if TYPE_CHECKING:
    from tui.cards.sync.receiving import Incoming
    from tui.cards.sync.rounds import Round
    from tui.cards.sync.sides.pairing import Marks

Fetch = Callable[[Query[Any]], Awaitable[Any]]
_MOST_ROUNDS = 12  # Those that bring new cards do not count.


@query
def sign_in(context: Context, target: Target, password: str) -> None:
    require_library()
    from tui.cards.sync.sides.connection import Mirror, connected

    with connected(target, target.folder(context.disk.root), context.progress) as connection:
        assert isinstance(connection, Mirror)
        connection.sign_in(password)


@query
def is_first(context: Context, wishes: Wishes) -> bool:
    """Whether this workspace has yet to sync this deck with this collection, on this computer."""
    deck = last_deck(wishes.target.folder(context.disk.root))
    return deck is None or wishes.deck not in (None, deck)


@query
def _round(
    context: Context, wishes: Wishes, is_preview: bool, earlier: "Marks | None" = None
) -> "Round":
    require_library()
    from tui.cards.sync.rounds import run_round

    try:
        return run_round(
            context, wishes, lambda: today.cards_by_course().answer(context), is_preview, earlier
        )
    finally:
        context.progress("", 1, 1)


@change("sync with Anki", STORE)
def _receive(at: Planning, incoming: "Incoming") -> Plan[None]:
    fresh_cards(at.context)
    logging = log_steps(at.context, incoming.events, at.now) if incoming.events else []
    return Plan([*incoming.before, *logging, *incoming.after], "synced with Anki", None)


async def preview(api: Api, wishes: Wishes, fetch: Fetch) -> Done[Report]:
    found: Round = await fetch(_round(wishes, True))
    steps = api.preview(_receive(found.incoming)).steps if found.incoming else []
    return Done(found.report, found.report.summary(is_preview=True), steps)


async def sync(api: Api, wishes: Wishes, fetch: Fetch) -> Done[Report]:
    """`fetch` answers a query, in this process or another."""
    sent, received, steps = Counter[str](), Counter[str](), list[Action]()
    told, warnings, rounds = dict[str, Clash](), dict[str, None](), 0
    marks = None
    while rounds < _MOST_ROUNDS:
        report, incoming, is_last, marks = await fetch(_round(wishes, False, marks))
        told |= {clash.id: clash for clash in report.conflicts if not clash.is_open}
        sent += report.sent
        rounds += 1
        if is_last:
            warnings |= dict.fromkeys([*report.warnings, *_remembering(wishes.target)])
            conflicts = [*told.values(), *(clash for clash in report.conflicts if clash.is_open)]
            report = Report(sent, received, conflicts, report.held, [*warnings], report.deck)
            return Done(report, report.summary(), steps)
        with suppress(Conflict):  # A file changed meanwhile, which the next round will see.
            steps += (await api.apply(_receive(incoming))).steps if incoming else []
            for move in incoming.moves:
                with suppress(NothingToDo):
                    steps += (await api.apply(move)).steps
            received += report.received
            rounds -= report.received["cards"] > _MOST_ROUNDS
            warnings |= dict.fromkeys(report.warnings)
    raise Conflict("the notes kept changing, or another program holds their lock; sync again")


def _remembering(target: Target) -> list[str]:
    try:
        remember(target)
    except OSError as error:
        return [f"your settings could not be written, so this choice is forgotten: {cause(error)}"]
    return []
