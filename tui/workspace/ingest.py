"""The slow work before a promotion is queued: getting a source, and proposing its pages."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tui.errors import NothingToDo, Refused
from tui.files.frontmatter import body_of
from tui.memory import distil, host, layout
from tui.memory.budget import Budget
from tui.memory.hashing import count_foreign_words, count_tokens
from tui.memory.licences import normal_licence
from tui.memory.promotion import is_intact
from tui.memory.proposals import Proposal
from tui.memory.quotes import quoted_spans, quoted_words
from tui.memory.sources import WEB_EXTRA, Source, file_source
from tui.study.sessions import own_words
from tui.text import one_line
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


def acquire(workspace: Workspace, request: Request) -> Source:
    workspace.reload_scanner()
    workspace.scanner.require_sound()
    if request.source_class not in ("", *layout.CLASSES):
        raise Refused(f"a class is one of {', '.join(layout.CLASSES)}")
    if re.match(r"\s*[A-Za-z][A-Za-z0-9+.-]*://", request.location):
        try:
            from tui.memory.web import url_source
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


def propose(
    workspace: Workspace, source: Source, helper: host.Host | None, domain: str = ""
) -> list[Proposal]:
    if helper is None:
        return distil.propose(source, workspace.scanner, domain)
    return host.distil(helper, source, workspace.memory().budget, workspace.scanner)


def propose_if_new(
    workspace: Workspace, source: Source, helper: host.Host | None, domain: str = ""
) -> list[Proposal]:
    """A source whose pages are all there needs none, so a repeated ingest asks no model."""
    known = is_intact(workspace.memory(), source.hash)
    return [] if known else propose(workspace, source, helper, domain)


class Appraisal(NamedTuple):
    """What promoting a page would do."""

    body: str
    redactions: list[str]  # The kind of each.
    quoted_words: int
    allowed_words: int | None  # None for the learner's own text.


def appraise(workspace: Workspace, source: Source, proposal: Proposal, budget: Budget) -> Appraisal:
    scanner = workspace.scanner
    body, text = scanner.redact(proposal.body), "\n".join([proposal.body, *proposal.recall])
    length = count_tokens(source.text) + count_foreign_words(source.text)
    allowed = int(length * budget.per_page_pct) if layout.is_external(source.source_class) else None
    redactions = re.findall(r"\[redacted-([\w-]+)\]", text)  # Made before it was proposed.
    redactions += [hit.pattern.label for hit in scanner.hits(text.encode("utf-8", "replace"))]
    return Appraisal(body, redactions, quoted_words(quoted_spans(body)), allowed)


def review(
    workspace: Workspace, pages: Sequence[str], helper: host.Host | None
) -> list[host.Verdict]:
    memory = workspace.memory()
    chosen = [memory.page(reference) for reference in pages]
    if helper is None:
        raise NothingToDo(f"a review needs a model: set host.command in {settings_path()}")
    redact, read = workspace.scanner.redact, workspace.disk.read
    texts = {redact(page.name): read(page.path).required().text for page in chosen}
    return host.review(helper, texts, workspace.scanner)
