"""`cards` and its commands."""

import click

from tui.cards.log import GRADES
from tui.cards.model import Scope
from tui.cards.titles import title
from tui.cards.use_cases import lost_cards, optimising, reviewing
from tui.cards.use_cases.exporting import pack
from tui.cards.use_cases.selections import matching_ids
from tui.cli.cards import limits, selections
from tui.cli.cards.importing import import_cards
from tui.cli.cards.syncing import sync
from tui.cli.output import Styled
from tui.cli.run import Run, json_option, pass_run, write_options
from tui.core.formulas.excerpts import readable_title
from tui.core.redaction import as_json
from tui.core.text import count
from tui.study.use_cases import today

_deck_option = click.option(
    "--deck", default="", metavar="D", help="Only this deck and those in it."
)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
@pass_run
def cards(run: Run, context: click.Context) -> None:
    """Count, list, grade, import, export and sync cards."""
    if context.invoked_subcommand is not None:
        return
    counts, notes = run.api.read(today.counts()), run.api.read(reviewing.notes_read())
    if run.wants_json:
        run.out.json(as_json(counts) | {"notes": notes})
        return
    if counts.total:
        heading = [Styled(title, "heading") for title in ("Deck", "Cards", "Due", "New")]
        rows = (
            [name + " (paused)" * (name in counts.paused), *(f"{n:,}" for n in numbers)]
            for name, *numbers in counts.decks
        )
        run.out.table([heading, *rows])
        figures = f"{counts.due:,} due, {counts.new:,} new; {counts.today:,} to review today"
        run.out.say(f"{count(counts.total, 'card')}: {figures}")
        if counts.left_over:
            waiting = count(counts.left_over, "due review")
            run.out.say(f"{waiting} will not fit today; `cards backlog` shows the way back")
    else:
        advice = 'Write a "Q:" line and an "A:" line in any note.'
        run.out.say(f"No cards in {count(notes, 'note')}. {advice}")
    _say_problems(run, counts)


def _say_problems(run: Run, counts: reviewing.Counts) -> None:
    for file, line, message in counts.problems:
        run.out.say(Styled(f"{file}:{line}: " if line else f"{file}: ", "warn"), message)


@cards.command("list")
@_deck_option
@selections.filter_option
@click.option("--due", is_flag=True, help="Only today's cards, in the plan's order.")
@json_option
@pass_run
def list_cards(run: Run, deck: str, words: str, due: bool) -> None:
    """List cards, with their ids and schedules."""
    found = run.api.read(today.due_cards(Scope(deck)) if due else reviewing.listing(Scope(deck)))
    if words:
        matching = set(run.api.read(matching_ids(words)))
        found = [card for card in found if card.id in matching]
    if run.wants_json:
        run.out.json({"cards": as_json(found)})
        return
    run.out.table(
        (
            Styled(card.id, "muted"),
            card.state,
            card.due_day or "",
            Styled(run.out.fitted(card.deck, 24), "accent"),
            run.out.fitted(readable_title(run.out.clean(title(card.front, card.back))), 60),
        )
        for card in found
    )
    run.out.say(count(len(found), "card"))
    _say_problems(run, run.api.read(reviewing.counts()))


@cards.command()
@click.argument("card")
@click.argument("how", metavar="GRADE", type=click.Choice(list(GRADES), case_sensitive=False))
@write_options
@pass_run
def grade(run: Run, card: str, how: str) -> None:
    """Grade a card: again, hard, good or easy."""
    run.write(reviewing.grade(card, how))


@cards.command()
@json_option
@pass_run
def lost(run: Run) -> None:
    """List histories whose card is in no note, with likely cards."""
    found = run.api.read(lost_cards.lost())
    if run.wants_json:
        run.out.json({"lost": as_json(found)})
        return

    def sides(front: str, back: str) -> str:
        words = [run.out.fitted(readable_title(run.out.clean(side)), 36) for side in (front, back)]
        return " → ".join(words) if front else "(its words were not logged)"

    for each in found:
        facts = f"{count(each.reviews, 'review')}, last on {each.last_day}"
        facts += ", dismissed" if each.dismissed else ""
        run.out.say(
            Styled(f"{each.id}  ", "muted"),
            sides(each.front, each.back),
            Styled(f"  {facts}", "muted"),
        )
        for heir in each.candidates:
            run.out.say(
                "  perhaps ", Styled(f"{heir.id}  ", "accent"), sides(heir.front, heir.back)
            )
    advice = "; `cards relink OLD NEW` gives one back" if found else ""
    run.out.say(count(len(found), "lost history", "lost histories") + advice)


@cards.command()
@click.argument("old")
@click.argument("new")
@write_options
@pass_run
def relink(run: Run, old: str, new: str) -> None:
    """Give the lost history OLD to the card NEW."""
    run.write(lost_cards.relink(old, new))


@cards.command()
@click.argument("old", nargs=-1, required=True)
@write_options
@pass_run
def dismiss(run: Run, old: tuple[str, ...]) -> None:
    """Stop mentioning lost histories whose cards you deleted."""
    run.write(lost_cards.dismiss(old))


for _command in (import_cards, sync, *limits.COMMANDS, *selections.COMMANDS):
    cards.add_command(_command)


@cards.command()
@click.argument("file", type=click.Path())
@_deck_option
@write_options
@pass_run
def export(run: Run, file: str, deck: str) -> None:
    """Write an Anki package with history, or a word list (.csv, .tsv, or .txt for Anki)."""
    import asyncio  # Most commands do not load it.

    from tui.workspace.use_cases import exporting

    packed = run.api.read(pack(file, deck))
    done = asyncio.run(exporting.save_package(run.api, file, packed, run.dry_run))
    run.report([done], as_json(done.result))


@cards.command()
@write_options
@pass_run
def optimise(run: Run) -> None:
    """Fit the scheduler to your reviews, if that predicts better."""
    run.write(optimising.keep_if_better(run.api.read(optimising.fit())))


@cards.command()
@click.argument("note")
@click.option("--host", metavar="COMMAND", help="The model command, in place of host.command.")
@click.option("--write", "wants_writing", is_flag=True, help="Add them without a look first.")
@write_options
@pass_run
def propose(run: Run, note: str, host: str | None, wants_writing: bool) -> None:
    """Have a host command propose cards from a note, page or session."""
    from tui.cards.use_cases import writing  # These load the parser and the host.
    from tui.workspace.use_cases import proposing_cards

    proposed = run.api.read(proposing_cards.propose(note, host))
    for warning in () if run.wants_json else proposed.warnings:
        run.out.say(Styled("note: ", "warn"), warning, err=True)
    if wants_writing:
        done = run.submit([writing.add(proposed.path, proposed.text)])
        run.report(done, as_json(proposed) | as_json(done[0].result))
    elif run.wants_json:
        run.out.json(as_json(proposed) | {"added": 0})
    else:
        run.out.say(proposed.text.rstrip())
        run.out.say(Styled(f"Nothing written; --write adds to {proposed.path}", "muted"), err=True)
