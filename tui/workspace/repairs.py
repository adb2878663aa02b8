"""From a finding to the jobs that repair or waive it, and the diff to see first."""

import difflib
from typing import NamedTuple

from tui.clock import local_day
from tui.errors import Conflict, NothingToDo, Refused
from tui.files.disk import LEDGER_LIMIT, File
from tui.files.jobs import Job
from tui.files.steps import Create, Move, Plan, Replace
from tui.files.waivers import plan_unwaive, plan_waive
from tui.lint.findings import WARN, Finding, Report
from tui.lint.page_rules import licence_position
from tui.lint.registry import rules
from tui.memory import layout as memory_layout
from tui.memory import repairs
from tui.study import layout as study_layout
from tui.workspace.memory_jobs import MemoryJobs
from tui.workspace.study_jobs import StudyJobs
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
        Repair("back-link", "Restore the back-link"),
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


def repair_job(workspace: Workspace, found: Finding, text: str = "") -> Job:
    repair, jobs = repair_for(found), MemoryJobs(workspace)
    if repair is None:
        raise NothingToDo(f"{found.code} has no automatic repair here. {rules()[found.code].cure}")
    if repair.asks_for and not text.strip():
        raise NothingToDo(f"this repair needs {repair.asks_for}")
    name, label = found.path.removeprefix(f"{memory_layout.FOLDER}/"), repair.title.lower()
    match repair.kind:
        case "licence":
            return jobs.job(
                label, lambda c: repairs.plan_licence(c, name, licence_position(found), text)
            )
        case "weighting":
            return jobs.job(label, lambda c: repairs.plan_weighting_note(c, name, text))
        case "back-link":
            return jobs.job(label, lambda c: repairs.plan_back_link(c, name))
        case "rewrite":
            return jobs.job(label, lambda c: repairs.plan_rewrite(c, name))
        case "redact":
            return jobs.job(label, lambda c: repairs.plan_redaction(c, found.path, found.anchor))
    return jobs.rebuild() if _in_memory(found) else StudyJobs(workspace).rebuild()


def as_previewed(job: Job, previewed: Plan) -> Job:
    """The job, on condition that it still does exactly what the learner was shown."""

    def plan() -> Plan:
        fresh = job.plan()
        if fresh.steps != previewed.steps:
            raise Conflict("the files changed after the preview; pick the repair again")
        return fresh

    return job._replace(plan=plan)


def diff(workspace: Workspace, plan: Plan) -> list[str]:
    """What a plan changes, as a unified diff with secrets masked."""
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
    return lines


def waive_job(workspace: Workspace, found: Finding, reason: str | None) -> Job:
    """Waive a finding or, with no reason, take its waiver back."""
    if _is_degraded_scan(found):
        raise Refused("a degraded scan cannot be waived; mend the patterns file")
    store, path = (study_layout.STORE, study_layout.WAIVERS)
    if _in_memory(found):
        store, path = memory_layout.STORE, memory_layout.WAIVERS

    def plan() -> Plan:
        file = workspace.disk.read(path)
        if reason is None:
            return plan_unwaive(file, found.id)
        today = local_day(workspace.clock())
        return plan_waive(file, found.id, found.code, workspace.scanner.redact(reason), today)

    return Job("take back waiver" if reason is None else "waive finding", store, plan)
