"""Proposing pages with no model: own text is split at its headings, other text gets an outline."""

import re
from itertools import pairwise

from tui.errors import Refused
from tui.files.disk import digest
from tui.markdown.body import first_line, headings
from tui.memory.distilling.proposals import Proposal, read_proposal
from tui.memory.layout import is_external
from tui.memory.sources.source import Source
from tui.secrets.scanner import Scanner
from tui.text import one_line, shorten, slugify, unix_newlines

DEFAULT_DOMAIN = "inbox"
_OUTLINE_HEADINGS = 12
_HEADING_CHARACTERS = 70
_FRONTMATTER = re.compile(r"---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n)*?---[ \t]*(?:\n|\Z)")


def slug_for(title: str) -> str:
    return slugify(title) or f"page-{digest(title)[:8]}"


def _domain(typed: str, scanner: Scanner) -> str:
    return slugify(scanner.redact(typed), 40) or DEFAULT_DOMAIN


def propose(source: Source, scanner: Scanner, domain: str = "") -> list[Proposal]:
    """Names come from redacted text, so that no secret is turned into a slug."""
    text = unix_newlines(scanner.redact(source.text))
    title = one_line(scanner.redact(source.title))
    if source.origin.endswith(source.title) and "://" not in title:
        title = title.rpartition(".")[0] or title
    domain = _domain(domain, scanner)
    if is_external(source.source_class):
        slug = slug_for(title.removeprefix("https://"))
        return [Proposal("source", domain, slug, _outline(title, text), is_claim=False)]
    if frontmatter := _FRONTMATTER.match(text):
        text = text[frontmatter.end() :]
    sections = _sections(title, text) or [f"# {title}\n\n{text}"]
    return [
        Proposal("note", domain, slug_for(first_line(body)), body, is_claim=False)
        for body in sections
    ]


def written_page(kind: str, domain: str, body: str, scanner: Scanner) -> Proposal:
    """A page as the user typed it, named after its first line."""
    if not first_line(body):
        raise Refused("begin the page with a title")
    slug, domain = slug_for(first_line(scanner.redact(body))), _domain(domain, scanner)
    return read_proposal({"type": kind, "domain": domain, "slug": slug, "body": body})


def with_session_link(proposal: Proposal, session_id: str) -> Proposal:
    link = f"[[{session_id}]]"
    if not session_id or link in proposal.body:
        return proposal
    return proposal._replace(body=f"{proposal.body.rstrip()}\n\nFrom the session {link}.\n")


def _outline(title: str, text: str) -> str:
    parts = [shorten(h.title, _HEADING_CHARACTERS) for h in headings(text)[:_OUTLINE_HEADINGS]]
    covers = "".join(f"- {part}\n" for part in parts).replace('"', "'").replace("[[", "[")
    return (
        f"# {title}\n\nAn outline to fill in. Write what you learned in your own words.\n\n"
        + (f"## What it covers\n\n{covers}\n" if covers else "")
        + "## Principles worth keeping\n\n## Where they apply\n\n## Doubts and open questions\n"
    )


def _sections(title: str, text: str) -> list[str]:
    """Split at the highest level of heading that occurs more than once, and any above it."""
    lines, found = text.split("\n"), headings(text)
    levels = [heading.level for heading in found]
    level = min((n for n in levels if levels.count(n) > 1), default=min(levels, default=0))
    cuts = [heading for heading in found if heading.level <= level]
    titles = {0: title} | {heading.line: heading.title for heading in cuts}
    heading_lines = {heading.line for heading in cuts}
    sections = []
    for start, end in pairwise([*sorted(titles), len(lines)]):
        content = "\n".join(lines[start + (start in heading_lines) : end]).strip("\n").rstrip()
        if content.strip():
            sections.append(f"# {titles[start]}\n\n{content}\n")
    return sections
