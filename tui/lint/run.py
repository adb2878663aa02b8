"""Running the rules over the memory store, and what both stores' runs share."""

from collections.abc import Callable
from operator import attrgetter

from tui.files.disk import File
from tui.index.findings import file_findings
from tui.index.index import Index
from tui.index.parts import MEMORY
from tui.lint.copying_rules import copying_findings
from tui.lint.findings import BLOCKER, Finding, finding, revived
from tui.lint.quotation_rules import quotation_findings
from tui.lint.secret_rules import degraded, without_secrets
from tui.lint.store_rules import store_findings
from tui.lint.sync_rules import with_causes
from tui.lint.waivers import read_waivers
from tui.markdown.frontmatter import NoteError
from tui.memory import layout as memory_layout
from tui.memory.damage import memory_damage
from tui.memory.snapshot import Memory
from tui.secrets.scanner import Scanner


def lint_memory(
    memory: Memory, index: Index, scanner: Scanner, leads_elsewhere: Callable[[str, str], bool]
) -> list[Finding]:
    if not memory.present:
        return []
    copying, charged = copying_findings(memory, index)
    found = [
        *revived(file_findings(index, MEMORY)),
        *store_findings(memory, leads_elsewhere),
        *quotation_findings(charged, index.disk),
        *copying,
    ]
    # Here a missing download blocks too: what cannot be scanned must not be exported.
    found = with_causes(found, memory_damage(memory), BLOCKER)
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
