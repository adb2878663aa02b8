"""`topic`, `next` and `review`."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from tui.cli.output import Styled
from tui.cli.run import Run, json_option, pass_run, write_options
from tui.core.layout.note_paths import is_document_path
from tui.core.system.console import is_terminal
from tui.core.text import count
from tui.study.plans.courses import Choice
from tui.study.plans.topics import STATUSES
from tui.study.topics.agenda import BLOCKED, DUE, LATER, READY, STATES, by_course, is_for_today
from tui.study.topics.knowing import is_read, knowing
from tui.study.topics.topic import DIFFICULTIES
from tui.study.use_cases import courses, documents, topics

_STYLES = {DUE: "warn", READY: "good", BLOCKED: "bad", LATER: "muted"}
_TEXT_WIDTH = 48  # One long title must not push every row's other columns off the screen.
_MOST_DAMAGED = 5


def _show_agenda(run: Run, states: Sequence[str]) -> None:
    (everything, damage, new_today, recalls, names), out = run.api.read(topics.queue()), run.out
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
                "mastery": round(knowing(item.topic, recalls).number, 4),
                "read": is_read(item.topic),
                "course": item.topic.course or None,
                "today": is_for_today(item, new_today),
            }
            for item in items
        ]
        damaged = [{"file": d.path, "reason": d.reason, "detail": d.detail} for d in damage]
        out.json({"topics": listed, "damaged": damaged})
        return
    if states != STATES:
        items = [item for item in items if is_for_today(item, new_today)]
    courses_shown = by_course(items)
    for course, members in courses_shown.items():
        if any(courses_shown):
            out.say(Styled(names.get(course, "Other topics"), "heading"))
        out.table(
            (
                Styled(state, _STYLES[state]),
                out.fitted(topic.title, _TEXT_WIDTH),
                f"{knowing(topic, recalls).number:4.0%}",
                Styled(out.fitted(why, 2 * _TEXT_WIDTH), "muted"),
            )
            for state, topic, why, *_ in members
        )
    for item in damage[:_MOST_DAMAGED]:
        out.say(Styled("damaged  ", "bad"), item.path, f"  {item.detail}")
    if rest := len(damage[_MOST_DAMAGED:]):
        out.say(Styled(f"and {count(rest, 'more note')}; `studydesk status` lists all.", "muted"))
    if not everything and not damage:
        out.say('No topics yet. Add one with `studydesk topic add "A title"`.')
    elif hidden := len(everything) - len(items):
        out.say(Styled(f"{hidden} blocked or for another day; --all shows them.", "muted"))


@click.command("next")
@click.option("--all", "everything", is_flag=True, help="Blocked and later topics too.")
@json_option
@pass_run
def next_topics(run: Run, everything: bool) -> None:
    """Show today's queue: due reviews, then a few new topics."""
    _show_agenda(run, STATES if everything else (DUE, READY))


@click.command()
@click.argument("query", metavar="TOPIC")
@click.argument("grade", type=int, required=False)
@click.option("--undo", is_flag=True, help="Take back the topic's last grade.")
@write_options
@pass_run
def review(run: Run, query: str, grade: int | None, undo: bool) -> None:
    """Grade your recall of a topic from 0 to 5.

    0 is a blank, 3 is right with effort and 5 is right at once. The grade sets the next review.
    """
    from tui.study.use_cases import topic_grades  # It loads the cards' review log.

    if undo == (grade is not None):
        raise click.UsageError("give a GRADE from 0 to 5, or --undo.")
    run.write(topic_grades.undo(query) if grade is None else topic_grades.review(query, grade))


@click.group("topic", invoke_without_command=True)
@json_option
@click.pass_context
@pass_run
def topic_group(run: Run, context: click.Context) -> None:
    """List, add, adopt, edit and score topics."""
    if context.invoked_subcommand is None:
        _show_agenda(run, STATES)


def read_first(run: Run, documents: list[str]) -> None:
    if documents:
        from tui.workspace.use_cases.unread_documents import read_now  # Few commands need it.

        for obstacle in run.api.read(read_now(documents)):
            run.out.say(Styled("note: ", "warn"), obstacle, err=True)


