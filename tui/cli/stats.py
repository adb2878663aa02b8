"""`stats`, as pictures, JSON or CSV."""

import csv
import io
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from tui.api import progress as measuring
from tui.api.progress import Progress
from tui.cli.output import emit
from tui.cli.run import Run, json_option, pass_run
from tui.errors import NothingToDo

_COLUMNS = ("measure", "key", "title", "sessions", "minutes", "clamped_minutes", "value")
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


@click.command()
@click.option("--csv", "wants_csv", is_flag=True, help="Print CSV.")
@json_option
@pass_run
def stats(run: Run, wants_csv: bool) -> None:
    """Show time studied, streak, mastery and coming reviews."""
    if wants_csv and run.wants_json:
        raise NothingToDo("choose one of --csv and --json")
    progress = run.api.read(measuring.progress())
    if run.wants_json:
        run.out.json(_as_json(progress))
    elif wants_csv:
        emit(_as_csv(run, progress).rstrip("\n"))
    else:
        emit(_drawn(progress).rstrip("\n"))


def _drawn(progress: Progress) -> str:
    from rich.console import Console

    from tui.drawing.charts import progress_pictures
    from tui.drawing.inks import TERMINAL_INKS

    console = Console(theme=TERMINAL_INKS, highlight=False)
    with console.capture() as drawn:
        for picture in progress_pictures(progress, min(console.width, 120)):
            console.print(picture)
    return drawn.get()


def _as_csv(run: Run, progress: Progress) -> str:
    text = io.StringIO()
    table = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    table.writeheader()
    for row in _csv_rows(progress):
        table.writerow({column: _cell(run, value) for column, value in row.items()})
    return text.getvalue()


def _cell(run: Run, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = run.out.clean(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _as_json(progress: Progress) -> dict[str, Any]:
    return {
        "today": progress.today,
        "seen": progress.seen,
        **asdict(progress.total),
        "streak": progress.streak,
        "longest_streak": progress.longest_streak,
        "days": [{"day": day, **asdict(total)} for day, total in progress.days.items()],
        "weeks": [{"week": day, **asdict(total)} for day, total in progress.weeks.items()],
        "topics": [
            {"topic_id": topic_id, "title": title, **asdict(total)}
            for topic_id, title, total in progress.topics
        ],
        "mastery": [
            {"topic_id": t.id, "title": t.title, "mastery": t.mastery} for t in progress.mastery
        ],
        "queue": progress.queue,
        "reviews_due": [{"day": day, "count": due} for day, due in progress.forecast.items()],
    }


def _csv_rows(progress: Progress) -> Iterator[dict[str, Any]]:
    yield {"measure": "total", **asdict(progress.total)}
    for measure in ("seen", "streak", "longest_streak"):
        yield {"measure": measure, "value": getattr(progress, measure)}
    for measure, totals in (("day", progress.days), ("week", progress.weeks)):
        yield from ({"measure": measure, "key": day, **asdict(t)} for day, t in totals.items())
    for topic_id, title, total in progress.topics:
        yield {"measure": "topic", "key": topic_id, "title": title, **asdict(total)}
    for topic in progress.mastery:
        yield {"measure": "mastery", "key": topic.id, "title": topic.title, "value": topic.mastery}
    for measure, counts in (("queue", progress.queue), ("reviews_due", progress.forecast)):
        yield from ({"measure": measure, "key": key, "value": n} for key, n in counts.items())
