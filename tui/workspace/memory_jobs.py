"""The writer's jobs for the memory store. Each reads afresh, under the lock, and plans."""

from collections.abc import Callable, Sequence

from tui.errors import Refused
from tui.files.disk import LEDGER_LIMIT, NOTE_LIMIT, File
from tui.files.jobs import Job
from tui.files.steps import Move, Plan
from tui.memory import curation, layout, promotion
from tui.memory.changes import Changes, plan_rebuild
from tui.memory.document import Document
from tui.memory.proposals import Proposal
from tui.memory.snapshot import Memory
from tui.memory.sources import Source
from tui.workspace.workspace import Workspace


class MemoryJobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._now = workspace.clock

    def read(self, path: str) -> File:
        is_page = layout.is_page(path.removeprefix(f"{layout.FOLDER}/"))
        return self._workspace.disk.read(path, NOTE_LIMIT if is_page else LEDGER_LIMIT)

    def job(self, label: str, plan: Callable[[Changes], Plan]) -> Job:
        return self._job(label, lambda memory: plan(Changes(memory, self.read)))

    def _job(self, label: str, planner: Callable[[Memory], Plan]) -> Job:
        def plan() -> Plan:
            planned, disk = planner(self._workspace.memory()), self._workspace.disk
            moved_to = (step.target for step in planned.steps if isinstance(step, Move))
            # A write through a link would change a file outside the store.
            for path in dict.fromkeys([*(step.path for step in planned.steps), *moved_to]):
                if disk.resolve(path) != str(disk.root / path):
                    raise Refused(f"{path} is reached through a link, so nothing was written")
            return planned

        return Job(label, layout.STORE, plan)

    def rebuild(self) -> Job:
        return self._job("rebuild memory", lambda memory: plan_rebuild(memory, self.read))

    def ingest(self, source: Source, proposals: Sequence[Proposal], update: bool = False) -> Job:
        return self.job(
            "ingest", lambda c: promotion.plan_ingest(c, self._now(), source, proposals, update)
        )

    def file_back(self, proposal: Proposal, cited: Sequence[str]) -> Job:
        return self.job(
            "file back", lambda c: promotion.plan_file_back(c, self._now(), proposal, cited)
        )

    def new_page(self, proposal: Proposal) -> Job:
        own = promotion.OWN_WORDS
        return self.job("new page", lambda c: promotion.plan_page(c, self._now(), proposal, own))

    def edit(self, name: str, opened: Document, body: str) -> Job:
        return self.job(
            "edit page", lambda c: curation.plan_edit(c, self._now(), name, opened, body)
        )

    def rename(self, old: str, new: str) -> Job:
        return self.job("rename page", lambda c: curation.plan_rename(c, old, new))

    def remove(self, page: str) -> Job:
        return self.job("remove page", lambda c: curation.plan_remove(c, page))

    def restore(self, page: str) -> Job:
        return self.job("restore page", lambda c: curation.plan_restore(c, page))

    def resolve(self, first: str, second: str, keep: str = "") -> Job:
        return self.job(
            "resolve contradiction", lambda c: curation.plan_resolve(c, first, second, keep)
        )
