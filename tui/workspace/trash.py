"""Both stores' trash. Emptying it is the only action that deletes anyone's words."""

from tui.files.disk import LEDGER_LIMIT, Disk
from tui.files.jobs import Job, Store
from tui.files.steps import Plan, Remove, Step, Trashed, trashed_files
from tui.memory import layout as memory
from tui.study import layout as study
from tui.text import count


def _contents(disk: Disk, folder: str) -> tuple[Trashed, ...]:
    return trashed_files(folder, disk.tree(folder).files)


def trash_contents(disk: Disk) -> list[Trashed]:
    return [*_contents(disk, study.TRASH), *_contents(disk, memory.TRASH)]


def empty_trash_jobs(disk: Disk) -> list[Job]:
    def job(store: Store, folder: str) -> Job:
        def plan() -> Plan:
            files = [disk.read(item.path, LEDGER_LIMIT) for item in _contents(disk, folder)]
            steps: list[Step] = [Remove(file.path, file.required().fingerprint) for file in files]
            summary = f"{count(len(steps), 'file')} deleted from {folder}"
            return Plan(steps, summary, {"deleted": [file.path for file in files]})

        return Job("empty trash", store, plan)

    return [job(study.STORE, study.TRASH), job(memory.STORE, memory.TRASH)]
