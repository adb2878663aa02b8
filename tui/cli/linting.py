"""`lint`, and the writes that answer a finding."""

import click

from tui.api import linting, repairs
from tui.api.linting import Finding
from tui.cli.lint_report import report_options, run_lint
from tui.cli.output import Styled
from tui.cli.run import Run, pass_run, write_options

_DIFF_STYLES = {"+": "good", "-": "bad", "@": "muted"}


def _found(run: Run, finding_id: str) -> Finding:
    return repairs.find(run.api.read(linting.lint()), finding_id)


@click.group(invoke_without_command=True)
@report_options
@click.pass_context
@pass_run
def lint(
    run: Run,
    context: click.Context,
    form: str | None,
    unfolded: bool,
    explain: str | None,
    repository: bool,
) -> None:
    """Check both stores. Exits 1 on a blocker."""
    if context.invoked_subcommand is None:
        run_lint(run, False, form, unfolded, explain, repository)


@lint.command()
@click.argument("finding_id", metavar="ID")
@click.argument("text", default="")
@write_options
@pass_run
def repair(run: Run, finding_id: str, text: str) -> None:
    """Repair a finding. TEXT is the licence or note, where one is needed.

    --dry-run shows the diff, with secrets masked.
    """
    mending = repairs.repair(_found(run, finding_id), text)
    run.write(mending)
    if run.dry_run and not run.wants_json:
        for line in run.api.read(repairs.diff(mending)).lines:
            run.out.say(Styled(line, _DIFF_STYLES.get(line[:1], "")))


@lint.command()
@click.argument("finding_id", metavar="ID")
@click.argument("reason")
@write_options
@pass_run
def waive(run: Run, finding_id: str, reason: str) -> None:
    """Accept a finding, with a reason. It is still counted."""
    run.write(repairs.waive(_found(run, finding_id), reason))


@lint.command()
@click.argument("finding_id", metavar="ID")
@write_options
@pass_run
def unwaive(run: Run, finding_id: str) -> None:
    """Take a waiver back."""
    run.write(repairs.waive(_found(run, finding_id), None))
