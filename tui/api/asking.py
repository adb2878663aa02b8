"""Search over a workspace, and answers with citations."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tui.api.requests import query
from tui.index.extraction import FACTS, TEXT
from tui.index.parts import MEMORY, NOTES, STUDY
from tui.index.tokens import MARK_END as MARK_END, MARK_START as MARK_START
from tui.markdown.body import first_line
from tui.markdown.yaml_core import Spelled
from tui.memory import layout
from tui.memory.pages import schema
from tui.memory.pages.document import read_document
from tui.search import keyword
from tui.search.keyword import KINDS, NOTE, PAGE, Match
from tui.workspace.workspace import Workspace

DEFAULT_MATCHES = 5


@query
def search(workspace: Workspace, text: str, limit: int) -> list[Match]:
    workspace.refresh(NOTES, layers=FACTS | TEXT)
    return keyword.search(workspace.refresh(STUDY, MEMORY, layers=TEXT), text, KINDS, limit)


@query
def pages_for(workspace: Workspace, question: str, limit: int = 0) -> list[Match]:
    index = workspace.refresh(MEMORY, layers=TEXT)
    return keyword.search(index, question, [PAGE], limit or DEFAULT_MATCHES, question=True)


@query
def recall(workspace: Workspace, text: str, limit: int, studied: str = "") -> list[Match]:
    """Pages and notes that bear on some text, other than the note that is being `studied`."""
    workspace.refresh(NOTES, layers=FACTS | TEXT)
    index = workspace.refresh(MEMORY, layers=TEXT)
    found = keyword.search(index, text, [PAGE, NOTE], limit + 1, question=True)
    return [match for match in found if match.path != studied][:limit]


class Cited(NamedTuple):
    """A matched page, in the form of abcd's `matches`."""

    filename: str
    score: float
    classes: list[str]
    domain: str
    summary: str
    snippet: str
    body: str
    citations: list[dict[str, Any]]


class Answer(NamedTuple):
    question: str
    matches: list[Cited]
    answer: str


@query
def ask(workspace: Workspace, question: str, top_n: int = 0) -> Answer:
    matches = [_cited(workspace, match) for match in pages_for(question, top_n).answer(workspace)]
    return Answer(question, matches, _listed(matches))


def _as_typed(value: Any) -> Any:
    """A title such as 010 is read as a number that remembers how it was typed."""
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_typed, value))
    return str(value) if isinstance(value, Spelled) else value


def _cited(workspace: Workspace, match: Match) -> Cited:
    document = read_document(workspace.disk.read(match.path))
    source = _as_typed(schema.source_of(document.fields))
    parts = layout.name_parts(workspace.scanner.redact(match.path))
    body = workspace.scanner.redact(document.body)
    return Cited(
        filename=match.path.removeprefix(f"{layout.FOLDER}/"),
        score=float(f"{match.score:.4g}"),
        classes=list(schema.classes(source)),
        domain=parts[1] if parts else "",
        summary=first_line(body),
        snippet=match.plain_snippet,
        body=body,
        citations=[
            {
                "source_class": entry.get("class"),
                **{key: entry.get(key) for key in schema.ENTRY_KEYS if key != "class"},
            }
            for entry in schema.entries(source)
        ],
    )


def _listed(matches: Iterable[Cited]) -> str:
    """The matches as a Markdown list. Nothing is made up from them."""
    lines = []
    for match in matches:
        lines.append(f"- {match.summary} (`{match.filename}`)")
        if match.snippet:
            lines.append(f"  {match.snippet}")
        for cited in match.citations:
            credit = schema.citation_text(cited) or "no citation"
            lines.append(
                f"  - {credit}; {cited['source_class']}; licence {cited['licence'] or 'unknown'}"
            )
    return "\n".join(lines) or "No page matches."
