"""Asking the user's own model command. studydesk has no model, and trusts no reply unchecked."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tui.errors import IOFailure, NothingToDo, Refused, cause
from tui.memory.budget import Budget
from tui.memory.distilling.proposals import PAGES_JSON_LIMIT, Proposal, load_json, read_proposals
from tui.memory.host_paths import anchored
from tui.memory.layout import is_external, page_name
from tui.memory.pages import schema
from tui.memory.pages.hashing import count_foreign_words, count_tokens
from tui.memory.sources.source import Source
from tui.secrets.scanner import Scanner
from tui.text import one_line, size

VERDICTS = ("keep", "revise", "drop")
_REPLY = "the host's reply"
_POLL_SECONDS = 0.05


class Host(NamedTuple):
    command: tuple[str, ...]
    timeout: float
    cancelled: Callable[[], bool] = lambda: False


class Verdict(NamedTuple):
    page: str
    verdict: str
    reasons: list[str]


def prompt(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8")


def distil(host: Host, source: Source, budget: Budget, scanner: Scanner) -> list[Proposal]:
    words = count_tokens(source.text) + count_foreign_words(source.text)
    allowance = "no limit, because the text is the reader's own"
    if is_external(source.source_class):
        allowance = (
            f"{int(min(words * budget.per_page_pct, budget.max_contiguous_quote_words))} words "
            f"on any page, and fewer than {int(words * budget.cumulative_warn_pct)} in all"
        )
    request = (
        f"{prompt('distil')}\nQuotation budget: {allowance}.\n"
        f"Title: {one_line(source.title)}\n\n<source>\n{source.text}\n</source>\n"
    )
    proposals = read_proposals(_ask(host, request, scanner), _REPLY)
    return [proposal._replace(source=None) for proposal in proposals]  # We cite, not the model.


def review(host: Host, pages: Mapping[str, str], scanner: Scanner) -> list[Verdict]:
    listed = "".join(f'\n<page name="{name}">\n{text}\n</page>\n' for name, text in pages.items())
    reply = _ask(host, prompt("review") + listed, scanner)
    verdicts = []
    for item in reply if isinstance(reply, list) else [reply]:
        if not isinstance(item, dict) or item.get("verdict") not in VERDICTS:
            raise Refused(f"{_REPLY}: each verdict must be one of {', '.join(VERDICTS)}")
        reasons = [scanner.redact(reason) for reason in schema.texts(item.get("reasons"))]
        verdicts.append(Verdict(page_name(str(item.get("page"))), item["verdict"], reasons))
    if sorted(verdict.page for verdict in verdicts) != sorted(pages):
        raise Refused(f"{_REPLY}: it must give one verdict for each page, by file name")
    return verdicts


def _ask(host: Host, request: str, scanner: Scanner) -> Any:
    scanner.require_sound()
    value = load_json(_run(host, scanner.redact(request), scanner), _REPLY)
    # A model held to JSON mode must answer with an object, so it wraps the array in one.
    wrapped = list(value.values()) if isinstance(value, dict) else []
    return wrapped[0] if len(wrapped) == 1 and isinstance(wrapped[0], list) else value


def _run(host: Host, request: str, scanner: Scanner) -> str:
    name = f'the host command "{host.command[0]}"'
    with (
        # Some hosts run the hooks of their folder, and a workspace may be somebody else's.
        tempfile.TemporaryDirectory(prefix="studydesk-host-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(request.encode("utf-8", "replace"))
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                anchored(host.command),
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env={**os.environ, "PWD": folder},
                start_new_session=True,
            )
        except OSError as error:
            raise IOFailure(f"{name} could not be run: {cause(error)}") from None
        _wait(process, host, name, (stdout.fileno(), stderr.fileno()))
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode:
            said = one_line(scanner.redact(stderr.read().decode(errors="replace")))[-300:]
            raise IOFailure(f"{name} exited with {process.returncode}: {said or 'no message'}")
        return stdout.read().decode(errors="replace")


def _wait(
    process: "subprocess.Popen[bytes]", host: Host, name: str, outputs: tuple[int, ...]
) -> None:
    deadline = time.monotonic() + host.timeout
    try:
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if any(os.fstat(output).st_size > PAGES_JSON_LIMIT for output in outputs):
                raise Refused(f"{name} wrote more than the {size(PAGES_JSON_LIMIT)} limit")
            if process.returncode is not None:
                return
            if host.cancelled():
                raise NothingToDo(f"{name} was cancelled")
            if time.monotonic() > deadline:
                raise IOFailure(f"{name} gave no answer within {host.timeout:g} s")
    finally:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)  # With its children.
            process.wait()
