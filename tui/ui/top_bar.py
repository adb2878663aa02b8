"""The two lines above every screen: tabs and timer, then the state of the stores."""

import os
from collections import Counter

from rich.text import Text

from tui.api.status import DAMAGED, DRIFTED, SKIPPED, counted_line
from tui.clock import SECOND
from tui.drawing.charts import gauge
from tui.text import clock_face, count, printable
from tui.ui.catalogue import PANES
from tui.ui.shell import Shell
from tui.ui.widgets.line import pressing


def _badges(app: Shell) -> dict[str, int]:
    findings = app.api.findings
    return {
        "sessions": len(app.api.overview.waiting),
        "findings": findings.summary["blockers"] + findings.summary["warnings"] if findings else 0,
        "health": len(app.api.concerns),
    }


def _tabs(app: Shell, active: str, roomy: bool) -> Text:
    tabs, badges, space = [], _badges(app), " " if roomy else ""
    for name in PANES:
        key, number = app.key_for(f"app.{name}"), badges.get(name, 0)
        badge = f"{space}({number if number < 100 else '99+'})" if number else ""
        tab = Text.assemble(" ", (key, "muted"), f" {name.title()}", (badge, "warn"), space)
        if name == active:
            tab = Text.assemble("" if roomy else " ", (f"[{key} {name.title()}{badge}]", "tab"))
        tab.stylize(pressing(app.binding_for(f"app.{name}").key))
        tabs.append(tab)
    return Text(space).join(tabs)


def _timer(app: Shell, room: int) -> Text:
    session = app.keeper.session
    if not (running := session.running if session else app.api.overview.running):
        return Text()
    if session:
        mark, ink = ("‖", "warn") if session.timer.is_paused else ("●", "good")
        mark, face = "■" if session.ended else mark, clock_face(session.timer.studied // SECOND)
    else:
        mark, ink, face = "○", "warn", "elsewhere" if app.api.is_timed else "left"
    title = Text(f"{printable(app.api.title(running.topic_id))} ")
    spare = room - len(face) - 4
    if title.cell_len > spare:
        title.truncate(max(0, spare - 1), overflow="ellipsis")
        title = title.append(" ") if spare > 6 else Text()
    return Text.assemble((f"{mark} ", ink), title, (face, ink), " ")


def _first_line(app: Shell, active: str, width: int) -> Text:
    brand = Text(" studydesk ", "title") if width >= 100 else Text()
    left = Text.assemble(brand, _tabs(app, active, width >= 100))
    right = _timer(app, width - left.cell_len)
    if not right:
        home, root = os.path.expanduser("~"), str(app.api.root)
        place = f"~{root[len(home) :]}" if f"{root}/".startswith(f"{home}/") else root
        fits = (p for p in (place, os.path.basename(root)) if len(p) + 2 < width - left.cell_len)
        right = Text(f"{app.safe(next(fits, ''))} ", "muted")
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)


def _second_line(app: Shell) -> Text:
    api, session = app.api, app.keeper.session
    unsaved = f"not saved: {session.failure}" if session and session.failure else ""
    if failure := api.monitor.failure or unsaved:
        return Text(f" ✖ {app.safe(failure)}", "bad")
    if api.monitor.progress:
        _, done, total = api.monitor.progress
        words = f" reading {done:,} of {total:,} files; totals are partial"
        return Text.assemble(" ", gauge(done / total, 24, "accent"), (words, "muted"))
    if api.monitor.is_partial:
        return Text(" Reading the workspace…", "muted")
    state = api.overview
    states = Counter(row.state for row in api.concerns if row.reason != "view-stale")
    parts = [
        (counted_line(state.counted, state.seen) if state.seen else "No sessions yet", "muted")
    ]
    parts += [(f"{states[s]:,} {s}", "warn") for s in (SKIPPED, DRIFTED, DAMAGED) if states[s]]
    if state.waiting:
        parts.append((f"{count(len(state.waiting), 'draft')} waiting", "warn"))
    if api.memory_is_stale:
        parts.append(("memory index stale", "warn"))
    elif api.holdings.memory_store:
        parts.append(("memory index current", "muted"))
    return Text(" ") + Text(" · ", "muted").join(Text(*part) for part in parts)


def top_lines(app: Shell, active: str, width: int) -> list[Text]:
    return [_first_line(app, active, width), _second_line(app)]
