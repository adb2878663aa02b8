"""Proposed pages, to read, edit, drop or accept before any is written."""

from collections import Counter
from collections.abc import Awaitable, Callable

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal

from tui.api import ingesting
from tui.api.ingesting import Appraisal, Ingested, Proposal, Source, Standing
from tui.api.unsaved import Unsaved
from tui.errors import NothingToDo
from tui.ui import blocks
from tui.ui.dialogs.choose import Guarded
from tui.ui.dialogs.form import Field
from tui.ui.dialogs.writing import Writing
from tui.ui.keys import bind
from tui.ui.shell import ask, flow, read
from tui.ui.widgets.reader import Reader
from tui.ui.widgets.table import Column, RowTable


class Proposals(Guarded[Ingested]):
    BINDINGS = [
        bind("proposals.accept", "enter,ctrl+s", "Accept", "Write the ticked pages"),
        bind("proposals.tick", "space", "Keep or drop"),
        bind("proposals.edit", "e,w", "Edit"),
    ]

    def __init__(
        self,
        source: Source,
        known: Standing,
        proposals: list[Proposal],
        promote: Callable[[list[Proposal]], Awaitable[Ingested | None]],
    ) -> None:
        super().__init__(f"Pages from {source.title}", "full")
        self._source, self._known, self._promote = source, known, promote
        self._as_proposed, self._proposals = proposals, list(proposals)
        self._dropped: set[int] = set()
        self.table: RowTable[int] = RowTable()
        self.reader = Reader()

    def contents(self) -> ComposeResult:
        yield Horizontal(self.table, self.reader, classes="sides")

    def on_mount(self) -> None:
        columns: list[Column[int]] = [
            Column("", lambda n: ("[ ]", "muted") if n in self._dropped else ("[x]", "good"), 3),
            Column("", lambda n: self.shell.safe(self._proposals[n].name())),
        ]
        self.table.show(columns, range(len(self._proposals)), lambda n: n)

    @property
    def unsaved(self) -> Unsaved | None:
        edited = [page.body for page in self._proposals if page not in self._as_proposed]
        return Unsaved("\n".join(edited), self._heading) if edited else None

    def _appraised(self, position: int) -> Appraisal:
        return read(ingesting.appraise(self._source, self._proposals[position], self._known.budget))

    @on(RowTable.Moved)
    def _preview(self) -> None:
        body, kinds, quoted, allowed = self._appraised(self.table.cursor)
        quoting = Text(
            "your own text" if allowed is None else f"{quoted} of {allowed} words allowed"
        )
        if allowed is not None and quoted > allowed:
            quoting = Text(f"{quoting}, over the budget", "bad")
        redacted = ", ".join(f"{number} × {kind}" for kind, number in Counter(kinds).items())
        rows: list[blocks.Fact] = [
            ("Class", self._source.source_class),
            ("Licence", self.shell.safe(self._source.licence)),
            ("Quotes", quoting),
            ("Redacted", Text(redacted, "warn") if redacted else "nothing"),
        ]
        self.reader.show(
            [blocks.facts(rows), blocks.GAP, *blocks.markdown(body)], self.table.cursor
        )

    def action_tick(self) -> None:
        self._dropped ^= {self.table.cursor}
        self.table.redraw()

    @flow
    async def action_edit(self) -> None:
        position = self.table.cursor
        page = self._proposals[position]

        async def edited(body: str, kind: str, domain: str, slug: str) -> Proposal:
            return ingesting.edited(page, body, kind, domain, slug)

        fields = [Field("Type", page.type), Field("Domain", page.domain), Field("Slug", page.slug)]
        body = self._appraised(position).body
        if changed := await ask(Writing("Edit the proposal", body, edited, fields)):
            self._proposals[position] = changed
            self.table.redraw()
            self._preview()

    def action_accept(self) -> None:
        self.attempt(self._accepted)

    async def _accepted(self) -> Ingested | None:
        kept = [page for n, page in enumerate(self._proposals) if n not in self._dropped]
        if not kept:
            raise NothingToDo("every page is dropped; tick one, or close this")
        return await self._promote(kept)
