"""`memory ingest`, `distil`, `prompt` and `review`."""

import sys

import click

from tui.api import ingesting
from tui.api.ingesting import Source
from tui.api.pages import store_path
from tui.cli.output import Styled
from tui.cli.pages_json import read_pages
from tui.cli.run import Run, json_option, pass_run, write_options

_VERDICT_STYLES = {"keep": "good", "revise": "warn", "drop": "bad"}

host_option = click.option(
    "--host", "command", metavar="COMMAND", help='The model command to ask; "" for none.'
)
pages_option = click.option(
    "--pages-json", type=click.Path(allow_dash=True), help="Pages to store; - is standard input."
)
update_option = click.option(
    "--update", is_flag=True, help="Move the pages of this source's earlier version to the trash."
)


@click.command()
@click.argument("location", metavar="SOURCE", type=click.Path(readable=False))
@pages_option
@click.option("--keep-original", is_flag=True, help="Keep the source's redacted text.")
@click.option("--class", "source_class", type=click.Choice(ingesting.CLASSES), metavar="CLASS")
@click.option("--licence", "--license", default="", help="Such as CC-BY-4.0.")
@click.option("--title", default="")
@click.option("--author", default="")
@click.option("--encoding", default="", help="The text's encoding, if it is guessed wrongly.")
@click.option("--domain", default="", help="The domain of pages made without a host.")
@update_option
@host_option
@write_options
@pass_run
def ingest(
    run: Run,
    /,
    location: str,
    pages_json: str | None,
    keep_original: bool,
    source_class: str | None,
    domain: str,
    update: bool,
    command: str | None,
    **details: str,
) -> None:
    """Turn a text, Markdown, HTML or PDF file, or an https URL, into cited pages."""
    request = ingesting.Request(
        location, source_class or "", keep_original=keep_original, **details
    )
    _promote(run, run.api.read(ingesting.acquire(request)), pages_json, command, domain, update)


@click.command()
@click.argument("session_id")
@pages_option
@update_option
@host_option
@write_options
@pass_run
def distil(
    run: Run, session_id: str, pages_json: str | None, update: bool, command: str | None
) -> None:
    """Turn a session's notes into pages that link back to it."""
    source, topic = run.api.read(ingesting.session_source(session_id))
    _promote(run, source, pages_json, command, topic, update)


def _promote(
    run: Run, source: Source, pages_json: str | None, command: str | None, domain: str, update: bool
) -> None:
    known = run.api.read(ingesting.standing(source))
    if pages_json:
        proposals = read_pages(pages_json)
    else:
        proposals = run.api.read(ingesting.propose(source, known, domain, command)).pages
    can_ask = sys.stdin.isatty() and not (update or run.wants_json or run.dry_run)
    if can_ask and known.has_earlier_version:
        update = click.confirm("This source has changed. Move its earlier pages to the trash?")
    report = run.write(ingesting.ingest(source, proposals, update))
    if run.wants_json or run.dry_run:
        return
    for name in report.pages:
        run.out.say("  ", store_path(name))
    run.out.say(Styled(f"  licence {report.licence}", "muted"))
    if report.earlier_versions:
        advice = "an earlier version of this source has pages too; --update moves them to the trash"
        run.out.say(Styled("note: ", "warn"), advice)


@click.command()
@click.option("--review", "for_review", is_flag=True, help="The prompt for `memory review`.")
@json_option
@pass_run
def prompt(run: Run, for_review: bool) -> None:
    """Print the prompt that the host command is given."""
    text = ingesting.prompt(for_review)
    if run.wants_json:
        run.out.json({"prompt": text})
    else:
        run.out.say(text.rstrip())


@click.command()
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True)
@host_option
@json_option
@pass_run
def review(run: Run, pages: tuple[str, ...], command: str | None) -> None:
    """Ask the host command for advice on pages. Nothing is changed."""
    verdicts = run.api.read(ingesting.review(pages, command))
    if run.wants_json:
        run.out.json({"verdicts": [verdict._asdict() for verdict in verdicts]})
        return
    for page, verdict, reasons in verdicts:
        run.out.say(Styled(f"{verdict:7}", _VERDICT_STYLES[verdict]), page)
        for reason in reasons:
            run.out.say("  - ", reason)
    run.out.say(Styled("This is a model's advice. Nothing was changed.", "muted"))
