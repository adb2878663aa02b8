"""Progress as pictures, for the Progress screen and `stats`. Shape carries meaning, not colour."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tui.api.progress import Progress, Total, monday
from tui.api.topics import DUE, READY
from tui.text import count, duration, printable

_HEAT = ((90, "█"), (45, "▓"), (20, "▒"), (0, "░"))  # From this many minutes up.
_CLAMPED = "~"
_WEEKS_SHOWN = 10
_TOPICS_SHOWN = 10
_TWO_COLUMNS_FROM = 100


class Bar(NamedTuple):
    label: str
    share: float
    figure: str
    ink: str = "accent"


def gauge(share: float, width: int, ink: str) -> Text:
    filled = min(width, max(round(share * width), 1 if share > 0 else 0))
    return Text.assemble(("━" * filled, ink), ("┈" * (width - filled), "faint"))


def _bars(rows: Sequence[Bar], width: int) -> list[Text]:
    if not rows:
        return [Text("Nothing yet.", "muted")]
    labels = [Text(row.label) for row in rows]
    label_width = min(max(label.cell_len for label in labels), width * 2 // 5)
    length = max(4, width - label_width - max(len(row.figure) for row in rows) - 2)
    lines = []
    for label, row in zip(labels, rows, strict=True):
        label.truncate(label_width, overflow="ellipsis", pad=True)
        bar = gauge(row.share, length, row.ink)
        lines.append(Text.assemble(label, " ", bar, " ", (row.figure, "muted")))
    return lines


def _minute_bars(totals: Sequence[tuple[str, Total]], width: int) -> list[Text]:
    most = max((total.minutes for _, total in totals), default=0) or 1
    rows = [
        Bar(label, total.minutes / most, duration(total.minutes) + _apart(total))
        for label, total in totals
    ]
    return _bars(rows, width)


def _apart(total: Total) -> str:
    return f" +{duration(total.clamped_minutes)} clamped" if total.clamped_minutes else ""


def _headline(progress: Progress) -> Text:
    total, queue = progress.total, progress.queue
    return Text("    ").join(
        Text.assemble((figure, "title"), (f" {words}", "muted"))
        for figure, words in (
            (duration(total.minutes), f"in {count(total.sessions, 'session')}{_apart(total)}"),
            (f"{progress.streak}-day", f"streak (best {progress.longest_streak})"),
            (str(queue[DUE]), "due"),
            (str(queue[READY]), "ready"),
        )
    )


def _heat(total: Total | None) -> tuple[str, str]:
    if total is None:
        return "· ", "faint"
    if total.clamped_minutes and not total.minutes:
        return f"{_CLAMPED} ", "warn"
    return next(shade for least, shade in _HEAT if total.minutes >= least) * 2, "good"


def _calendar(progress: Progress, width: int) -> list[Text]:
    weeks = max(4, min(53, (width - 5) // 2))
    mondays = [monday(progress.today) - timedelta(weeks=n) for n in reversed(range(weeks))]
    months = ""
    for column, first in enumerate(mondays[:-1]):
        if first.day <= 7:
            months = months.ljust(2 * column) + f"{first:%b}"
    lines = [Text(f"    {months}", "muted")]
    for weekday in range(7):
        days = [first + timedelta(days=weekday) for first in mondays]
        cells = (_heat(progress.days.get(day)) for day in days if day <= progress.today)
        lines.append(Text.assemble((f"{days[0]:%a} ", "muted"), *cells))
    legend = Text("    ", "muted")
    for least, shade in reversed(_HEAT):
        legend.append(shade, "good").append(f" {least}+ min  " if least else " some  ")
    return [*lines, legend.append(_CLAMPED, "warn").append(" clamped")]


def _forecast(due: dict[date, int]) -> list[Text]:
    height, most = 4, max(due.values()) or 1
    eighths = [-(-8 * height * number // most) for number in due.values()]
    columns = [
        "".join(" ▁▂▃▄▅▆▇█"[max(0, min(8, tall - 8 * row))] * 2 + " " for tall in eighths)
        for row in reversed(range(height))
    ]
    figures = (f"{number or '·':>2} " if number < 100 else "99+" for number in due.values())
    return [
        *(Text(row, "warn") for row in columns if row.strip()),
        Text("".join(figures)),
        Text("".join(f"{day:%a}"[:2] + " " for day in due), "muted"),
        Text("".join(f"{day.day:>2} " for day in due), "muted"),
    ]


def _rest(total: int) -> list[Text]:
    more = total - _TOPICS_SHOWN
    return [Text(f"and {more:,} more, which `stats --csv` lists", "muted")] if more > 0 else []


def progress_pictures(progress: Progress, width: int) -> list[RenderableType]:
    counted = progress.total.sessions
    caveat = (
        f"  {counted:,} of {count(progress.seen, 'session')}" if counted < progress.seen else ""
    )

    def picture(title: str, lines: list[Text]) -> Group:
        return Group(Text(), Text.assemble((title, "heading"), (caveat, "warn")), *lines)

    half = (width - 4) // 2 if width >= _TWO_COLUMNS_FROM else width
    mondays = [monday(progress.today) - timedelta(weeks=n) for n in range(_WEEKS_SHOWN)]
    weeks = [(f"{day:%d %b}", progress.weeks.get(day, Total())) for day in mondays]
    topics = [(printable(title), total) for _, title, total in progress.topics[:_TOPICS_SHOWN]]
    mastery = [
        Bar(
            printable(t.title),
            t.mastery,
            f"{t.mastery:4.0%}" + (" ✓" if t.mastered else ""),
            "good",
        )
        for t in progress.mastery[:_TOPICS_SHOWN]
    ]
    pictures: list[RenderableType] = [
        picture("Time by week", _minute_bars(weeks, half)),
        picture("Time by topic", _minute_bars(topics, half) + _rest(len(progress.topics))),
        picture("Mastery", _bars(mastery, half) + _rest(len(progress.mastery))),
        picture("Reviews due in the next two weeks", _forecast(progress.forecast)),
    ]
    if half < width:
        grid = Table.grid()
        grid.add_column(width=half + 4)
        grid.add_column(width=half)
        grid.add_row(*pictures[:2])
        grid.add_row(*pictures[2:])
        pictures = [grid]
    return [_headline(progress), picture("Days studied", _calendar(progress, width)), *pictures]
