"""The `cards` commands that change many cards: by their ids, or by a filter."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any

import click

from tui.cards.use_cases import arranging, selections
from tui.cards.use_cases.selections import Chosen
from tui.cli.run import Run, pass_run, write_options

filter_option = click.option(
    "--filter",
    "words",
    default="",
    metavar="WORDS",
    help='The cards with these words, or marks: "deck:spanish tag:verb is:due".',
)
_siblings_option = click.option(
    "--siblings", is_flag=True, help="Also take the other cards made from the same text."
)


def _choosing(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command its run, and the cards that were named or filtered."""

    def with_cards(run: Run, /, card: tuple[str, ...], words: str, **options: Any) -> None:
        if bool(card) == bool(words.strip()):
            raise click.UsageError("give either the ids of some cards, or --filter")
        command(run, Chosen(card, words), **options)

    update_wrapper(with_cards, command)
    return click.argument("card", nargs=-1)(filter_option(write_options(pass_run(with_cards))))


@click.command()
@_choosing
def suspend(run: Run, chosen: Chosen) -> None:
    """Keep cards out of the queue."""
    run.write(selections.suspend(chosen))


@click.command()
@_choosing
def unsuspend(run: Run, chosen: Chosen) -> None:
    """Put suspended cards back in the queue."""
    run.write(selections.suspend(chosen, False))


@click.command()
@_choosing
def reset(run: Run, chosen: Chosen) -> None:
    """Learn cards again as new ones. Their history is kept."""
    run.write(selections.reset(chosen))


@click.command("set-due")
@click.option("--on", required=True, metavar="DAY", help='A date, "today", "tomorrow" or "3 days".')
@_choosing
def set_due(run: Run, chosen: Chosen, on: str) -> None:
    """Set the day on which cards are next asked."""
    run.write(selections.set_due(chosen, on))


@click.command()
@click.option("--to-deck", default="", metavar="D", help="This deck, which may be a new one.")
@click.option("--to-note", default="", metavar="PATH", help="This note, which may be a new one.")
@_siblings_option
@_choosing
def move(run: Run, chosen: Chosen, to_deck: str, to_note: str, siblings: bool) -> None:
    """Move cards to another deck or note, with their history."""
    run.write(arranging.move(chosen, to_note, to_deck, siblings))


@click.command()
@click.option("--add", default="", metavar="TAG", help="Give them this tag.")
@click.option("--remove", default="", metavar="TAG", help="Take this tag from them.")
@_siblings_option
@_choosing
def tag(run: Run, chosen: Chosen, add: str, remove: str, siblings: bool) -> None:
    """Give cards a tag, or take one away."""
    if bool(add) == bool(remove):
        raise click.UsageError("give either --add or --remove")
    run.write(arranging.tag(chosen, add or remove, bool(remove), siblings))


@click.command()
@write_options
@pass_run
def undo(run: Run) -> None:
    """Take back the latest grade, suspension, reset, due date or relink."""
    run.write(selections.undo())


COMMANDS = (suspend, unsuspend, reset, set_due, move, tag, undo)