@topic_group.command()
@click.argument("title")
@click.option("--difficulty", type=click.Choice(DIFFICULTIES), default="intermediate")
@click.option("--depends-on", multiple=True, metavar="TOPIC", help="A prerequisite. Repeatable.")
@write_options
@pass_run
def add(run: Run, title: str, difficulty: str, depends_on: tuple[str, ...]) -> None:
    """Make a topic note under Topics/.

    TITLE may name a document, as book.pdf, or one of its chapters, as "book.pdf#A chapter".
    """
    document = run.api.read(documents.named(title))
    read_first(run, [document] if document else [])
    note = run.api.read(topics.namesake(title))
    can_ask = is_terminal(sys.stdin) and not (run.wants_json or run.dry_run)
    if note and can_ask and click.confirm(f"Make {run.out.clean(note)} the topic?", default=True):
        run.write(courses.adopt(Choice([note], difficulty=difficulty, depends_on=depends_on)))
        return
    run.write(topics.add(title, difficulty, depends_on), **({"namesake": note} if note else {}))
    if note and not (can_ask or run.wants_json):
        run.out.say(Styled("note: ", "warn"), f"{note} has this name; `topic adopt` would use it")
    elif is_document_path(title) and not (document or run.wants_json):
        run.out.say(Styled("note: ", "warn"), f"there is no document {title} for it to read")


@topic_group.command()
@click.argument("paths", nargs=-1, type=click.Path(), metavar="PATH...")
@click.option("--tag", "tags", multiple=True, help="Only notes with this tag. Repeatable.")
@click.option("--include", multiple=True, metavar="GLOB", help="Only notes that match.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Not the notes that match.")
@click.option("--difficulty", type=click.Choice(DIFFICULTIES))
@click.option("--depends-on", multiple=True, metavar="TOPIC", help="A prerequisite. Repeatable.")
@click.option("--in-order", is_flag=True, help="Make each note need the one before it.")
@click.option("--chapters", is_flag=True, help="Make a topic of each chapter of a document.")
@write_options
@pass_run
def adopt(run: Run, /, difficulty: str | None, **given: Any) -> None:
    """Make topics of notes, of whole folders, of a tag's notes, or of documents.

    Name one chapter of a document as "book.pdf#A chapter". Nothing is written into a document.
    """
    choice = Choice(difficulty=difficulty or "", **given)
    read_first(run, run.api.read(courses.documents_in(choice)))
    result = run.write(courses.adopt(choice))
    if not (run.wants_json or result.path):
        run.out.table((Styled("skipped", "warn"), *skipped) for skipped in result.skipped)


@topic_group.command()
@click.argument("file", type=click.Path())
@write_options
@pass_run
def roadmap(run: Run, file: str) -> None:
    """Create or update the topics that a PALEE roadmap lists."""
    run.write(courses.roadmap(file))


@topic_group.command()
@click.argument("query", metavar="TOPIC")
@click.option("--title", help="A new title. The file keeps its name.")
@click.option("--difficulty", type=click.Choice(DIFFICULTIES))
@click.option(
    "--status", type=click.Choice(list(STATUSES)), help="Paused and archived leave the queue."
)
@click.option("--depends-on", multiple=True, metavar="TOPIC", help="Add a prerequisite.")
@click.option("--no-depends-on", multiple=True, metavar="TOPIC", help="Take one away.")
@write_options
@pass_run
def edit(run: Run, /, query: str, **given: Any) -> None:
    """Rename, pause or archive a topic, or change its prerequisites."""
    changes = {name: value for name, value in given.items() if value is not None}
    run.write(topics.edit(query, **changes))


@topic_group.command()
@click.argument("query", metavar="TOPIC")
@write_options
@pass_run
def known(run: Run, query: str) -> None:
    """Mark a topic as known, which unblocks those that need it."""
    run.write(topics.known(query))


@topic_group.command()
@click.argument("query", metavar="TOPIC")
@click.option("--not-yet", is_flag=True, help="Put it back among the topics to read.")
@write_options
@pass_run
def read(run: Run, query: str, not_yet: bool) -> None:
    """Mark a topic's text as read to its end."""
    run.write(topics.mark_read(query, not not_yet))


@topic_group.command()
@click.argument("query", metavar="TOPIC")
@write_options
@pass_run
def drop(run: Run, query: str) -> None:
    """Make a topic an ordinary note again. Its sessions stay."""
    run.write(topics.drop(query))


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
    recalls = run.api.read(topics.card_recalls())
    run.out.say(Styled(top.title, "heading"))
    for guide, topic_id, topic, seen_before in branches:
        if topic is None:
            run.out.say(guide, topic_id, Styled("  missing", "muted"))
        else:
            state = "see above" if seen_before else f"{knowing(topic, recalls).number:.0%}"
            run.out.say(guide, topic.title, Styled(f"  {state}", "muted"))
