"""Ingest: getting a source and proposing its pages, which is slow, and then storing them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tui.api.pages import plan_with
from tui.api.requests import Planning, change, query
from tui.errors import NothingToDo, Refused
from tui.files.disk import read_regular
from tui.files.steps import Plan
from tui.markdown.frontmatter import body_of
from tui.memory import layout
from tui.memory.budget import Budget
from tui.memory.distilling import host, outline as distil
from tui.memory.distilling.proposals import (
    PAGES_JSON_LIMIT,
    Proposal,
    load_json,
    read_proposal,
    read_proposals,
)
from tui.memory.layout import CLASSES as CLASSES
from tui.memory.pages.hashing import count_foreign_words, count_tokens
from tui.memory.pages.quotes import quoted_spans, quoted_words
from tui.memory.plans.promotion import earlier_versions, is_intact, plan_ingest
from tui.memory.plans.results import Ingested
from tui.memory.sources.licences import normal_licence
from tui.memory.sources.source import WEB_EXTRA, Source, file_source
from tui.study.sessions.confirmed import own_words
from tui.text import one_line, size
from tui.workspace.settings import command_words, settings_path
from tui.workspace.workspace import Workspace


class Request(NamedTuple):
    location: str
    source_class: str = ""
    licence: str = ""
    title: str = ""
    author: str = ""
    encoding: str = ""
    keep_original: bool = False


@query
def acquire(workspace: Workspace, request: Request) -> Source:
    workspace.reload_scanner()
    workspace.scanner.require_sound()
    if request.source_class not in ("", *layout.CLASSES):
        raise Refused(f"a class is one of {', '.join(layout.CLASSES)}")
    if re.match(r"\s*[A-Za-z][A-Za-z0-9+.-]*://", request.location):
        try:
            from tui.memory.sources.web import url_source
        except ImportError:
            raise Refused(f"fetching a URL {WEB_EXTRA}") from None
        source = url_source(request.location, request.encoding)
    else:
        source = file_source(request.location, workspace.disk.root, request.encoding)
    return replace(
        source,
        source_class=request.source_class or source.source_class,
        licence=normal_licence(one_line(request.licence)) or source.licence,
        title=one_line(request.title) or source.title,
        author=one_line(request.author) or source.author,
        keep_original=request.keep_original,
    )


@query
def session_source(workspace: Workspace, session_id: str) -> tuple[Source, str]:
    """A session's notes as a source, and its topic's title for a domain."""
    session = workspace.study().session(session_id)
    notes = own_words(body_of(workspace.disk.read(session.path).required()))
    if not notes.strip():
        raise NothingToDo(f"{session.id} has no notes to distil")
    topic = workspace.vault().title(session.topic_id)
    title = f"{topic}, {session.day}" if session.day else topic
    source = Source(
        notes, session.path, title, "session_memory", extension=".md", session=session.id
    )
    return source, topic


def chosen_host(workspace: Workspace, flag: str | None = None) -> host.Host | None:
    """The flag wins over the settings, and an empty flag means no host."""
    settings = workspace.settings
    command = settings.host_command if flag is None else command_words(flag, "--host")
    return host.Host(command, settings.host_timeout) if command else None


def read_pages(label: str, data: bytes | None = None) -> list[Proposal]:
    """Pages JSON: the data given, or else the file that `label` names."""
    if data is None:
        data = read_regular(label, PAGES_JSON_LIMIT, label).required().data
    if len(data) > PAGES_JSON_LIMIT:
        raise Refused(f"{label}: larger than the {size(PAGES_JSON_LIMIT)} limit")
    return read_proposals(load_json(data, label), label)


def edited(page: Proposal, body: str, kind: str, domain: str, slug: str) -> Proposal:
    changes = {"body": body, "type": kind, "domain": domain, "slug": slug}
    return read_proposal(page.as_json() | changes)._replace(is_claim=page.is_claim)


class Standing(NamedTuple):
    """What the memory already has of a source."""

    is_intact: bool  # All its pages are there, so a repeated ingest asks no model.
    has_earlier_version: bool
    budget: Budget


@query
def standing(workspace: Workspace, source: Source) -> Standing:
    memory = workspace.memory()
    return Standing(
        is_intact(memory, source.hash), bool(earlier_versions(memory, source)), memory.budget
    )


@dataclass(frozen=True)
class Proposed:
    """Pages before redaction. Show them only through `appraise`."""

    pages: list[Proposal]


@query
def propose(
    workspace: Workspace,
    source: Source,
    known: Standing,
    domain: str = "",
    command: str | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Proposed:
    """`command` names a host in place of the one in the settings."""
    helper = chosen_host(workspace, command)
    if known.is_intact:
        return Proposed([])
    if helper is None:
        return Proposed(distil.propose(source, workspace.scanner, domain))
    helper = helper._replace(cancelled=cancelled)
    return Proposed(host.distil(helper, source, known.budget, workspace.scanner))


@change("ingest", layout.STORE)
def ingest(
    at: Planning, source: Source, proposals: Sequence[Proposal], update: bool = False
) -> Plan[Ingested]:
    return plan_with(at.workspace, lambda c: plan_ingest(c, at.now, source, proposals, update))


class Appraisal(NamedTuple):
    """What promoting a page would do."""

    body: str
    redactions: list[str]  # The kind of each.
    quoted_words: int
    allowed_words: int | None  # None for the learner's own text.


@query
def appraise(workspace: Workspace, source: Source, proposal: Proposal, budget: Budget) -> Appraisal:
    scanner = workspace.scanner
    body, text = scanner.redact(proposal.body), "\n".join([proposal.body, *proposal.recall])
    length = count_tokens(source.text) + count_foreign_words(source.text)
    allowed = int(length * budget.per_page_pct) if layout.is_external(source.source_class) else None
    redactions = re.findall(r"\[redacted-([\w-]+)\]", text)  # Made before it was proposed.
    redactions += [hit.pattern.label for hit in scanner.hits(text.encode("utf-8", "replace"))]
    return Appraisal(body, redactions, quoted_words(quoted_spans(body)), allowed)


def prompt(for_review: bool) -> str:
    return host.prompt("review" if for_review else "distil")


@query
def review(
    workspace: Workspace,
    pages: Sequence[str],
    command: str | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> list[host.Verdict]:
    helper, texts = chosen_host(workspace, command), {}
    for name in map(layout.page_name, pages):
        file = workspace.disk.read(workspace.index.real(layout.store_path(name)))
        if not file.exists or not layout.is_page(name) or ".." in name.split("/"):
            raise NothingToDo(f"there is no page {name}")
        texts[workspace.scanner.redact(name)] = file.required().text
    if helper is None:
        raise NothingToDo(f"a review needs a model: set host.command in {settings_path()}")
    return host.review(helper._replace(cancelled=cancelled), texts, workspace.scanner)
