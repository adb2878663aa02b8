"""Searching from the screens, off the event loop."""

from rich.text import Text

from tui.search.documents import PAGE
from tui.search.index import MARK_END, MARK_START, Match
from tui.ui.core import Core


def highlighted(core: Core, snippet: str) -> Text:
    text = Text(style="muted")
    for n, part in enumerate(snippet.replace(MARK_END, MARK_START).split(MARK_START)):
        text.append(core.safe(part), "match" if n % 2 else "")
    return text


async def matches_for(core: Core, text: str, limit: int, question: bool = False) -> list[Match]:
    """A question is put to the pages alone."""
    snapshot = core.snapshot

    def search() -> list[Match]:
        corpus = {PAGE: snapshot.corpus[PAGE]} if question else snapshot.corpus
        return core.workspace.search_index.search(text, corpus, limit, question=question)

    return await core.monitor.search(search)
