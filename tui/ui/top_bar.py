"""The two lines above every screen: tabs and timer, then the state of the stores."""

import os
from collections import Counter

from rich.text import Text

from tui.text import count
from tui.ui.charts import gauge
from tui.ui.core import Core
from tui.ui.panes.catalogue import PANES
from tui.ui.sitter import clock_face
from tui.ui.widgets.line import pressing
from tui.workspace.health import DAMAGED, DRIFTED, SKIPPED, counted_line


def _badges(core: Core) -> dict[str, int]:
    snapshot, report = core.monitor.snapshot, core.monitor.report
    return {
        "sessions": len(snapshot.study.waiting_drafts) if snapshot else 0,
        "findings": report.summary["blockers"] + report.summary["warnings"] if report else 0,
        "health": len(snapshot.concerns) if snapshot else 0,
    }


def _tabs(core: Core, active: str, roomy: bool) -> Text:
    tabs, badges = [], _badges(core)
    for name in PANES:
        key, number = core.key_for(f"app.{name}"), badges.get(name, 0)
        badge = f"{' ' * roomy}({number if number < 100 else '99+'})" * bool(number)
        tab = Text.assemble(" ", (key, "muted"), f" {name.title()}", (badge, "warn"), " " * roomy)
        if name == active:
            tab = Text.assemble(" " * (not roomy), (f"[{key} {name.title()}{badge}]", "tab"))
        tab.stylize(pressing(core.binding_for(f"app.{name}").key))
        tabs.append(tab)
    return Text(" " * roomy).join(tabs)


def _timer(core: Core, room: int) -> Text:
    sitting, snapshot = core.sitter.sitting, core.monitor.snapshot
    if snapshot is None or not (running := sitting.running if sitting else snapshot.study.running):
        return Text()
    mark, ink, face = "○", "warn", "elsewhere" if core.workspace.is_being_timed else "left"
    if sitting:
        mark, ink = ("‖", "warn") if sitting.timer.is_paused else ("●", "good")
        mark, face = "■" if sitting.ended else mark, clock_face(sitting.timer.studied)
    title = Text(f"{core.safe(snapshot.vault.title(running.topic_id))} ")
    spare = room - len(face) - 4
    if title.cell_len > spare:
        title.truncate(max(0, spare - 1), overflow="ellipsis")
        title = title.append(" ") if spare > 6 else Text()
    return Text.assemble((f"{mark} ", ink), title, (face, ink), " ")


def _first_line(core: Core, active: str, width: int) -> Text:
    brand = Text(" studydesk ", "title") if width >= 100 else Text()
    left = Text.assemble(brand, _tabs(core, active, width >= 100))
    right = _timer(core, width - left.cell_len)
    if not right:
        home, root = os.path.expanduser("~"), str(core.workspace.disk.root)
        place = f"~{root[len(home) :]}" if f"{root}/".startswith(f"{home}/") else root
        fits = (p for p in (place, os.path.basename(root)) if len(p) + 2 < width - left.cell_len)
        right = Text(f"{core.safe(next(fits, ''))} ", "muted")
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)


def _second_line(core: Core) -> Text:
    monitor, sitting = core.monitor, core.sitter.sitting
    if failure := monitor.failure or (
        sitting and sitting.failure and f"not saved: {sitting.failure}"
    ):
        return Text(f" ✖ {core.safe(failure)}", "bad")
    if monitor.progress:
        what, done, total = monitor.progress
        words = f" reading {what}: {done:,} of {total:,}"
        return Text.assemble(" ", gauge(done / total, 24, "accent"), (words, "muted"))
    if monitor.snapshot is None:
        return Text(" Reading the workspace…", "muted")
    study, memory = monitor.snapshot.study, monitor.snapshot.memory
    states = Counter(row.state for row in monitor.snapshot.concerns if row.path not in memory.drift)
    waiting = len(study.waiting_drafts)
    index = ("memory index stale", "warn") if memory.drift else ("memory index current", "muted")
    counted = counted_line(len(study.history.sessions), study.history.seen)
    parts = [
        (counted if study.history.seen else "No sessions yet", "muted"),
        *((f"{states[s]:,} {s}", "warn") for s in (SKIPPED, DRIFTED, DAMAGED) if states[s]),
        *[(f"{count(waiting, 'draft')} waiting", "warn")] * bool(waiting),
        *[index] * memory.present,
    ]
    return Text(" ") + Text(" · ", "muted").join(Text(*part) for part in parts)


def top_lines(core: Core, active: str, width: int) -> list[Text]:
    return [_first_line(core, active, width), _second_line(core)]
