"""Running the rules over the memory store, and what both stores' runs share."""

from operator import attrgetter
from typing import NamedTuple

from tui.files.disk import File
from tui.index.findings import file_findings
from tui.index.index import Index
from tui.index.parts import MEMORY
from tui.lint.findings import BLOCKER, Finding, finding, revived
from tui.lint.secret_rules import degraded, without_secrets
from tui.lint.sync_rules import with_causes
from tui.lint.waivers import read_waivers
from tui.markdown.damage import Damage
from tui.markdown.frontmatter import NoteError
from tui.memory import layout as memory_layout
from tui.secrets.scanner import Scanner


class AcrossPages(NamedTuple):
    findings: list[Finding]
    links_out: list[tuple[str, int, str]]  # Page, line and target: those to nothing in the store.
    damaged: list[Damage]


def lint_memory(across: AcrossPages, index: Index, scanner: Scanner) -> list[Finding]:
    """If any link leaves the store, the index must list the notes and the sessions."""
    if not index.disk.exists(memory_layout.FOLDER):
        return []
    found = [*revived(file_findings(index, MEMORY)), *across.findings]
    for path, line, target in across.links_out:
        from tui.index.links import destination

        if destination(index, target, path) is None:
            found.append(finding("MK002", path, line, f"[[{target}]] leads nowhere"))
    # Here a missing download blocks too: what cannot be scanned must not be exported.
    found = with_causes(found, across.damaged, BLOCKER)
    waivers = index.disk.read(memory_layout.WAIVERS)
    return [*degraded(memory_layout.FOLDER, scanner), *finished(found, waivers, scanner)]


def finished(found: list[Finding], waivers_file: File, scanner: Scanner) -> list[Finding]:
    """A store's findings as they are reported: free of secrets, waived and in order."""
    try:
        waivers = read_waivers(waivers_file)
    except NoteError as error:
        why = error.detail.removeprefix(f"line {error.line}: ")
        waivers = {}
        found = [
            *found,
            finding("SC002", waivers_file.path, error.line, f"no waiver applies: {why}"),
        ]
    codes = {str(waiver.get("code")) for waiver in waivers.values()}
    waived = (
        item._replace(waiver=scanner.redact(str(waivers[item.id].get("reason") or "no reason")))
        if item.code in codes and item.id in waivers
        else item
        for item in without_secrets(found, scanner)
    )
    return sorted(waived, key=attrgetter("path", "line", "code", "message", "anchor"))
