"""MQ005: long runs of a kept original that a page does not mark as quoted."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tui.files.cache import Cache
from tui.files.disk import LEDGER_LIMIT, File, Listing, digest
from tui.lint.findings import Finding, finding, inspect_files
from tui.memory import layout
from tui.memory.document import read_document
from tui.memory.hashing import short_hash, word_pattern
from tui.memory.quotes import unquoted
from tui.memory.snapshot import Memory

COPIED_WORDS = 40
_SHINGLE = 8


def _words(text: str) -> list[str]:
    """The pattern for every script is slow to compile and to run, so ASCII goes without it."""
    return re.findall(r"\w+" if text.isascii() else word_pattern(), text.lower())


def _shingles(words: list[str]) -> Iterator[int]:
    return map(hash, zip(*(words[n:] for n in range(_SHINGLE)), strict=False))


def copying_findings(memory: Memory, cache: Cache) -> Iterator[Finding]:
    if not memory.originals:
        return

    @lru_cache(maxsize=4)
    def shingles_of(source_hash: str) -> set[int]:
        path = layout.store_path(memory.originals[source_hash])
        text = cache.disk.read(path, LEDGER_LIMIT).text
        return set(_shingles(_words(text)))

    def inspect(name: str, file: File) -> Iterator[Finding]:
        document = read_document(file)
        numbered = enumerate(unquoted(document.body).split("\n"), document.body_line)
        placed = [(word, line) for line, text in numbered for word in _words(text)]
        words = [word for word, _ in placed]
        for source_hash in memory.pages[name].external_hashes:
            if source_hash in memory.originals:
                for start, end in _copied_runs(words, shingles_of(source_hash)):
                    message = (
                        f"{end - start} words in a row are copied from source "
                        f"{short_hash(source_hash)}"
                    )
                    yield finding(
                        "MQ005", file.path, placed[start][1], message, digest(words[start:end])
                    )

    yield from inspect_files(cache, "copying", layout.FOLDER, _with_originals(memory), inspect)


def _with_originals(memory: Memory) -> Listing:
    """Pages that have a kept original, by source. A change to either file changes the signature."""
    listing: Listing = {}
    for page in sorted(memory.pages.values(), key=lambda page: page.external_hashes):
        kept = [memory.originals[key] for key in page.external_hashes if key in memory.originals]
        signatures = [memory.files[name] for name in (page.name, *kept)]
        if kept:
            listing[page.name] = (
                sum(sorted(signatures, reverse=True), ()) if all(signatures) else ()
            )
    return listing


def _copied_runs(words: list[str], original: set[int]) -> Iterator[tuple[int, int]]:
    start = None
    for position, shared in enumerate([*(s in original for s in _shingles(words)), False]):
        if shared and start is None:
            start = position
        elif not shared and start is not None:
            end = position + _SHINGLE - 1
            if end - start >= COPIED_WORDS:
                yield start, end
            start = None
