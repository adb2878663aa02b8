"""Getting from one thing to another: links, back-links and search."""

from tui.errors import NothingToDo
from tui.memory.layout import link_key
from tui.memory.pages import Page
from tui.ui.core import Core
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.dialogs.search import Search


async def follow(core: Core, target: str) -> None:
    """A wikilink can name a page, a session or any note of the workspace."""
    snapshot = core.snapshot
    found = snapshot.memory.linked(target) or snapshot.study.history.by_id.get(target)
    notes = (path for path in snapshot.vault.files if link_key(path) == link_key(target))
    path = found.path if found else next(notes, None)
    if path is None:
        raise NothingToDo(f"nothing is called {target}")
    await core.go_to(path)


async def choose_link(core: Core, page: Page) -> None:
    memory = core.snapshot.memory
    rows = [
        Candidate(target, f"→ {found.title if found else target}", "linked from here")
        for target in dict.fromkeys(target for target, _ in page.links)
        for found in [memory.linked(target)]
    ]
    back = memory.linking_to.get(link_key(page.name), ())
    rows += [Candidate(other.id, f"← {other.title}", "links here") for other in back]
    if picked := await core.ask(Pick(f"Links of {page.title}", rows)):
        await follow(core, picked.value)


async def search(core: Core, question: bool = False) -> None:
    if path := await core.ask(Search(question)):
        await core.go_to(path)
