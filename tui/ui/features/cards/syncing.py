"""Syncing with Anki: choosing where, a look before the first time, and settling what is left."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from rich.text import Text

from tui.cards.sync import targets
from tui.cards.sync.results import (
    Clash,
    Held,
    NeedsDownload,
    NeedsPassword,
    Report,
    Side,
    Wishes,
    in_words,
)
from tui.cards.sync.targets import Target, Unencrypted
from tui.core.errors import NothingToDo, Refused
from tui.core.requests import Done
from tui.core.system.commands import dropped
from tui.core.text import count
from tui.ui import blocks
from tui.ui.blocks import GAP, Blocks
from tui.ui.dialogs.choose import Choose, Option, confirm
from tui.ui.dialogs.form import Field, Form
from tui.ui.dialogs.waiting import Watch, slowly
from tui.ui.shell import ask, shell
from tui.workspace.use_cases import syncing

Work = Callable[..., Awaitable[Done[Report]]]
_STOPPED = "stopped; sync again to finish"
_ABOUT = (
    "Write and plan here, and review on your phone too. If your phone syncs with AnkiWeb, close "
    "Anki and choose its profile on this computer; Anki passes the changes on."
)


async def sync(is_choosing: bool = False) -> None:
    targets.require_library()
    api = shell().api
    wishes = await (_choose_where() if is_choosing else _as_last_time())
    if wishes is None:
        return
    await api.grades.tried()
    if await api.fetch(syncing.is_first(wishes)):
        done = await _attempt("Comparing with Anki", wishes, syncing.preview)
        if not (done and await _agrees(wishes, done.result)):
            return
        with suppress(OSError):  # The sync tells of that. One that is stopped goes on from here.
            targets.remember(wishes.target)
    if not (done := await _attempt("Syncing with Anki", wishes, syncing.sync)):
        return
    report = done.result
    choices = await _settled(wishes, report)
    if choices and (done := await _attempt("Syncing with Anki", choices, syncing.sync)):
        report = _together(report, done.result)
    _tell(report)  # After the questions, as a key that answers one would clear it.


def _together(first: Report, second: Report) -> Report:
    return second._replace(
        sent=first.sent + second.sent,
        received=first.received + second.received,
        conflicts=[*(clash for clash in first.conflicts if not clash.is_open), *second.conflicts],
        warnings=list(dict.fromkeys([*first.warnings, *second.warnings])),
    )


def _tell(report: Report) -> None:
    told = [f"{clash.file}: {clash.reason}" for clash in report.conflicts if not clash.is_open]
    if left := sum(clash.is_open for clash in report.conflicts):
        told.append(f"{count(left, 'conflict')} left; sync again to choose")
    shell().tell(report.summary())
    shell().warn([*report.warnings, *told])


async def _as_last_time() -> Wishes | None:
    try:
        target = targets.remembered()
    except Refused as problem:
        return await _choose_where(f"The last sync cannot be repeated: {problem}. Choose again.")
    return Wishes(target) if target else await _choose_where()


async def _choose_where(about: str = _ABOUT) -> Wishes | None:
    async def profile(location: str) -> Wishes | None:
        return Wishes(targets.in_file(location))

    options: list[Option[Callable[[], Awaitable[Wishes | None]]]] = [
        Option(str(n), f"Anki's profile {Path(found).parent.name}", partial(profile, found))
        for n, found in enumerate(targets.profiles()[:9], 1)
    ]
    options += [
        Option("s", "Your own sync server…", _ask_for_server, "Anki can stay open"),
        Option("f", "A collection's file…", _ask_for_file, "Or only one deck of it"),
    ]
    chosen = await ask(Choose("Sync with Anki", [blocks.words(about)], options))
    return await chosen() if chosen else None


async def _ask_for_file() -> Wishes | None:
    async def submit(file: str, deck: str) -> Wishes:
        if not file:
            raise NothingToDo("name a file")
        return Wishes(targets.in_file(dropped(file)), deck)

    first = next(iter(targets.profiles()), "")
    fields = [Field("File", first, targets.FILE_NAME), Field("Deck", hint="All decks")]
    return await ask(Form("Anki's collection", fields, submit))


async def _ask_for_server() -> Wishes | None:
    async def submit(address: str, user: str, password: str, deck: str) -> Wishes | None:
        try:
            target = targets.on_server(address, user, allow_http=False)
        except Unencrypted as risk:
            asking = confirm(
                "Not encrypted", [_sentence(risk)], "Go on: I trust this network", "Back"
            )
            if not await ask(asking):
                return None
            target = targets.on_server(address, user, allow_http=True)
        await _sign_in(target, password)
        return Wishes(target, deck)

    fields = [
        Field("Address", hint="https://anki.example.org"),
        Field("User"),
        Field("Password", is_secret=True),
        Field("Deck", hint="All decks"),
    ]
    return await ask(Form("Your own sync server", fields, submit, "The password is not stored."))


async def _sign_in(target: Target, password: str) -> bool:
    signing_in = syncing.sign_in(target, password)
    await slowly("Signing in", lambda watch: shell().api.fetch_apart(signing_in, watch.show))
    return True


async def _attempt(title: str, wishes: Wishes, work: Work) -> Done[Report] | None:
    """Ask for what the server wants, and try again. None if the learner declines."""
    api = shell().api

    def begin(watch: Watch) -> Awaitable[Done[Report]]:
        def show(what: str, done: int, total: int) -> None:
            if what:
                watch.show(what, done, total)
            elif watch.step:  # That step is over, and what it brought is being written.
                what, _, total = watch.step
                watch.show(what, total, total)

        return work(api, wishes, lambda query: api.fetch_apart(query, show))

    while True:
        try:
            return await slowly(title, begin, if_given_up=_STOPPED)
        except NeedsPassword as need:
            fields, submit = [Field("Password", is_secret=True)], partial(_sign_in, wishes.target)
            if not await ask(Form("Sign in", fields, submit, f"{need}.")):
                return None
        except NeedsDownload as need:
            said: Blocks = [_sentence(need), GAP, Text("Your notes and reviews here are kept.")]
            if not await ask(confirm("A full sync", said, "Download it, and sync", "Not now")):
                return None
            wishes = wishes._replace(download=True)


def _sentence(said: object) -> Text:
    text = str(said)
    return blocks.words(f"{text[:1].upper()}{text[1:]}.")


async def _agrees(wishes: Wishes, report: Report) -> bool:
    facts = [
        ("With", str(wishes.target)),
        ("Decks", report.deck or "All"),
        ("To Anki", in_words(report.sent) or "Nothing"),
        ("From Anki", in_words(report.received) or "Nothing"),
    ]
    facts += [("To settle", count(len(report.conflicts), "conflict"))] * bool(report.conflicts)
    notes = [_sentence(each) for each in (*report.held, *report.warnings)]
    safety = Text("Nothing is written yet. Anki's collection is backed up first.", "muted")
    options = [Option("y", "Sync", True), Option("n", "Not now", False)]
    agreed = await ask(
        Choose("The first sync", [blocks.facts(facts), *notes, GAP, safety], options)
    )
    return agreed is True


async def _settled(wishes: Wishes, report: Report) -> Wishes | None:
    """The learner's choices about what the sync left alone, if there are any."""
    missing = await _ask_about_held(report.held) if report.held else ""
    clashes, keep = [clash for clash in report.conflicts if clash.is_open], []
    for number, clash in enumerate(clashes, 1):
        if not (side := await _ask_about_clash(clash, f"Conflict {number} of {len(clashes)}")):
            break
        keep += [] if side == "later" else [(clash.id, side)]
    return wishes._replace(keep=keep, missing=missing) if keep or missing else None


