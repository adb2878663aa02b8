"""From a source, or a session's notes, to pages in the memory."""

import os

from tui.api import ingesting
from tui.api.ingesting import Ingested, Proposal, Source
from tui.api.pages import store_path
from tui.errors import NothingToDo
from tui.ui.blocks import words
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form, typed_path, yes_or_no
from tui.ui.dialogs.proposals import Proposals
from tui.ui.dialogs.waiting import slowly
from tui.ui.shell import act, ask, shell

_FIELDS = (
    Field("File or URL", hint="Text, Markdown, HTML or PDF; or https://…"),
    Field("Domain", hint="inbox"),
    Field("Class", hint="From its kind; work_notes if you wrote it"),
    Field("Licence", hint="As the source declares"),
    Field("Title", hint="From the source"),
    Field("Author", hint="unknown"),
    Field("Keep original", hint="no"),
)


async def ingest() -> None:
    api = shell().api

    async def submit(location: str, domain: str, *details: str) -> Ingested | None:
        if not location:
            raise NothingToDo("name a file or a URL")
        source_class, licence, title, author, keep = details
        location = typed_path(location)
        if os.path.lexists(api.root / location):
            location = str(api.root / location)
        request = ingesting.Request(
            location, source_class, licence, title, author, "", yes_or_no(keep, "Keep original")
        )
        source = await slowly("Reading the source", lambda _: api.fetch(ingesting.acquire(request)))
        return await _propose(source, domain)

    await _show(await ask(Form("Ingest a source", _FIELDS, submit)))


async def distil(session_id: str) -> None:
    reading = shell().api.fetch(ingesting.session_source(session_id), whole_store=True)
    await _show(await _propose(*await slowly("Reading the session", lambda _: reading)))


async def _propose(source: Source, domain: str) -> Ingested | None:
    api = shell().api
    known = await api.fetch(ingesting.standing(source), whole_store=True)
    proposed = await slowly(
        "Distilling pages",
        lambda given_up: api.fetch(ingesting.propose(source, known, domain, None, given_up)),
    )

    async def promote(accepted: list[Proposal]) -> Ingested | None:
        update: bool | None = False
        if known.has_earlier_version:
            said = words(api.redact(f"{source.origin} was ingested before, with other text."))
            options = [
                Option("u", "Update", True, "its earlier pages go to the trash"),
                Option("k", "Keep both", False, "the versions stand side by side"),
            ]
            update = await ask(Choose("This source has changed", [said], options))
        return None if update is None else await act(ingesting.ingest(source, accepted, update))

    if not proposed.pages:
        return await promote([])
    return await ask(Proposals(source, known, proposed.pages, promote))


async def _show(ingested: Ingested | None) -> None:
    if ingested and ingested.pages:
        await shell().go_to(store_path(ingested.pages[0]))
