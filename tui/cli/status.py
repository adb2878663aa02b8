"""`status` and `rebuild`."""

from collections.abc import Iterable
from typing import Any

import click

from tui.cli.output import Styled
from tui.cli.run import Run, json_option, pass_run, write_options
from tui.clock import MINUTE, local
from tui.files.markdown import first_line
from tui.files.steps import Plan
from tui.memory.budget import headroom_lines, most_quoted_first
from tui.text import age, count, shorten
from tui.workspace import health

_MOST_SOURCES = 5


@click.command()
@json_option
@pass_run
def status(run: Run) -> None:
    """Show both stores' state and drift."""
    show_status(run)


@click.command()
@write_options
@pass_run
def rebuild(run: Run) -> None:
    """Rebuild the derived views of both stores."""
    from tui.workspace.memory_jobs import MemoryJobs
    from tui.workspace.study_jobs import StudyJobs

    plans = [run.submit(jobs(run.workspace).rebuild()) for jobs in (StudyJobs, MemoryJobs)]
    steps = [step for plan in plans for step in plan.steps]
    report = _as_json(run, True, True) if run.wants_json else {}
    run.report(Plan(steps, "; ".join(plan.summary for plan in plans), report))
    if not run.wants_json and not run.dry_run:
        show_status(run)


def _as_json(run: Run, sessions: bool, memory: bool) -> dict[str, Any]:
    workspace = run.workspace
    state = {}
    if sessions:
        state["sessions"] = health.sessions_status(workspace.study(), workspace.vault())
    if memory:
        state["memory"] = health.memory_status(workspace.memory())
    return state


def show_status(run: Run, sessions: bool = True, memory: bool = True) -> None:
    if run.wants_json:
        run.out.json(_as_json(run, sessions, memory))
        return
    if sessions:
        _show_sessions(run)
    if memory:
        _show_memory(run)


def _show_sessions(run: Run) -> None:
    study, vault, out = run.workspace.study(), run.workspace.vault(), run.out
    counted = health.counted_line(len(study.history.sessions), study.history.seen)
    out.say(Styled("Sessions  ", "heading"), counted)
    if running := study.running:
        since = "" if running.start is None else f", since {local(running.start):%a %d %b %H:%M}"
        out.say(Styled("  running  ", "good"), vault.title(running.topic_id), since)
    for draft in study.waiting_drafts:
        touched = draft.last_touched
        about = [
            vault.title(draft.topic_id),
            "" if touched is None else age((run.clock() - touched) // MINUTE),
            "" if draft.problem else shorten(first_line(draft.notes), 50),
        ]
        out.say(Styled("  draft    ", "warn"), f"{draft.id}  ", " · ".join(filter(None, about)))
    _show_concerns(run, health.all_concerns(study, vault))
    if study.waiting_drafts:
        out.say(Styled("  `studydesk session recover DRAFT-ID` shows a draft's choices.", "muted"))


def _show_memory(run: Run) -> None:
    memory, out = run.workspace.memory(), run.out
    if not memory.present:
        out.say(
            Styled("Memory    ", "heading"), "no store yet; `studydesk memory ingest` begins one"
        )
        return
    state = health.memory_status(memory)
    last = f" · last ingest {state['last_ingest']}" if state["last_ingest"] else ""
    out.say(Styled("Memory    ", "heading"), count(state["pages"], "page"), last)
    out.table(((row["class"], f"{row['count']:,}") for row in state["by_class"]), "  ")
    tightest = most_quoted_first(memory.coverage)[:_MOST_SOURCES]
    for line in (*state["contradictions"], *headroom_lines(tightest, memory.budget)):
        out.say("  ", line.removeprefix("- "))
    if rest := len(memory.coverage) - len(tightest):
        out.say(Styled(f"    and {count(rest, 'more source')}; `--json` lists all.", "muted"))
    _show_concerns(run, health.all_concerns(memory=memory))


def _show_concerns(run: Run, concerns: Iterable[health.Concern]) -> None:
    drifted = False
    for concern in concerns:
        drifted |= concern.state == health.DRIFTED
        state = Styled(f"  {concern.state:9}", "warn" if concern.state == health.DRIFTED else "bad")
        run.out.say(state, concern.path, f"  {concern.detail}")
    if drifted:
        run.out.say(Styled("  `studydesk rebuild` cures the drift.", "muted"))
