"""Search over a workspace, and answers with citations."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from tui.files.disk import Listing
from tui.files.markdown import first_line
from tui.files.yaml_core import Spelled
from tui.memory import layout, schema
from tui.memory.document import read_document
from tui.search.documents import PAGE, SESSION, TOPIC
from tui.search.index import MARK_END, MARK_START, Match
from tui.secrets.scanner import Scanner
from tui.study import layout as study_layout
from tui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from tui.study.topics import Vault

DEFAULT_MATCHES = 5


def page_corpus(store_files: Listing) -> Listing:
    return {layout.store_path(n): sig for n, sig in store_files.items() if layout.is_page(n)}


def whole_corpus(
    store_files: Listing, session_files: Listing, vault: "Vault"
) -> dict[str, Listing]:
    return {
        PAGE: page_corpus(store_files),
        SESSION: {f"{study_layout.SESSIONS}/{name}": sig for name, sig in session_files.items()},
        TOPIC: {topic.path: vault.files[topic.path] for topic in vault.topics},
    }


def plain_snippet(match: Match) -> str:
    return match.snippet.replace(MARK_START, "").replace(MARK_END, "")


def ask(workspace: Workspace, question: str, top_n: int = 0) -> list[Match]:
    workspace.reload_scanner()
    corpus = {PAGE: page_corpus(layout.list_store(workspace.disk).files)}
    return workspace.search_index.search(question, corpus, top_n or DEFAULT_MATCHES, question=True)


def search(workspace: Workspace, text: str, limit: int) -> list[Match]:
    disk, vault = workspace.disk, workspace.vault()
    sessions = study_layout.list_sessions(disk).files
    corpus = whole_corpus(layout.list_store(disk).files, sessions, vault)
    return workspace.search_index.search(text, corpus, limit)


def _redacted(scanner: Scanner, value: Any) -> Any:
    """Unlike a write, an answer does not refuse a key that holds a secret."""
    if isinstance(value, dict):
        return {scanner.redact(key): _redacted(scanner, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(scanner, item) for item in value]
    # A title such as 010 is read as a number that remembers how it was typed.
    return scanner.redact(str(value)) if isinstance(value, str | Spelled) else value


def described(workspace: Workspace, match: Match) -> dict[str, Any]:
    """A matched page in the form of abcd's `matches`."""
    document = read_document(workspace.disk.read(match.path))
    source = _redacted(workspace.scanner, schema.source_of(document.fields))
    parts = layout.name_parts(workspace.scanner.redact(match.path))
    body = workspace.scanner.redact(document.body)
    return {
        "filename": match.path.removeprefix(f"{layout.FOLDER}/"),
        "score": float(f"{match.score:.4g}"),
        "classes": list(schema.classes(source)),
        "domain": parts[1] if parts else "",
        "summary": first_line(body),
        "snippet": plain_snippet(match),
        "body": body,
        "citations": [
            {
                "source_class": entry.get("class"),
                **{key: entry.get(key) for key in schema.ENTRY_KEYS if key != "class"},
            }
            for entry in schema.entries(source)
        ],
    }


def answer(matches: Iterable[dict[str, Any]]) -> str:
    """The matches as a Markdown list. Nothing is made up from them."""
    lines = []
    for match in matches:
        lines.append(f"- {match['summary']} (`{match['filename']}`)")
        if match["snippet"]:
            lines.append(f"  {match['snippet']}")
        for cited in match["citations"]:
            credit = schema.citation_text(cited) or "no citation"
            lines.append(
                f"  - {credit}; {cited['source_class']}; licence {cited['licence'] or 'unknown'}"
            )
    return "\n".join(lines) or "No page matches."