async def _ask_about_held(held: Sequence[Held]) -> Literal["", "delete", "restore"]:
    options: list[Option[Literal["", "delete", "restore"]]] = [
        Option("l", "Leave them for now", "", "Best if files are still arriving"),
        Option("r", "Copy them back", "restore", "To the side that lost them"),
        Option("d", "Delete on both sides", "delete", "A copy goes to the trash"),
    ]
    return await ask(Choose("Were these deleted?", list(map(_sentence, held)), options)) or ""


async def _ask_about_clash(clash: Clash, title: str) -> Side | Literal["later"] | None:
    said: Blocks = [blocks.words(f"{clash.file}:{clash.line}: {clash.reason}.", "muted")]
    said += [GAP, Text("Here", "heading"), *_differences(clash.here, clash.anki)]
    said += [GAP, Text("In Anki", "heading"), *_differences(clash.anki, clash.here)]
    options: list[Option[Side | Literal["later"]]] = [
        Option("l", "Decide later", "later", "Each side keeps its text")
    ]
    if "here" in clash.sides:
        options.append(Option("h", "Keep the text here", "here", "Anki's goes to the trash"))
    if "anki" in clash.sides:
        options.append(Option("a", "Keep Anki's text", "anki", "Yours goes to the trash"))
    return await ask(Choose(title, said, options))


def _differences(text: str, other: str) -> Blocks:
    """The lines that `other` lacks, and the first. A long card would hide what has changed."""
    shared = set(other.split("\n"))
    first, *rest = text.split("\n")
    shown: Blocks = [blocks.words(first, "muted" if first in shared else "")]
    for is_shared, group in groupby(filter(str.strip, rest), shared.__contains__):
        lines = list(group)
        if is_shared and len(lines) > 1:
            lines = [f"({len(lines)} lines are the same)"]
        shown += [blocks.words(line, "muted" if is_shared else "") for line in lines]
    return shown
