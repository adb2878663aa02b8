"""Proposed pages, to read, edit, drop or accept before any is written."""

from collections import Counter
from collections.abc import Awaitable, Callable

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal

from tui.errors import NothingToDo
from tui.files.steps import Plan
from tui.memory.proposals import Proposal, read_proposal
from tui.memory.sources import Source
from tui.ui import blocks
from tui.ui.dialogs.dialog import Dialog
from tui.ui.dialogs.form import Field
from tui.ui.dialogs.writing import Writing
from tui.ui.keys import bind
from tui.ui.widgets.reader import Reader
from tui.ui.widgets.table import Column, RowTable
from tui.workspace.ingest import appraise
from tui.workspace.rescue import Unsaved


class Proposals(Dialog[Plan]):
    BINDINGS = [
        bind("proposals.accept", "enter,ctrl+s", "Accept", "Write the ticked pages"),
        bind("proposals.tick", "space", "Keep or drop"),
        bind("proposals.edit", "e,w", "Edit"),
    ]

    def __init__(
        self,
        source: Source,
        proposals: list[Proposal],
        promote: Callable[[list[Proposal]], Awaitable[Plan | None]],
    ) -> None:
        super().__init__(f"Pages from {source.title}", "full")
        self._source, self._promote = source, promote
        self._as_proposed, self._proposals = proposals, list(proposals)
        self._dropped: set[int] = set()
        self.table: RowTable[int] = RowTable()
        self.reader = Reader()

    def contents(self) -> ComposeResult:
        yield Horizontal(self.table, self.reader, classes="sides")

    def on_mount(self) -> None:
        columns: list[Column[int]] = [
            Column("", lambda n: ("[ ]", "muted") if n in self._dropped else ("[x]", "good"), 3),
            Column("", lambda n: self._proposals[n].name()),
        ]
        self.table.show(columns, range(len(self._proposals)), lambda n: n)

    @property
    def unsaved(self) -> Unsaved | None:
        edited = [page.body for page in self._proposals if page not in self._as_proposed]
        return Unsaved("\n".join(edited), self._heading) if edited else None

    @on(RowTable.Moved)
    def _preview(self) -> None:
        core, source, position = self.core, self._source, self.table.cursor
        budget = core.snapshot.memory.budget
        body, kinds, quoted, allowed = appraise(
            core.workspace, source, self._proposals[position], budget
        )
        over = allowed is not None and quoted > allowed
        quoting = f"{quoted} of {allowed} words allowed" + ", over the budget" * over
        redacted = ", ".join(f"{number} × {kind}" for kind, number in Counter(kinds).items())
        rows: list[tuple[str, str | Text]] = [
            ("Class", source.source_class),
            ("Licence", source.licence),
            (
                "Quotes",
                "your own text" if allowed is None else Text(quoting, "bad" if over else ""),
            ),
            ("Redacted", Text(redacted, "warn") if redacted else "nothing"),
        ]
        self.reader.show(
            [blocks.facts(core, rows), blocks.GAP, *blocks.markdown(core, body)], position
        )

    def action_tick(self) -> None:
        self._dropped ^= {self.table.cursor}
        self.table.redraw()

    def action_edit(self) -> None:
        self.core.launch(self._edit(self.table.cursor))

    async def _edit(self, position: int) -> None:
        page = self._proposals[position]

        async def edited(body: str, kind: str, domain: str, slug: str) -> Proposal:
            changes = {"body": body, "type": kind, "domain": domain, "slug": slug}
            return read_proposal(page.as_json() | changes)._replace(is_claim=page.is_claim)

        fields = [Field("Type", page.type), Field("Domain", page.domain), Field("Slug", page.slug)]
        body = self.core.workspace.scanner.redact(page.body)
        if changed := await self.core.ask(Writing("Edit the proposal", body, edited, fields)):
            self._proposals[position] = changed
            self.table.redraw()
            self._preview()

    def action_accept(self) -> None:
        self.attempt(self._accepted)

    async def _accepted(self) -> Plan | None:
        kept = [page for n, page in enumerate(self._proposals) if n not in self._dropped]
        if not kept:
            raise NothingToDo("every page is dropped; tick one, or close this")
        return await self._promote(kept)
