"""From a source, or a session's notes, to pages in the memory."""

from collections.abc import Callable

from tui.errors import NothingToDo
from tui.files.steps import Plan
from tui.memory import layout
from tui.memory.host import Host
from tui.memory.pages import Page
from tui.memory.promotion import earlier_versions
from tui.memory.proposals import Proposal
from tui.memory.sources import Source
from tui.ui.blocks import words
from tui.ui.core import Core
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form, typed_path, yes_or_no
from tui.ui.dialogs.proposals import Proposals
from tui.ui.dialogs.waiting import slowly
from tui.workspace import ingest as ingesting

_VERDICT_INKS = {"keep": "good", "revise": "warn", "drop": "bad"}
_FIELDS = (
    Field("File or URL", hint="Text, Markdown, HTML or PDF; or https://…"),
    Field("Domain", hint="inbox"),
    Field("Class", hint="From its kind; work_notes if you wrote it"),
    Field("Licence", hint="As the source declares"),
    Field("Title", hint="From the source"),
    Field("Author", hint="unknown"),
    Field("Keep original", hint="no"),
)


def _host(core: Core, given_up: Callable[[], bool]) -> Host | None:
    host = ingesting.chosen_host(core.workspace)
    return host and host._replace(cancelled=given_up)


async def ingest(core: Core) -> None:
    async def submit(location: str, domain: str, *details: str) -> Plan | None:
        if not location:
            raise NothingToDo("name a file or a URL")
        source_class, licence, title, author, keep = details
        location = typed_path(location)
        if core.workspace.disk.exists(location):
            location = str(core.workspace.disk.root / location)
        request = ingesting.Request(
            location, source_class, licence, title, author, "", yes_or_no(keep, "Keep original")
        )
        source = await slowly(
            core, "Reading the source", lambda _: ingesting.acquire(core.workspace, request)
        )
        return await _propose(core, source, domain)

    await _show_result(core, await core.ask(Form("Ingest a source", _FIELDS, submit)))


async def distil(core: Core, session_id: str) -> None:
    source, topic = await slowly(
        core, "Reading the session", lambda _: ingesting.session_source(core.workspace, session_id)
    )
    await _show_result(core, await _propose(core, source, topic))


async def _propose(core: Core, source: Source, domain: str) -> Plan | None:
    proposals = await slowly(
        core,
        "Distilling pages",
        lambda given_up: ingesting.propose(core.workspace, source, _host(core, given_up), domain),
    )

    async def promote(accepted: list[Proposal]) -> Plan | None:
        update: bool | None = False
        if earlier_versions(core.snapshot.memory, source):
            said = words(core, f"{source.origin} was ingested before, with other text.")
            options = [
                Option("u", "Update", True, "its earlier pages go to the trash"),
                Option("k", "Keep both", False, "the versions stand side by side"),
            ]
            update = await core.ask(Choose("This source has changed", [said], options))
        if update is None:
            return None
        return await core.act(core.memory_jobs.ingest(source, accepted, update))

    return await core.ask(Proposals(source, proposals, promote))


async def _show_result(core: Core, plan: Plan | None) -> None:
    if plan and plan.report["pages"]:
        await core.go_to(layout.store_path(plan.report["pages"][0]))


async def review(core: Core, page: Page) -> None:
    (advice,) = await slowly(
        core,
        "Asking for a review",
        lambda given_up: ingesting.review(core.workspace, [page.name], _host(core, given_up)),
    )
    verdict = words(core, advice.verdict.title(), _VERDICT_INKS[advice.verdict])
    reasons = [words(core, f"• {reason}") for reason in advice.reasons]
    caveat = words(core, "This is a model's advice. Nothing was changed.", "muted")
    await core.ask(Choose(f"Review of {page.name}", [verdict, *reasons, caveat]))
