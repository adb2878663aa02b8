"""Findings: what lint found, why it matters, and the way to mend it."""

from collections.abc import Hashable

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tui.lint.findings import BLOCKER, INFO, SEVERITIES, WARN, Finding
from tui.lint.quotation_rules import coverage_severity
from tui.lint.registry import rules
from tui.memory.budget import Coverage, most_quoted_first
from tui.text import count
from tui.ui import blocks
from tui.ui.blocks import Blocks
from tui.ui.charts import gauge
from tui.ui.core import Core
from tui.ui.flows import repairing
from tui.ui.keys import bind
from tui.ui.panes.pane import ListPane
from tui.ui.widgets.listing import Order, Sheet
from tui.ui.widgets.reader import Reader
from tui.ui.widgets.table import Column, RowTable
from tui.workspace.monitor import REPORT
from tui.workspace.repairs import repair_for

_MARKS = {BLOCKER: ("✖", "bad"), WARN: ("▲", "warn"), INFO: ("·", "muted")}
_GROUPS = {BLOCKER: "Blockers", WARN: "Warnings", INFO: "Advisories"}


def _mark(found: Finding) -> tuple[str, str]:
    return ("✓", "good") if found.waiver else _MARKS[found.severity]


def _rank(found: Finding) -> int:
    return len(SEVERITIES) if found.waiver else SEVERITIES.index(found.severity)


def _where(found: Finding) -> str:
    if found.is_store_wide:
        return found.message
    return found.file.rpartition("/")[2] + f":{found.line}" * bool(found.line)


_SHEET: Sheet[Finding] = Sheet(
    "Findings",
    [
        Column("", _mark, 1),
        Column(
            "Rule", lambda found: found.code if found.code.isupper() else "PALEE", 5, from_width=60
        ),
        Column("What", lambda found: rules()[found.code].title),
        Column("Where", lambda found: (_where(found), "muted")),
    ],
    key=lambda found: (found.id, found.line),
    words=lambda f: f"{f.code} {f.severity} {f.file} {f.message} {rules()[f.code].title}",
    empty="Nothing needs mending.",
    orders=[
        Order("by severity", _rank, lambda f: "Waived" if f.waiver else _GROUPS[f.severity]),
        Order("by rule", lambda f: f.code, lambda f: f"{f.code} {rules()[f.code].title}"),
        Order("by file", lambda f: f.file, lambda f: f.file),
    ],
)


class _Headroom:
    """One source's bar, which is full at the blocking limit."""

    def __init__(self, core: Core, row: Coverage) -> None:
        self._core, self._row = core, row

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        memory, row, width = self._core.snapshot.memory, self._row, options.max_width
        block = memory.budget.cumulative_block_pct
        title = blocks.words(self._core, memory.registry.title(row.source_hash))
        title.truncate(width * 2 // 5, overflow="ellipsis", pad=True)
        mark, ink = _MARKS[coverage_severity(row, memory.budget)]
        bar = gauge(
            row.total / block, max(3, width - title.cell_len - 15), ink.replace("muted", "good")
        )
        used = Text.assemble(bar, f" {row.total:4.0%} of {block:.0%} ", (mark.strip("·"), ink))
        yield Text.assemble(
            title, " ", Text("length unknown", "muted") if row.unavailable else used
        )


class FindingsPane(ListPane[Finding]):
    BINDINGS = [
        bind("findings.repair", "enter,r", "Repair", "See the repair as a diff, then apply it"),
        bind("findings.waive", "w", "Waive", "Accept this finding, with a reason"),
        bind("findings.unwaive", "w", "Unwaive", "Take the waiver back"),
        bind("findings.unfold", "a", "Advisories", "Show or fold advisories and waived findings"),
    ]
    FOLLOWS = (REPORT,)

    def __init__(self) -> None:
        super().__init__(_SHEET, "Finding")
        self.headroom = Reader("Quoted from each source", id="headroom")
        self._unfolded = False

    def compose(self) -> ComposeResult:
        left = Vertical(self.listing, self.headroom, classes="major")
        yield Horizontal(left, self.reader, classes="sides")

    def update(self, event: str = "") -> None:
        report = self.core.monitor.report
        if report is None:
            return
        summary = report.summary
        rows = (
            report.findings if self._unfolded else [f for f in report.active if f.severity != INFO]
        )
        folded = [
            count(summary["infos"], "advisory", "advisories") * bool(summary["infos"]),
            f"{summary['waived']:,} waived" * bool(summary["waived"]),
        ]
        remark = f"folded: {', '.join(filter(None, folded))}" * (len(rows) < len(report.findings))
        self.listing.show(rows, remark)
        coverage = most_quoted_first(self.core.snapshot.memory.coverage)
        self.headroom.display = bool(coverage)
        self.headroom.styles.height = min(len(coverage), 5) + 2
        self.headroom.show(_Headroom(self.core, row) for row in coverage)

    def describe(self, row: Finding) -> tuple[Blocks, Hashable, str]:
        core, found = self.core, row
        rule, offered = rules()[found.code], repair_for(found)
        repair = offered and f"{offered.title} ({core.key_for('findings.repair')})"
        advice = [
            ("Why", rule.why),
            ("Cure", rule.cure),
            ("Repair", repair or ""),
            ("Waived", found.waiver),
        ]
        explained: Blocks = [
            blocks.words(core, found.message, _MARKS[found.severity][1].replace("muted", "")),
            *[blocks.words(core, found.file, "muted")] * (not found.is_store_wide),
            *(blocks.excerpt(core, found.path, found.line) if found.line else ()),
            blocks.GAP,
            blocks.facts(core, advice),
        ]
        return explained, found.id, f"{found.code} · {found.severity}"

    @property
    def place(self) -> tuple[str, int] | None:
        found = self.listing.current
        return (found.path, found.line) if found and not found.is_store_wide else None

    def applies(self, action: str) -> bool:
        found = self.listing.current
        applies = {
            "repair": found and repair_for(found),
            "waive": found and not found.waiver,
            "unwaive": found and found.waiver,
        }
        return bool(applies.get(action, True))

    @on(RowTable.Chosen)
    def action_repair(self) -> None:
        if found := self.listing.current:
            self.core.launch(repairing.repair(self.core, found))

    def action_waive(self) -> None:
        if found := self.listing.current:
            self.core.launch(repairing.waive(self.core, found))

    action_unwaive = action_waive

    def action_unfold(self) -> None:
        self._unfolded = not self._unfolded
        self.update()
