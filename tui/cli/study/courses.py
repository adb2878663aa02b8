"""`course`, and its commands that add, edit and remove one."""

from collections.abc import Callable
from typing import Any

import click

from tui.cli.groups import LazyGroup
from tui.cli.output import Styled
from tui.cli.run import Decorated, Run, json_option, pass_run, write_options
from tui.core.system import commands
from tui.core.text import count
from tui.study.typed_times import typed_minutes
from tui.study.use_cases import courses

_MOST_NAMED = 8
_COMMANDS = {
    "add": "study.courses",
    "edit": "study.courses",
    "remove": "study.courses",
    "plan": "study.planning",
    "today": "study.planning",
}


@click.group("course", cls=LazyGroup, modules=_COMMANDS, invoke_without_command=True)
@json_option
@click.pass_context
@pass_run
def course_group(run: Run, context: click.Context) -> None:
    """List, add and plan courses: folders to learn, with an exam or without."""
    if context.invoked_subcommand is None:
        _show_courses(run)


def _show_courses(run: Run) -> None:
    (listed, damage, loose), out = run.api.read(courses.overview()), run.out
    if run.wants_json:
        rows = [
            each.course._asdict()
            | {"chapters": each.chapters, "new_files": each.newcomers, "warnings": each.warnings}
            for each in listed
        ]
        damaged = [{"file": d.path, "reason": d.reason, "detail": d.detail} for d in damage]
        out.json({"courses": rows, "damaged": damaged})
        return
    if not listed:
        out.say("No courses yet. Add one with `studydesk course add FOLDER --exam DATE`.")
    names = [each.course.name for each in listed]
    out.table(
        (
            Styled(out.fitted(c.name if names.count(c.name) == 1 else c.path, 24), "heading"),
            count(chapters, "chapter"),
            terms,
        )
        for c, chapters, terms, *_ in listed
    )
    for each in listed:
        if new := each.newcomers:
            named = new[0] + (f" and {len(new) - 1:,} more" if new[1:] else "")
            out.say(Styled("new: ", "good"), f"{named}; to take in what is new, run")
            out.say(f"     studydesk course add {commands.join([each.course.path])}")
        for warning in each.warnings:
            out.say(Styled("note: ", "warn"), warning)
    if loose:
        out.say(Styled(f"{count(loose, 'topic')} in no course; see `studydesk topic`.", "muted"))
    for item in damage:
        out.say(Styled("damaged  ", "bad"), item.path, f"  {item.detail}")


def _minutes(context: click.Context, option: click.Parameter, typed: str | None) -> int | None:
    return None if typed is None else typed_minutes(typed)


def _course_options(command: Decorated) -> Decorated:
    options: list[Callable[[Decorated], Decorated]] = [
        click.option(
            "--exam", metavar="DATE", help='As 2027-01-20, "20 Jan", "in 3 weeks", friday or none.'
        ),
        click.option("--minutes", metavar="N", callback=_minutes, help="Minutes of study a day."),
        click.option("--target", type=float, help="The recall wanted on the day, as 0.9."),
        click.option("--name", help="What to call it, if not by its folder's name."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("path", type=click.Path())
@_course_options
@write_options
@pass_run
def add(run: Run, /, path: str, **given: Any) -> None:
    """Make a course of a folder, or of a PDF, EPUB or DOCX.

    Its chapters become topics, in the book's own order. Run it again to take in new files.
    """
    from tui.cli.study.topics import read_first

    read_first(run, run.api.read(courses.documents_of(path)))
    skipped = run.write(courses.add(path, **given)).skipped
    if not run.wants_json and skipped:
        run.out.say(Styled("These are not chapters, but any cards in them count.", "muted"))
        run.out.table(skipped[:_MOST_NAMED])
        if rest := len(skipped[_MOST_NAMED:]):
            run.out.say(Styled(f"and {rest:,} more; --json lists them all.", "muted"))


@click.command()
@click.argument("course")
@_course_options
@write_options
@pass_run
def edit(run: Run, /, course: str, **given: Any) -> None:
    """Change a course's exam date, minutes, target or name."""
    run.write(courses.edit(course, **given))


@click.command()
@click.argument("course")
@click.option("--keep-topics", is_flag=True, help="Forget only its exam, minutes and target.")
@write_options
@pass_run
def remove(run: Run, course: str, keep_topics: bool) -> None:
    """Stop studying a course. Its notes, cards and sessions stay."""
    run.write(courses.remove(course, keep_topics))
