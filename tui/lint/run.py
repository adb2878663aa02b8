"""Running the rules over the memory store, and what both stores' runs share."""

import zlib
from collections.abc import Callable, Iterator
from operator import attrgetter

from tui.files.cache import Cache
from tui.files.disk import File, Listing
from tui.files.frontmatter import NoteError
from tui.files.waivers import read_waivers
from tui.lint.copying_rules import copying_findings
from tui.lint.findings import BLOCKER, Finding, finding, inspect_files
from tui.lint.page_rules import inspect_store_file
from tui.lint.quotation_rules import quotation_findings
from tui.lint.secret_rules import degraded, secrets_in, without_secrets
from tui.lint.store_rules import store_findings
from tui.lint.sync_rules import with_causes
from tui.memory import layout as memory_layout
from tui.memory.damage import memory_damage
from tui.memory.snapshot import Memory
from tui.secrets.scanner import Scanner


def scanned_with(scanner: Scanner, listing: Listing) -> Listing:
    """Signatures that also change with the scanner, as findings about secrets do."""
    mark = (zlib.crc32(scanner.identity.encode()),)
    return {name: signature and signature + mark for name, signature in listing.items()}


def lint_memory(
    memory: Memory, cache: Cache, scanner: Scanner, other_names: Callable[[], set[str]]
) -> list[Finding]:
    if not memory.present:
        return []

    def inspect(name: str, file: File) -> Iterator[Finding]:
        yield from secrets_in(name, file, scanner)
        if not memory.files[name] and name in memory.pages and cache.disk.is_link(file.path):
            yield finding("MP001", file.path, 0, "it is a link, which abcd ignores")
        else:
            yield from inspect_store_file(name, file)

    listing = scanned_with(scanner, memory.files)
    found = [
        *inspect_files(cache, "memory files", memory_layout.FOLDER, listing, inspect),
        *store_findings(memory, other_names),
        *quotation_findings(memory, cache.disk),
        *copying_findings(memory, cache),
    ]
    # Here a missing download blocks too: what cannot be scanned must not be exported.
    found = with_causes(found, memory_damage(memory), BLOCKER)
    waivers = cache.disk.read(memory_layout.WAIVERS)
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
