"""Lint over a workspace, and the export that it gates."""

import os
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from tui.errors import Refused
from tui.files.disk import LEDGER_LIMIT
from tui.files.jobs import Job
from tui.files.steps import Plan
from tui.lint.findings import BLOCKER, Finding, Report
from tui.lint.run import lint_memory
from tui.lint.secret_rules import degraded
from tui.memory.layout import FOLDER, link_key
from tui.memory.snapshot import Memory
from tui.study import layout as study_layout
from tui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from tui.study.snapshot import Study
    from tui.study.topics import Vault


def _other_names(workspace: Workspace) -> Callable[[], set[str]]:
    @cache
    def names() -> set[str]:
        sessions = workspace.disk.tree(study_layout.SESSIONS).files
        return {link_key(name) for name in (*sessions, *workspace.vault().files)}

    return names


def memory_findings(workspace: Workspace, memory: Memory) -> list[Finding]:
    return lint_memory(memory, workspace.cache, workspace.audit_scanner, _other_names(workspace))


def study_findings(
    workspace: Workspace, study: "Study", vault: "Vault", has_memory: bool
) -> list[Finding]:
    from tui.lint.run_study import lint_study

    scanner = workspace.audit_scanner
    found = lint_study(study, vault, workspace.cache, scanner, workspace.clock())
    return found if has_memory else [*degraded(study_layout.FOLDER, scanner), *found]


def lint(workspace: Workspace, memory_only: bool = False) -> Report:
    memory = workspace.memory()
    found = memory_findings(workspace, memory)
    if not memory_only:
        found += study_findings(workspace, workspace.study(), workspace.vault(), memory.present)
    return Report(found)


def export_job(workspace: Workspace, destination: str, accept_licence_risk: bool = False) -> Job:
    from tui.memory.export import plan_export

    def plan() -> Plan:
        folder = _empty_folder(workspace, destination)
        memory = workspace.memory()
        blockers = [
            f"{found.code}: {found.message}"
            if found.is_store_wide
            else f"{found.code} in {found.file}"
            for found in Report(memory_findings(workspace, memory)).active
            if found.severity == BLOCKER
        ]
        return plan_export(
            memory,
            lambda path: workspace.disk.read(path, LEDGER_LIMIT),
            folder,
            blockers,
            accept_licence_risk,
        )

    return Job("export", None, plan)


def _empty_folder(workspace: Workspace, destination: str) -> str:
    folder = os.path.realpath(os.path.expanduser(destination))
    stores = (workspace.disk.root / name for name in (FOLDER, study_layout.FOLDER))
    if any(
        store == workspace.disk.root / folder or folder.startswith(f"{store}/") for store in stores
    ):
        raise Refused(f"{destination} is inside a store; export somewhere else")
    if os.path.lexists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
        raise Refused(f"{destination} already holds something; export to a new or empty folder")
    if folder == os.getcwd():  # The export takes the folder's place, which would strand the shell.
        raise Refused("export to a folder other than the current one")
    return folder
