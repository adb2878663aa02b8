"""Running the rules over the memory store, and what both stores' runs share."""

import zlib
from collections.abc import Callable, Iterable, Iterator

from tui.files.cache import Cache
from tui.files.disk import Disk, File, Listing
from tui.files.frontmatter import NoteError
from tui.files.waivers import read_waivers
from tui.lint.copying_rules import copying_findings
from tui.lint.findings import Finding, finding, inspect_files
from tui.lint.page_rules import inspect_store_file
from tui.lint.quotation_rules import quotation_findings
from tui.lint.secret_rules import degraded, secrets_in
from tui.lint.store_rules import store_findings
from tui.memory import layout as memory_layout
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
        yield from secrets_in(file, scanner)
        yield from inspect_store_file(name, file)

    listing = scanned_with(scanner, memory.files)
    found = [
        *inspect_files(cache, "memory files", memory_layout.FOLDER, listing, inspect),
        *store_findings(memory, other_names),
        *quotation_findings(memory, cache.disk),
        *copying_findings(memory, cache),
    ]
    waived = with_waivers(found, cache.disk, memory_layout.WAIVERS)
    return [*degraded(memory_layout.FOLDER, scanner), *waived]


def with_waivers(found: Iterable[Finding], disk: Disk, path: str) -> list[Finding]:
    ordered = sorted(found, key=lambda item: (item.path, item.line, item.code, item.message))
    try:
        waivers = read_waivers(disk.read(path))
    except NoteError as error:
        return [*ordered, finding("SC002", path, error.line, f"no waiver applies: {error.detail}")]
    codes = {str(waiver.get("code")) for waiver in waivers.values()}
    return [
        item._replace(waiver=str(waivers[item.id].get("reason") or "no reason given"))
        if item.code in codes and item.id in waivers
        else item
        for item in ordered
    ]
