"""`session` and its commands."""

import click

from tui.cli.output import Styled
from tui.cli.piped import read_piped
from tui.cli.run import Decorated, Run, json_option, pass_run, write_options
from tui.errors import NothingToDo, Refused
from tui.files.jobs import Job
from tui.study.notes import DRAFT_LIMIT, Ending
from tui.text import duration, size, unix_newlines
from tui.workspace.discovery import palee_config_path
from tui.workspace.recovery import endings
from tui.workspace.study_jobs import StudyJobs

topic_option = click.option("--topic", default="", metavar="Q", help="A topic's title, id or path.")


def _read_notes(context: click.Context, parameter: click.Parameter, value: str) -> str:
    if value == "-" and not context.resilient_parsing:
        data = read_piped(DRAFT_LIMIT + 1)
        if len(data) > DRAFT_LIMIT:
            raise Refused(f"standard input: more than the {size(DRAFT_LIMIT)} limit on notes")
        try:
            value = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Refused("standard input: not UTF-8; convert the notes to UTF-8") from None
    return unix_newlines(value)


notes_option = click.option(
    "--notes", default="", callback=_read_notes, help="Notes to add; - reads standard input."
)
minutes_option = click.option("--minutes", type=int, help="Record this many minutes.")


def _ending_options(command: Decorated) -> Decorated:
    purpose = "End at the draft's last checkpoint, not now."
    return click.option("--at-checkpoint", is_flag=True, help=purpose)(minutes_option(command))


def _write(run: Run, job: Job) -> None:
    """PALEE's JSON names the vault and its settings file by absolute path."""
    plan = run.write(
        job, vault_path=str(run.workspace.disk.root), config_path=str(palee_config_path())
    )
    if not run.wants_json and not run.dry_run and plan.report["status"] == "recorded":
        run.out.say(Styled(plan.report["session_path"], "muted"))


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
@pass_run
def session(run: Run, context: click.Context) -> None:
    """Start, end and recover study sessions."""
    if context.invoked_subcommand is None:
        from tui.cli.status import show_status

        show_status(run, memory=False)


@session.command()
@topic_option
@notes_option
@write_options
@pass_run
def start(run: Run, topic: str, notes: str) -> None:
    """Start a session on a topic."""
    _write(run, StudyJobs(run.workspace).start(topic, notes))


@session.command()
@topic_option
@notes_option
@write_options
@pass_run
def draft(run: Run, topic: str, notes: str) -> None:
    """Add notes and a checkpoint to the running session's draft."""
    _write(run, StudyJobs(run.workspace).draft(topic, notes))


@session.command()
@topic_option
@notes_option
@_ending_options
@write_options
@pass_run
def end(run: Run, topic: str, notes: str, at_checkpoint: bool, minutes: int | None) -> None:
    """Record the running session, with its drafts' text."""
    _write(run, StudyJobs(run.workspace).end(topic, Ending(notes, at_checkpoint, minutes)))


@session.command("list")
@topic_option
@json_option
@pass_run
def list_sessions(run: Run, topic: str) -> None:
    """List sessions and drafts, newest first."""
    study, vault = run.workspace.study(), run.workspace.vault()
    wanted = vault.find(topic).id if topic else None
    sessions = [s for s in study.history.sessions if wanted in (None, s.topic_id)]
    drafts = [d for d in reversed(study.drafts) if wanted in (None, d.topic_id)]
    if run.wants_json:
        listing = {
            "confirmed": [f"{s.id}.md" for s in sessions],
            "drafts": [d.name for d in drafts],
            "total_confirmed": len(sessions),
            "total_drafts": len(drafts),
            "total_skipped": len(study.history.skipped),
        }
        run.out.json(listing)
        return
    rows = [(Styled("draft", "warn"), "", vault.title(d.topic_id), d.id) for d in drafts]
    rows += [
        (
            Styled(f"{s.began:%Y-%m-%d %H:%M}" if s.began else "undated"),
            duration(s.minutes) + " (clamped)" * s.clamped,
            vault.title(s.topic_id),
            s.id,
        )
        for s in sessions
    ]
    run.out.table(rows)
    if skipped := len(study.history.skipped):
        run.out.say(Styled(f"{skipped:,} skipped; `studydesk session` says why", "warn"))
    elif not rows:
        run.out.say("No sessions yet.")


@session.command()
@click.argument("draft_id")
@click.option("--save", is_flag=True, help="Record it as a session.")
@click.option("--resume", is_flag=True, help="Make it the running session again.")
@click.option("--discard", is_flag=True, help="Move it to the trash.")
@click.option("--restore", is_flag=True, help="Bring it back from the trash.")
@topic_option
@_ending_options
@write_options
@pass_run
def recover(
    run: Run,
    /,
    draft_id: str,
    topic: str,
    at_checkpoint: bool,
    minutes: int | None,
    **choices: bool,
) -> None:
    """Save, resume, discard or restore a draft. With no choice, show it."""
    chosen = [name for name, given in choices.items() if given]
    if len(chosen) > 1:
        raise NothingToDo("choose one of --save, --resume, --discard and --restore")
    if chosen != ["save"] and (topic or at_checkpoint or minutes is not None):
        raise NothingToDo("--topic, --at-checkpoint and --minutes go with --save")
    jobs = StudyJobs(run.workspace)
    if chosen == ["save"]:
        _write(run, jobs.save(draft_id, topic, Ending("", at_checkpoint, minutes)))
    elif chosen:
        job = {"resume": jobs.resume, "discard": jobs.discard, "restore": jobs.restore}[chosen[0]]
        _write(run, job(draft_id))
    else:
        _show_draft(run, draft_id)
        run.exit_code = NothingToDo.exit_code


def _show_draft(run: Run, draft_id: str) -> None:
    study = run.workspace.study()
    waiting = study.draft(draft_id)
    advice = "choose one of --save, --resume, --discard and --restore"
    if run.wants_json:
        raise NothingToDo(advice)
    run.out.say(Styled(run.workspace.vault().title(waiting.topic_id), "heading"))
    run.out.say(waiting.notes.rstrip() or "(no notes)", "\n")
    run.out.table(
        (Styled("--save" + " --at-checkpoint" * choice.at_checkpoint, "accent"), choice.described)
        for choice in endings(study, waiting, run.clock())
    )
    run.out.say(Styled(f"Nothing was changed: {advice}.", "muted"))


@session.command()
@click.argument("session_id")
@topic_option
@minutes_option
@write_options
@pass_run
def correct(run: Run, session_id: str, topic: str, minutes: int | None) -> None:
    """Correct a recorded session's topic or minutes."""
    run.write(StudyJobs(run.workspace).correct(session_id, topic, minutes))
