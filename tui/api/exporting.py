"""Export, which lint's findings gate."""

import os
from functools import partial
from pathlib import Path

from tui.api.requests import Planning, change
from tui.errors import Refused
from tui.files.disk import LEDGER_LIMIT
from tui.files.steps import Plan
from tui.index.extraction import FACTS, LINT
from tui.lint.findings import BLOCKER, Report
from tui.memory.layout import FOLDER
from tui.memory.plans.export import plan_export
from tui.memory.plans.results import Exported
from tui.study import layout as study_layout
from tui.workspace.audit import across_pages, memory_findings
from tui.workspace.workspace import Workspace


@change("export", None)
def export(at: Planning, destination: str, accept_licence_risk: bool = False) -> Plan[Exported]:
    workspace = at.workspace
    folder, memory = _empty_folder(workspace, destination), workspace.memory(FACTS | LINT)
    blockers = [
        f"{found.code}: {found.message}" if found.is_store_wide else f"{found.code} in {found.file}"
        for found in Report(
            memory_findings(workspace, across_pages(workspace.index, memory))
        ).active
        if found.severity == BLOCKER
    ]
    read = partial(workspace.disk.read, limit=LEDGER_LIMIT)
    return plan_export(memory, read, folder, blockers, accept_licence_risk)


def _empty_folder(workspace: Workspace, destination: str) -> str:
    folder = os.path.realpath(os.path.expanduser(destination))
    stores = (workspace.disk.root / name for name in (FOLDER, study_layout.FOLDER))
    if any(map(Path(folder).is_relative_to, stores)):
        raise Refused(f"{destination} is inside a store; export somewhere else")
    if os.path.lexists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
        raise Refused(f"{destination} already holds something; export to a new or empty folder")
    if folder == os.getcwd():  # The export takes the folder's place, which would strand the shell.
        raise Refused("export to a folder other than the current one")
    return folder
