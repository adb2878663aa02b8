"""Writing, renaming, removing and exporting pages, and settling contradictions."""

from collections.abc import Callable, Sequence

from rich.console import Group
from rich.table import Table

from tui.errors import NothingToDo, Refused
from tui.files.disk import digest
from tui.files.jobs import Job
from tui.files.steps import Plan
from tui.memory import layout
from tui.memory.distil import DEFAULT_DOMAIN, written_page
from tui.memory.document import read_document
from tui.memory.pages import Page
from tui.memory.proposals import Proposal
from tui.ui import previews
from tui.ui.blocks import words
from tui.ui.core import Core
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form, typed_path, yes_or_no
from tui.ui.dialogs.pick import Candidate
from tui.ui.dialogs.writing import Writing
from tui.ui.flows.trash import from_trash
from tui.workspace.audit import export_job
from tui.workspace.rescue import PAGE, Unsaved

_BLOCKS_COMPARED = 30


async def _write_page(
    core: Core,
    title: str,
    text: str,
    kind: str,
    domain: str,
    job: Callable[[Proposal], Job],
    resumed: Unsaved | None = None,
) -> str | None:
    """Gives the path of the page that was written."""
    scanner = core.workspace.scanner

    async def save(body: str, chosen_domain: str) -> str:
        report = (await core.act(job(written_page(kind, chosen_domain, body, scanner)))).report
        return layout.store_path([*report["pages"], *report["linked"]][0])

    field = Field("Domain", scanner.redact(domain), DEFAULT_DOMAIN)
    return await core.ask(Writing(title, text, save, [field], resumed))


async def new_page(core: Core, domain: str, resumed: Unsaved | None = None) -> None:
    job = core.memory_jobs.new_page
    if path := await _write_page(core, "New page", "# ", "note", domain, job, resumed):
        await core.go_to(path)


async def file_back(core: Core, question: str, cited: Sequence[str]) -> str | None:
    if not cited:
        raise NothingToDo(f"first tick the pages to cite, with {core.key_for('search.tick')}")
    return await _write_page(
        core,
        "Your answer, in your own words",
        f"# {question}\n\n",
        "answer",
        core.snapshot.memory.page(cited[0]).domain,
        lambda proposal: core.memory_jobs.file_back(proposal, cited),
    )


async def edit(core: Core, page: Page, resumed: Unsaved | None = None) -> None:
    opened = read_document(core.workspace.disk.read(page.path).required())
    if opened.problem:
        raise Refused(f"{page.name}: {opened.problem}; mend it in your own editor")

    subject = resumed or Unsaved("", page.name, PAGE, page.path, digest(opened.body))
    # If the page has changed since the edit began, saving keeps both versions.
    base = opened if subject.base == digest(opened.body) else opened._replace(body="")

    async def save(body: str) -> Plan:
        return await core.act(core.memory_jobs.edit(page.name, base, body))

    text = core.workspace.scanner.redact(opened.body).lstrip("\n")
    await core.ask(Writing(page.name, text, save, subject=subject))


async def rename(core: Core, page: Page) -> None:
    async def submit(name: str) -> Plan:
        return await core.act(core.memory_jobs.rename(page.name, name))

    field = Field("Name", core.workspace.scanner.redact(page.id), "Words, or type_domain_slug")
    remark = "Links, contradictions and the registry follow the page."
    if plan := await core.ask(Form("Rename the page", [field], submit, remark)):
        await core.go_to(layout.store_path(plan.report["to"]))


async def remove(core: Core, page: Page) -> None:
    await core.act(
        core.memory_jobs.remove(page.name), f"Press {core.key_for('memory.restore')} to undo"
    )
    core.discarded.append(page.name.rpartition("/")[2])


async def restore(core: Core) -> None:
    names = {item.original for item in core.snapshot.memory.trash}
    name = await from_trash(core, "page", [Candidate(name, name) for name in sorted(names)])
    if name:
        await core.act(core.memory_jobs.restore(name))
        await core.go_to(layout.store_path(name))


async def resolve(core: Core, page: Page) -> None:
    memory = core.snapshot.memory
    holder, target = memory.contradictions(page)[0]
    other = memory.pages.get(layout.page_name(target))
    sides = Table.grid(expand=True, padding=(0, 3))
    sides.add_column(ratio=1)
    sides.add_column(ratio=1)
    sides.add_row(words(core, f"1  {holder.id}", "title"), words(core, f"2  {target}", "title"))
    sides.add_row(
        *(
            Group(*previews.of_page(core, side)[:_BLOCKS_COMPARED])
            if side
            else "There is no such page."
            for side in (holder, other)
        )
    )
    options = [Option("b", "Both stand", "", "only the record of the contradiction goes")]
    if other:
        options += [
            Option("1", "Keep the first", holder.name, "the second goes to the trash"),
            Option("2", "Keep the second", other.name, "the first goes to the trash"),
        ]
    keep = await core.ask(Choose("A contradiction", [sides], options, "wide"))
    if keep is not None:
        plan = await core.act(core.memory_jobs.resolve(holder.name, target, keep))
        core.discarded += filter(None, [plan.report["removed"]])


async def export(core: Core) -> None:
    async def submit(folder: str, accept: str) -> Plan:
        if not folder:
            raise NothingToDo("name a new or empty folder")
        risk = yes_or_no(accept, "Licence risk")
        return await core.act(export_job(core.workspace, typed_path(folder), risk))

    fields = [
        Field("Folder", hint="A new or empty folder"),
        Field("Licence risk", hint="yes exports restrictive licences too"),
    ]
    await core.ask(Form("Export the memory", fields, submit, "Any blocker refuses the export."))
