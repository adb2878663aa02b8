"""`memory ask` and `search`."""

from collections.abc import Mapping
from typing import Any

import click

from tui.cli.output import Styled
from tui.cli.run import Run, json_option, pass_run, write_options
from tui.errors import NothingToDo
from tui.workspace import asking

# Typed text is never an error, even when it begins with a dash.
_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@click.command(context_settings=_ANY_TEXT)
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--top-n", type=click.IntRange(0), default=0, help="How many pages; 5 by default.")
@click.option("--file-back", is_flag=True, help="Store an answer that cites the matches.")
@click.option("--page-json", type=click.Path(allow_dash=True), help="The answer, as one page.")
@click.option("--cite", multiple=True, metavar="PAGE", help="Cite only this page. Repeatable.")
@write_options
@pass_run
def ask(
    run: Run,
    words: tuple[str, ...],
    top_n: int,
    file_back: bool,
    page_json: str | None,
    cite: tuple[str, ...],
) -> None:
    """Find the pages that answer a question, with their citations.

    class:NAME and domain:NAME narrow the search.
    """
    if file_back != bool(page_json) or (cite and not file_back):
        raise NothingToDo("--file-back and --page-json go together, and --cite goes with them")
    workspace, question = run.workspace, " ".join(words)
    matches = [asking.described(workspace, m) for m in asking.ask(workspace, question, top_n)]
    answer: dict[str, Any] = {
        "question": question,
        "matches": matches,
        "answer": asking.answer(matches),
        "file_back": None,
    }
    if page_json:
        _file_back(run, answer, page_json, cite or tuple(match["filename"] for match in matches))
    elif run.wants_json:
        run.out.json(answer)
    else:
        run.out.say(answer["answer"])


def _file_back(run: Run, answer: Mapping[str, Any], page_json: str, cited: tuple[str, ...]) -> None:
    from tui.cli.pages_json import read_pages
    from tui.workspace.memory_jobs import MemoryJobs

    page, *more = read_pages(page_json)
    if more:
        raise NothingToDo(f"{page_json}: an answer is one page, and this holds {len(more) + 1}")
    plan = run.submit(MemoryJobs(run.workspace).file_back(page, cited))
    if not run.wants_json:
        run.out.say(answer["answer"], "\n")
    run.report(plan._replace(report={**answer, "file_back": dict(plan.report)}))


@click.command(context_settings=_ANY_TEXT)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--top-n", type=click.IntRange(1), default=20, show_default=True)
@json_option
@pass_run
def search(run: Run, words: tuple[str, ...], top_n: int) -> None:
    """Search pages, sessions, drafts and topics."""
    text = " ".join(words)
    matches = [
        {"kind": match.kind, "file": match.path, "snippet": asking.plain_snippet(match)}
        for match in asking.search(run.workspace, text, top_n)
    ]
    if run.wants_json:
        run.out.json({"query": text, "matches": matches})
        return
    for match in matches:
        run.out.say(Styled(f"{match['kind']:8}", "accent"), Styled(match["file"], "heading"))
        run.out.say(" " * 8, match["snippet"])
    if not matches:
        run.out.say("Nothing matches.")
