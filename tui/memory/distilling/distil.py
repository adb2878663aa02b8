"""Asking the host for pages: a long source in parts, which are kept until it is stored."""

import contextlib
import json
from functools import partial
from typing import Any

from tui.errors import NothingToDo, Refused, StudydeskError
from tui.files.disk import digest
from tui.memory.budget import Budget
from tui.memory.distilling.host import REPLY, Host, ask_json, prompt
from tui.memory.distilling.keeping import keep_part, kept_part
from tui.memory.distilling.proposals import Proposal, read_proposals, tidied
from tui.memory.layout import is_external
from tui.memory.sources.details import Progress
from tui.memory.sources.passages import parts
from tui.memory.sources.source import Source
from tui.secrets.scanner import Scanner
from tui.text import one_line


def _allowance(source: Source, budget: Budget, shares: int) -> str:
    if not is_external(source.source_class):
        return "no limit, because the text is the reader's own"
    on_a_page = int(min(source.words * budget.per_page_pct, budget.max_contiguous_quote_words))
    in_all = int(source.words * budget.cumulative_warn_pct / shares)
    return f"{on_a_page} words on any page, and fewer than {in_all} in all"


def _pages(scanner: Scanner, may_be_none: bool, reply: Any) -> list[Proposal]:
    if may_be_none and reply == []:
        return []
    pages = reply if isinstance(reply, list) else [reply]
    return read_proposals([tidied(page, scanner) for page in pages], REPLY)


def distil(
    host: Host, source: Source, budget: Budget, scanner: Scanner, progress: Progress
) -> list[Proposal]:
    scanner.require_sound()
    pieces = parts(scanner.redact(source.text))  # Redacted whole: a cut could halve a secret.
    head = f"{prompt('distil')}\nQuotation budget: {_allowance(source, budget, len(pieces))}.\n"
    title = f"Title: {one_line(source.title)}\n"
    validate = partial(_pages, scanner, len(pieces) > 1)
    if len(pieces) == 1:
        request = f"\n<source>\n{pieces[0]}\n</source>\n"
        return ask_json(host, head + title + request, scanner, validate)
    proposals: list[Proposal] = []
    for done, piece in enumerate(pieces):
        progress("distilling parts", done, len(pieces))
        place = f"part {done + 1} of {len(pieces)}"
        request = f"This is {place}. If it holds nothing worth keeping, reply [].\n"
        request += f"\n<source>\n{piece}\n</source>\n"
        key = digest(host.command, head, request)
        with contextlib.suppress(ValueError, Refused):
            proposals += validate(json.loads(kept_part(source.hash, key)))
            continue
        try:
            pages = ask_json(host, head + title + request, scanner, validate)
        except StudydeskError as error:
            resume = f" Ingest it again to go on from part {done + 1}." if done else ""
            raise type(error)(f"{place}: {error}.{resume}") from None
        kept = [scanner.redact_value(page.as_json()) for page in pages]
        keep_part(source.hash, key, json.dumps(kept))
        proposals += pages
    progress("distilling parts", len(pieces), len(pieces))
    if not proposals:
        raise NothingToDo(f"{source.title}: the host found nothing worth a page")
    return proposals
