"""`topic`, `next` and `review`."""

from collections.abc import Sequence

import click

from tui.api import topics
from tui.api.topics import BLOCKED, DIFFICULTIES, DUE, LATER, READY, STATES
from tui.cli.output import Styled
from tui.cli.run import Run, json_option, pass_run, write_options
from tui.text import count

_STYLES = {DUE: "warn", READY: "good", BLOCKED: "bad", LATER: "muted"}
_TEXT_WIDTH = 48  # One long title must not push every row's other columns off the screen.
_MOST_DAMAGED = 5


def _show_agenda(run: Run, states: Sequence[str]) -> None:
    (everything, damage), out = run.api.read(topics.queue()), run.out
    items = [item for item in everything if item.state in states]
    if run.wants_json:
        listed = [
            {
                "state": item.state,
                "topic_id": item.topic.id,
                "title": item.topic.title,
                "path": item.topic.path,
                "reason": item.reason,
                "due": item.due,
                "difficulty": item.topic.difficulty,
                "mastery": item.topic.mastery,
            }
            for item in items
        ]
        damaged = [{"file": d.path, "reason": d.reason, "detail": d.detail} for d in damage]
        out.json({"topics": listed, "damaged": damaged})
        return
    out.table(
        (
            Styled(state, _STYLES[state]),
            out.fitted(topic.title, _TEXT_WIDTH),
            f"{topic.mastery:4.0%}",
            Styled(out.fitted(why, 2 * _TEXT_WIDTH), "muted"),
        )
        for state, topic, why, _ in items
    )
    for item in damage[:_MOST_DAMAGED]:
        out.say(Styled("damaged  ", "bad"), item.path, f"  {item.detail}")
    if rest := len(damage[_MOST_DAMAGED:]):
        out.say(Styled(f"and {count(rest, 'more note')}; `studydesk status` lists all.", "muted"))
    if not everything and not damage:
        out.say('No topics yet. Add one with `studydesk topic add "A title"`.')
    elif hidden := len(everything) - len(items):
        out.say(Styled(f"{hidden} blocked or not yet due; --all shows them.", "muted"))


@click.command("next")
@click.option("--all", "everything", is_flag=True, help="Blocked and later topics too.")
@json_option
@pass_run
def next_topics(run: Run, everything: bool) -> None:
    """Show today's queue: due reviews, then ready topics."""
    _show_agenda(run, STATES if everything else (DUE, READY))


@click.command()
@click.argument("query", metavar="TOPIC")
@click.argument("grade", type=int)
@write_options
@pass_run
def review(run: Run, query: str, grade: int) -> None:
    """Grade your recall of a topic from 0 to 5.

    0 is a blank, 3 is right with effort and 5 is right at once. The grade sets the next review.
    """
    run.write(topics.review(query, grade))


@click.group("topic", invoke_without_command=True)
@json_option
@click.pass_context
@pass_run
def topic_group(run: Run, context: click.Context) -> None:
    """List, add, adopt and score topics."""
    if context.invoked_subcommand is None:
        _show_agenda(run, STATES)


@topic_group.command()
@click.argument("title")
@click.option("--difficulty", type=click.Choice(DIFFICULTIES), default="intermediate")
@click.option("--depends-on", multiple=True, metavar="TOPIC", help="A prerequisite. Repeatable.")
@write_options
@pass_run
def add(run: Run, title: str, difficulty: str, depends_on: tuple[str, ...]) -> None:
    """Make a topic note under Topics/."""
    run.write(topics.add(title, difficulty, depends_on))


@topic_group.command()
@click.argument("note", type=click.Path())
@write_options
@pass_run
def adopt(run: Run, note: str) -> None:
    """Make a note of the workspace a topic."""
    run.write(topics.adopt(note))


@topic_group.command()
@click.argument("query", metavar="TOPIC")
@click.option("--conceptual", type=float)
@click.option("--practical", type=float)
@click.option("--debug", type=float)
@click.option("--feynman", type=float)
@write_options
@pass_run
def score(run: Run, /, query: str, **scores: float | None) -> None:
    """Set mastery scores, each from 0 to 1."""
    given = {name: value for name, value in scores.items() if value is not None}
    run.write(topics.score(query, given))


@topic_group.command()
@click.argument("query", metavar="TOPIC")
@json_option
@pass_run
def tree(run: Run, query: str) -> None:
    """Show a topic's prerequisites."""
    top, branches = run.api.read(topics.tree(query))
    if run.wants_json:
        needs = {t.id: t.depends_on for t in (top, *(b.topic for b in branches)) if t}
        run.out.json({"topic_id": top.id, "depends_on": needs})
        return
    run.out.say(Styled(top.title, "heading"))
    for guide, topic_id, topic, seen_before in branches:
        state = (
            "missing" if topic is None else "see above" if seen_before else f"{topic.mastery:.0%}"
        )
        run.out.say(guide, topic.title if topic else topic_id, Styled(f"  {state}", "muted"))
