"""One run of the command line: its shared options, its workspace, and how it reports a write."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tui.cli.output import Output, Styled, show_progress
from tui.clock import Clock
from tui.errors import StudydeskError
from tui.secrets.patterns import home_patterns, secret_patterns
from tui.secrets.scanner import Scanner
from tui.workspace.discovery import find_workspace
from tui.workspace.settings import load_settings
from tui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from tui.files.jobs import Job
    from tui.files.steps import Plan

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


class Run:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.folder: str | None = None
        self.wants_json = False
        self.dry_run = False
        self.exit_code = 0

    @cached_property
    def workspace(self) -> Workspace:
        workspace = Workspace(find_workspace(self.folder), load_settings(), self.clock)
        workspace.progress = show_progress
        return workspace

    @property
    def out(self) -> Output:
        if "workspace" in vars(self):
            return Output(self.workspace.scanner)
        return Output(Scanner([*secret_patterns(), *home_patterns([os.path.expanduser("~")])]))

    def fail(self, error: StudydeskError) -> int:
        if self.wants_json:
            self.out.json({"error": str(error), **error.extra}, err=True)
        else:
            self.out.say(Styled("studydesk: ", "bad"), str(error), err=True)
        return error.exit_code

    def submit(self, job: "Job") -> "Plan":
        from tui.workspace.submit import submit

        return submit(self.workspace.disk, job, self.dry_run)

    def write(self, job: "Job", **verbatim: str) -> "Plan":
        plan = self.submit(job)
        self.report(plan, **verbatim)
        return plan

    def report(self, plan: "Plan", **verbatim: str) -> None:
        """Say what a plan did or, on a dry run, what it would do."""
        from tui.files.steps import describe

        steps = [describe(step) for step in plan.steps] if self.dry_run else []
        if self.wants_json:
            rehearsal = {"dry_run": True, "steps": steps} if self.dry_run else {}
            self.out.json({**plan.report, **rehearsal}, verbatim=verbatim)
            return
        if self.dry_run:
            self.out.say(Styled("Dry run, nothing written: ", "warn"), plan.summary)
            for action, *paths in map(dict.values, steps):
                self.out.say(f"  {action:8}", " → ".join(paths))
        else:
            self.out.say(plan.summary)
        for warning in plan.report.get("warnings", ()):
            self.out.say(Styled("note: ", "warn"), warning)


pass_run = click.make_pass_decorator(Run)


def _shared_flag(flag: str, attribute: str, purpose: str) -> Callable[[Decorated], Decorated]:
    def remember(context: click.Context, _: click.Parameter, given: bool) -> None:
        if given and context.obj:  # Shell completion parses with no run.
            setattr(context.obj, attribute, True)

    return click.option(
        flag, is_flag=True, is_eager=True, expose_value=False, callback=remember, help=purpose
    )


def json_option(command: Decorated) -> Decorated:
    return _shared_flag("--json", "wants_json", "Print JSON.")(command)


def write_options(command: Decorated) -> Decorated:
    purpose = "Show the steps, and write nothing."
    return json_option(_shared_flag("--dry-run", "dry_run", purpose)(command))
