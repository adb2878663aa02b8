"""`cards sync`."""

import os
import sys
from collections.abc import Awaitable, Callable
from typing import Any, Literal

import click

from tui.cards.sync import targets
from tui.cards.sync.results import ALL_CARDS, NOUNS, NeedsPassword, Report, Side, Wishes
from tui.cards.sync.targets import Target
from tui.cli.output import Styled
from tui.cli.run import Run, pass_run, write_options
from tui.core.errors import NothingToDo, Refused
from tui.core.redaction import as_json
from tui.core.requests import Done, Query
from tui.core.system.console import is_terminal
from tui.workspace.use_cases import syncing

PASSWORD = "STUDYDESK_SYNC_PASSWORD"


@click.command()
@click.option("--collection", default="", type=click.Path(), help="Anki's collection.anki2.")
@click.option("--server", default="", metavar="URL", help="Your own Anki sync server.")
@click.option("--user", default="", metavar="NAME", help="Your name on that server.")
@click.option("--allow-http", is_flag=True, help="Let the password cross a network unencrypted.")
@click.option("--deck", metavar="D", help='Only this deck, from now on. "" is all of them.')
@click.option("--keep", type=click.Choice(["here", "anki"]), help="Whose text settles conflicts.")
@click.option("--card", "cards", multiple=True, metavar="ID", help="Limit --keep to this card.")
@click.option(
    "--missing",
    type=click.Choice(["delete", "restore"]),
    help="What to do with cards that one side has lost, and that were held.",
)
@click.option("--download", is_flag=True, help="Fetch the server's collection anew, if it asks.")
@click.option("--yes", is_flag=True, help="Go ahead with a first sync without asking.")
@write_options
@pass_run
def sync(
    run: Run,
    collection: str,
    server: str,
    user: str,
    allow_http: bool,
    deck: str | None,
    keep: Side | None,
    cards: tuple[str, ...],
    missing: Literal["delete", "restore"] | None,
    download: bool,
    yes: bool,
) -> None:
    """Sync cards and reviews both ways with Anki, to review on your phone."""
    if collection and (server or user):
        raise click.UsageError("Give either --collection or --server.")
    if cards and not keep:
        raise click.UsageError("--card goes with --keep.")
    targets.require_library()
    named = _named(run, collection, server, user, allow_http)
    kept = [(name, keep) for name in cards or [ALL_CARDS]] if keep else []
    wishes = Wishes(named or _only_profile(), deck, kept, missing or "", download)
    can_ask = is_terminal(sys.stdin) and not run.wants_json
    is_named = bool(collection or server)  # The settings may have it from another workspace.
    is_unsure = not yes and (can_ask or not is_named) and run.api.read(syncing.is_first(wishes))
    if run.dry_run or is_unsure:
        done = _signed_in(run, wishes, syncing.preview)
        if not run.wants_json:
            run.out.say(Styled("With ", "muted"), str(wishes.target))
        was_dry, run.dry_run = run.dry_run, True
        _report(run, done._replace(steps=done.steps if was_dry or run.wants_json else []))
        run.dry_run = was_dry
        if not (was_dry or can_ask or run.wants_json):
            run.out.say("This is the first sync; give --yes to go ahead.")
        if was_dry or not (can_ask and click.confirm("Sync?", default=True)):
            return
    _report(run, _signed_in(run, wishes, syncing.sync))


def _named(run: Run, collection: str, server: str, user: str, allow_http: bool) -> Target | None:
    """By the flags, or else by the settings."""
    settings = run.api.settings
    if collection:
        return targets.in_file(collection)
    if not (server or user or allow_http):
        try:
            return targets.remembered()
        except Refused as error:
            error.command_hint = "choose again with --collection FILE or --server URL"
            raise
    if not (server := server or settings.sync_server):
        raise click.UsageError("Give --server too.")
    if server.rstrip("/") == settings.sync_server.rstrip("/"):
        user, allow_http = user or settings.sync_user, allow_http or settings.sync_allow_http
    if not user and "@" not in server and is_terminal(sys.stdin):
        targets.on_server(server, "anyone", allow_http)  # A bad address is refused first.
        user = click.prompt("User", err=True)
    return targets.on_server(server, user, allow_http)


def _only_profile() -> Target:
    found = targets.profiles()
    if len(found) != 1:
        problem = (
            f"Anki has several profiles: {', '.join(found)}" if found else "Anki was not found"
        )
        raise NothingToDo(problem, command_hint="give --collection FILE or --server URL")
    return targets.in_file(found[0])


def _signed_in(
    run: Run, wishes: Wishes, work: Callable[..., Awaitable[Done[Report]]]
) -> Done[Report]:
    """Do the work, with the password if the server has given no key or no longer takes it."""
    import asyncio

    async def fetch(query: Query[Any]) -> Any:
        return run.api.read(query)

    async def attempt() -> Done[Report]:
        return await work(run.api, wishes, fetch)

    try:
        return asyncio.run(attempt())
    except NeedsPassword as error:
        password = os.environ.get(PASSWORD)
        if not (password or is_terminal(sys.stdin)):
            error.command_hint = f"run this in a terminal, or set {PASSWORD}"
            raise
    password = password or click.prompt("Password", hide_input=True, err=True)
    run.api.read(syncing.sign_in(wishes.target, password))
    return asyncio.run(attempt())


def _report(run: Run, done: Done[Report]) -> None:
    report = done.result
    ways = {"sent": report.sent, "received": report.received}
    data = {way: (+tally).total() for way, tally in ways.items()} | {
        "conflicts": as_json(report.conflicts),
        "held": as_json(report.held),
        "details": {way: {kind: tally[kind] for kind in NOUNS} for way, tally in ways.items()},
        "warnings": list(report.warnings),
        "deck": report.deck,
    }
    run.report([done], data)
    if run.wants_json:
        return
    for held in report.held:
        run.out.say(Styled("held: ", "warn"), str(held))
    if report.held:
        run.out.say(
            "`--missing delete` deletes them on both sides; `--missing restore` copies them back."
        )
    for clash in report.conflicts:
        place = f"{clash.file}:{clash.line}" if clash.line else clash.file
        run.out.say(Styled("conflict: ", "warn"), f"{place} ({clash.id}): {clash.reason}")
        for label, text in (("here", clash.here), ("Anki", clash.anki)) if clash.is_open else ():
            for number, line in enumerate(text.split("\n")):
                run.out.say(Styled(f"  {'' if number else label:6}", "muted"), line)
    if sides := {side for clash in report.conflicts if clash.is_open for side in clash.sides}:
        flags = " or ".join(f"`--keep {side}`" for side in ("here", "anki") if side in sides)
        run.out.say(f"Each side keeps its text until you give {flags}.")
