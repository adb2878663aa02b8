"""`stats`, as pictures, JSON or CSV."""

import csv
import io
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from tui.cli.output import emit
from tui.cli.run import Run, json_option, pass_run
from tui.core.errors import NothingToDo
from tui.core.redaction import as_json
from tui.study.use_cases import today
from tui.study.use_cases.progress import Outlook, outlook as read_outlook

_COLUMNS = ("measure", "key", "title", "sessions", "minutes", "clamped_minutes", "value")
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


@click.command()
@click.option("--csv", "wants_csv", is_flag=True, help="Print CSV.")
@json_option
@pass_run
def stats(run: Run, wants_csv: bool) -> None:
    """Show exam forecasts, time studied and coming reviews."""
    if wants_csv and run.wants_json:
        raise NothingToDo("choose one of --csv and --json")
    outlook = run.api.read(read_outlook())
    if run.wants_json:
        run.out.json(_as_json(outlook))
    elif wants_csv:
        emit(_as_csv(run, outlook).rstrip("\n"))
    else:
        emit(_drawn(run, outlook).rstrip("\n"))


def _drawn(run: Run, outlook: Outlook) -> str:
    from rich.console import Console  # JSON and CSV need no Rich.

    from tui.core.inks import TERMINAL_INKS
    from tui.study.pictures.forecast import forecast_picture
    from tui.study.pictures.history import history_pictures

    console = Console(theme=TERMINAL_INKS, highlight=False)
    width, forecasts = min(console.width, 120), run.api.read(today.forecasts())
    with console.capture() as drawn:
        for forecast in forecasts.values():
            if forecast.days_left:
                console.print(forecast_picture(forecast, width), "")
        for picture in history_pictures(outlook, width):
            console.print(picture)
    return drawn.get()


def _as_csv(run: Run, outlook: Outlook) -> str:
    text = io.StringIO()
    table = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    table.writeheader()
    for row in _csv_rows(outlook):
        table.writerow({column: _cell(run, value) for column, value in row.items()})
    return text.getvalue()


def _cell(run: Run, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = run.out.clean(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _as_json(outlook: Outlook) -> dict[str, Any]:
    progress, named = outlook.progress, ("retention", "coming", "weakest", "neglected", "goal")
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
            {"topic_id": t.id, "title": t.title, "mastery": progress.numbers[t.id]}
            for t in progress.mastery
        ],
        "queue": progress.queue,
        "reviews_due": [{"day": day, "count": len(due)} for day, due in progress.forecast.items()],
        "card_days": [{"day": day, **as_json(total)} for day, total in outlook.reviews.items()],
        "streak_with_cards": progress.streaks_with_cards[0],
        **{name: as_json(getattr(outlook, name)) for name in named},
    }


def _csv_rows(outlook: Outlook) -> Iterator[dict[str, Any]]:
    progress = outlook.progress
    yield {"measure": "total", **asdict(progress.total)}
    for measure in ("seen", "streak", "longest_streak"):
        yield {"measure": measure, "value": getattr(progress, measure)}
    for measure, totals in (("day", progress.days), ("week", progress.weeks)):
        yield from ({"measure": measure, "key": day, **asdict(t)} for day, t in totals.items())
    for topic_id, title, total in progress.topics:
        yield {"measure": "topic", "key": topic_id, "title": title, **asdict(total)}
    for topic in progress.mastery:
        yield {
            "measure": "mastery",
            "key": topic.id,
            "title": topic.title,
            "value": progress.numbers[topic.id],
        }
    for state, number in progress.queue.items():
        yield {"measure": "queue", "key": state, "value": number}
    for day, due in progress.forecast.items():
        yield {"measure": "reviews_due", "key": day, "value": len(due)}
    # These minutes are those outside sessions, so that they can be added to a day's.
    for day, (reviews, _, minutes) in outlook.reviews.items():
        yield {"measure": "card_reviews", "key": day, "minutes": minutes, "value": reviews}
    for coming in outlook.coming:
        if coming.cards:
            yield {"measure": "cards_due", "key": coming.day, "value": coming.cards}
    if outlook.retention.reviews:
        yield {"measure": "retention", "value": outlook.retention.recalled}
