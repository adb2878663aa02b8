"""MQ005: long runs of a kept original that a page does not mark as quoted."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tui.files.disk import LEDGER_LIMIT, digest
from tui.index.findings import compared
from tui.index.index import Index
from tui.lint.findings import Finding, finding, revived
from tui.memory import layout
from tui.memory.pages.document import read_document
from tui.memory.pages.hashing import short_hash, word_pattern
from tui.memory.pages.quotes import unquoted
from tui.memory.snapshot import Memory

COPIED_WORDS = 40
_SHINGLE = 8


def _words(text: str) -> list[str]:
    """The pattern for every script is slow to compile and to run, so ASCII goes without it."""
    return re.findall(r"\w+" if text.isascii() else word_pattern(), text.lower())


def _shingles(words: list[str]) -> Iterator[int]:
    return map(hash, zip(*(words[n:] for n in range(_SHINGLE)), strict=False))


def copying_findings(memory: Memory, index: Index) -> list[Finding]:
    if not memory.originals:
        return []

    @lru_cache(maxsize=4)
    def shingles_of(source_hash: str) -> set[int]:
        path = layout.store_path(memory.originals[source_hash])
        text = index.disk.read(path, LEDGER_LIMIT).text
        return set(_shingles(_words(text)))

    def inspect(path: str) -> Iterator[Finding]:
        document = read_document(index.disk.read(path))
        numbered = enumerate(unquoted(document.body).split("\n"), document.body_line)
        placed = [(word, line) for line, text in numbered for word in _words(text)]
        words = [word for word, _ in placed]
        for source_hash in memory.page(path).external_hashes:
            if source_hash in memory.originals:
                for start, end in _copied_runs(words, shingles_of(source_hash)):
                    message = (
                        f"{end - start} words in a row are copied from source "
                        f"{short_hash(source_hash)}"
                    )
                    yield finding(
                        "MQ005", path, placed[start][1], message, digest(words[start:end])
                    )

    originals = {}
    for page in sorted(memory.pages.values(), key=lambda page: page.external_hashes):
        if kept := [
            memory.originals[key] for key in page.external_hashes if key in memory.originals
        ]:
            originals[page.path] = list(map(layout.store_path, kept))
    return revived(compared(index, originals, lambda path: [f.to_store for f in inspect(path)]))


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
