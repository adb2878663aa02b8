"""MR001 and MR002. A finding has the kind and the line, and never the text."""

import os
from collections.abc import Iterator

from tui.files.disk import File, fingerprint
from tui.lint.findings import Finding, finding
from tui.secrets.scanner import Hit, Scanner

_NAMED_BY_TOOLS = ("local_username", "real_name", "github_username")


def secrets_in(file: File, scanner: Scanner) -> Iterator[Finding]:
    """Scan a file's name and its raw bytes, whether or not it parses."""
    for hit in scanner.hits(os.fsencode(file.path)):
        if hit.pattern.blocks and hit.pattern.kind not in _NAMED_BY_TOOLS:
            yield _finding(file, 0, hit, "the file's name")
    data = file.data.replace(b"\0", b"")  # Without its NULs, UTF-16 text can be read too.
    newline = b"\n" if b"\n" in data else b"\r"
    line, offset = 1, 0
    for hit in scanner.hits(data):
        line, offset = line + data.count(newline, offset, hit.start), hit.start
        yield _finding(file, line, hit, "the text")


def _finding(file: File, line: int, hit: Hit, where: str) -> Finding:
    code, what = ("MR001", "a secret") if hit.pattern.blocks else ("MR002", "a detail")
    message = f"{where} holds {what} of kind {hit.pattern.kind}"
    return finding(code, file.path, line, message, fingerprint(hit.value))


def degraded(store: str, scanner: Scanner) -> Iterator[Finding]:
    if scanner.fault:
        yield finding("MR001", store, 0, f"the secret scan is degraded: {scanner.problem}")
