"""Checks over a whole store: lint, and what needs attention. The app runs them in its worker."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from tui.index.extraction import FACTS, LINT, NAMES
from tui.index.index import Index
from tui.index.parts import MEMORY, NOTES, SESSION, STUDY, kind_of, part_of
from tui.index.summaries import summary
from tui.lint.findings import INFO, Finding, Report
from tui.lint.run import AcrossPages, lint_memory
from tui.lint.secret_rules import degraded
from tui.memory import layout as memory_layout
from tui.notes.links import name_key
from tui.study import layout as study_layout
from tui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from tui.memory.snapshot import Memory

DRAFTS = "drafts"
CARDS = "cards"
AREAS = (STUDY, MEMORY, DRAFTS, CARDS)  # Each is checked again only when it has changed.


class Quoted(NamedTuple):
    """How much of one source the pages quote."""

    title: str
    share: float | None  # None when the source's length is not known.
    limit: float
    severity: str


class Linted(NamedTuple):
    findings: list[Finding]
    summary: dict[str, int]
    quoted: list[Quoted]
    links_out: set[str]  # The `name_key` of each link that was looked for outside the memory.

    def may_change_with(self, path: str) -> bool:
        """For the memory's findings. A session can be linked to by an id that is not its name."""
        return name_key(path) in self.links_out or bool(self.links_out and kind_of(path) == SESSION)


def areas_of(paths: Iterable[str]) -> set[str]:
    """Those that must be checked again after these paths have changed."""
    parts = set(map(part_of, paths))
    areas = {STUDY, DRAFTS, CARDS} if parts - {MEMORY} else set()
    return areas | {MEMORY} if MEMORY in parts else areas


def across_pages(index: Index, memory: "Memory | None" = None) -> AcrossPages:
    from tui.index.memory_store import read_memory
    from tui.lint.across_pages import check_across_pages

    return check_across_pages(memory or read_memory(index), index)


def memory_findings(workspace: Workspace, across: AcrossPages) -> list[Finding]:
    """The memory must have been read with the layer LINT."""
    if across.links_out:  # Most links stay in the store, and then the rest is never listed.
        workspace.refresh(NOTES, STUDY, layers=NAMES)
    return lint_memory(across, workspace.index, workspace.audit_scanner)


def _findings(workspace: Workspace, area: str) -> list[Finding]:
    if area == CARDS:  # Its caller has brought the cards up to date.
        from tui.lint.card_rules import lint_cards

        return lint_cards(workspace.index, workspace.audit_scanner)
    from tui.index import stores
    from tui.lint.run_study import lint_drafts, lint_study

    scanner, index = workspace.audit_scanner, workspace.index
    if area == DRAFTS:
        return lint_drafts(
            stores.read_current(index), stores.read_vault(index), index.disk, scanner
        )
    study, vault = workspace.study(FACTS | LINT), workspace.vault(FACTS | LINT)
    found = lint_study(study, vault, index, scanner, workspace.clock())
    has_memory = workspace.disk.exists(memory_layout.FOLDER)
    return found if has_memory else [*degraded(study_layout.FOLDER, scanner), *found]


def lint(workspace: Workspace, memory_only: bool = False) -> Report:
    index = workspace.refresh(MEMORY, layers=FACTS | LINT)
    found = memory_findings(workspace, summary(index, across_pages))
    if not memory_only:
        from tui.workspace.cards import fresh_cards

        fresh_cards(workspace, FACTS | LINT)
        areas = CARDS, STUDY, DRAFTS
        found += in_order([each for area in areas for each in _findings(workspace, area)])
    return Report(found)


def in_order(findings: list[Finding]) -> list[Finding]:
    """All runs over the study store report its waivers file when that is damaged."""
    ordered = sorted(findings, key=lambda found: (found.path, found.line))
    return [
        f
        for f, before in zip(ordered, [None, *ordered], strict=False)
        if f.code != "SC002" or f != before
    ]


def lint_area(workspace: Workspace, area: str, with_folded: bool) -> Linted:
    """Advisories can be as many as pages, so they are only counted until they are asked for."""
    from tui.lint.quotation_rules import coverage_severity
    from tui.memory.budget import most_quoted_first

    quoted: list[Quoted] = []
    links_out: set[str] = set()
    if area == MEMORY:
        memory = workspace.memory(FACTS | LINT)
        across = across_pages(workspace.index, memory)
        report, budget = Report(memory_findings(workspace, across)), memory.budget
        links_out = {name_key(target) for _, _, target in across.links_out}
        for row in most_quoted_first(memory.coverage):
            title = memory.registry.title(row.source_hash)
            share = None if row.unavailable else row.total
            quoted.append(
                Quoted(title, share, budget.cumulative_block_pct, coverage_severity(row, budget))
            )
    else:
        report = Report(_findings(workspace, area))
    shown = report.findings if with_folded else [f for f in report.active if f.severity != INFO]
    return Linted(shown, report.summary, quoted, links_out)
