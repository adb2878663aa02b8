"""Running the rules over the memory store."""

from tui.core.context import Context
from tui.core.index.tables import NAMES
from tui.core.layout import memory_paths
from tui.core.layout.parts import MEMORY, NOTES, STUDY
from tui.lint.copying import copying_findings
from tui.lint.findings import BLOCKER, Finding, finding
from tui.lint.rules.quotation_rules import quotation_findings
from tui.lint.rules.secret_rules import degraded
from tui.lint.rules.store_rules import links_out, store_findings
from tui.lint.rules.sync_rules import with_causes
from tui.lint.tables.queries import file_findings
from tui.lint.waivers import as_reported
from tui.memory.damage import memory_damage
from tui.memory.snapshot import Memory
from tui.notes.tables.links import destination


def check_memory(context: Context, memory: Memory) -> list[Finding]:
    """`memory` must have been read with the layer LINT."""
    if not memory.present:
        return []
    copied, charged = copying_findings(memory, context.index)
    found = [
        *file_findings(context.index, MEMORY),
        *store_findings(memory),
        *quotation_findings(charged, context.disk),
        *copied,
        *_broken_links(context, memory),
    ]
    # Here a missing download blocks too: what cannot be scanned must not be exported.
    found = with_causes(found, memory_damage(memory), BLOCKER)
    scanner, waivers = context.audit_scanner, context.disk.read(memory_paths.WAIVERS)
    return [*degraded(memory_paths.FOLDER, scanner), *as_reported(found, waivers, scanner)]


def _broken_links(context: Context, memory: Memory) -> list[Finding]:
    links = list(links_out(memory))
    if not links:  # Most links stay in the store, and then the notes are never listed.
        return []
    index = context.refresh(NOTES, STUDY, layers=NAMES)
    return [
        finding("MK002", path, line, f"[[{target}]] leads nowhere")
        for path, line, target in links
        if destination(index, target, path) is None
    ]
