"""From a finding to the changes that repair or waive it, and the diff to see first."""

import difflib
from dataclasses import replace
from typing import Any, NamedTuple

from tui.api import rebuilding
from tui.api.pages import plan_with
from tui.api.requests import Change, Planning, change, digest_of, query
from tui.clock import local_day
from tui.errors import NothingToDo, Refused
from tui.files.disk import LEDGER_LIMIT, File
from tui.files.steps import Create, Move, Plan, Replace
from tui.lint.findings import WARN, Finding, Report
from tui.lint.page_rules import licence_position
from tui.lint.registry import rules
from tui.lint.waivers import Waived, plan_unwaive, plan_waive
from tui.memory import layout as memory_layout
from tui.memory.plans import repairs
from tui.memory.plans.changes import Changes
from tui.memory.plans.results import Repaired
from tui.study import layout as study_layout
from tui.workspace.workspace import Workspace


class Repair(NamedTuple):
    kind: str
    title: str
    asks_for: str = ""  # The text that the learner must give.


_REPAIRS = {
    repair.kind: repair
    for repair in (
        Repair("licence", "Set the licence", "a licence, such as CC-BY-4.0 or unknown"),
        Repair("weighting", "Add a weighting note", "a note on which source prevails, and why"),
        Repair("back-link", "List the page under its source"),
        Repair("rebuild", "Rebuild the views"),
        Repair("rewrite", "Rewrite the frontmatter in abcd's subset"),
        Repair("redact", "Redact the secret throughout the memory"),
    )
}


def _in_memory(found: Finding) -> bool:
    return found.path.startswith(memory_layout.FOLDER)


def _is_degraded_scan(found: Finding) -> bool:
    return found.code == "MR001" and not found.anchor


def find(report: Report, finding_id: str) -> Finding:
    for found in report.findings:
        if found.id == finding_id:
            return found
    raise NothingToDo(f"no finding has the id {finding_id}; `studydesk lint` shows the ids")


def repair_for(found: Finding) -> Repair | None:
    if found.code == "MR001" and (_is_degraded_scan(found) or not _in_memory(found)):
        return None
    if found.code == "MP002" and found.severity != WARN:  # Nothing can read it, so nothing can say.
        return None
    return _REPAIRS.get(rules()[found.code].repair)


@change("repair", memory_layout.STORE)
def _mend(at: Planning, found: Finding, kind: str, text: str) -> Plan[Repaired]:
    name = found.path.removeprefix(f"{memory_layout.FOLDER}/")

    def plan(changes: Changes) -> Plan[Repaired]:
        match kind:
            case "licence":
                return repairs.plan_licence(changes, name, licence_position(found), text)
            case "weighting":
                return repairs.plan_weighting_note(changes, name, text)
            case "back-link":
                return repairs.plan_registration(changes, name)
            case "rewrite":
                return repairs.plan_rewrite(changes, name)
        return repairs.plan_redaction(changes, found.path, found.anchor)

    return plan_with(at.workspace, plan)


def repair(found: Finding, text: str = "") -> Change[Repaired | None]:
    offered = repair_for(found)
    if offered is None:
        raise NothingToDo(f"{found.code} has no automatic repair here. {rules()[found.code].cure}")
    if offered.asks_for and not text.strip():
        raise NothingToDo(f"this repair needs {offered.asks_for}")
    if offered.kind == "rebuild":
        return rebuilding.memory_views() if _in_memory(found) else rebuilding.session_views()
    return replace(_mend(found, offered.kind, text), label=offered.title.lower())


class Diff(NamedTuple):
    lines: list[str]  # A unified diff, with secrets masked.
    digest: str

    def only(self, previewed: Change[Any]) -> Change[Any]:
        """The change, on condition that it still does exactly what the learner was shown."""
        return replace(previewed, previewed=self.digest)


@query
def diff(workspace: Workspace, proposed: Change[Any]) -> Diff:
    plan = proposed.plan(workspace)
    mask = workspace.scanner.mask
    lines: list[str] = []
    written: dict[str, File] = {}
    for step in plan.steps:
        before = written.get(step.path) or workspace.disk.read(step.path, LEDGER_LIMIT)
        if isinstance(step, Move):
            written[step.target] = before
            lines.append(mask(f"move {step.path} to {step.target}"))
        elif isinstance(step, Create | Replace):
            written[step.path] = File(step.path, step.data)
            old, new = (mask(file.text).split("\n") for file in (before, written[step.path]))
            label = mask(step.path)
            lines += difflib.unified_diff(old, new, label, label, lineterm="", n=2)
    return Diff(lines, digest_of(plan.steps))


@change("waive finding", study_layout.STORE)
def _waive(at: Planning, found: Finding, reason: str | None) -> Plan[Waived]:
    file = at.workspace.disk.read(
        memory_layout.WAIVERS if _in_memory(found) else study_layout.WAIVERS
    )
    if reason is None:
        return plan_unwaive(file, found.id)
    reason = at.workspace.scanner.redact(reason)
    return plan_waive(file, found.id, found.code, reason, local_day(at.now))


def waive(found: Finding, reason: str | None) -> Change[Waived]:
    """Waive a finding or, with no reason, take its waiver back."""
    if _is_degraded_scan(found):
        raise Refused("a degraded scan cannot be waived; mend the patterns file")
    label = "take back waiver" if reason is None else "waive finding"
    store = memory_layout.STORE if _in_memory(found) else study_layout.STORE
    return replace(_waive(found, reason), label=label, store=store)
