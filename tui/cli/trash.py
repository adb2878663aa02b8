"""`trash` and `trash empty`."""

import click

from tui.cli.output import Styled
from tui.cli.run import Run, json_option, pass_run, write_options
from tui.files.steps import Plan
from tui.text import count
from tui.workspace.trash import empty_trash_jobs, trash_contents


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
@pass_run
def trash(run: Run, context: click.Context) -> None:
    """List or empty the trash of both stores."""
    if context.invoked_subcommand is not None:
        return
    contents = trash_contents(run.workspace.disk)
    if run.wants_json:
        run.out.json({"trash": [{"file": item.path, "name": item.original} for item in contents]})
        return
    run.out.table((item.original, Styled(item.path, "muted")) for item in contents)
    run.out.say(f"{count(len(contents), 'file')} in the trash")


@trash.command()
@write_options
@pass_run
def empty(run: Run) -> None:
    """Delete all that is in the trash. This cannot be undone."""
    plans = [run.submit(job) for job in empty_trash_jobs(run.workspace.disk)]
    steps = [step for plan in plans for step in plan.steps]
    deleted = [step.path for step in steps]
    run.report(Plan(steps, f"{count(len(steps), 'file')} deleted", {"deleted": deleted}))
