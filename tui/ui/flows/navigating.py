"""Getting from one thing to another: links, back-links and search."""

from tui.errors import NothingToDo
from tui.memory.layout import link_key
from tui.memory.pages import Page
from tui.ui.core import Core
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.dialogs.search import Search
from tui.ui.previews import title_of


async def follow(core: Core, target: str) -> None:
    path = core.snapshot.linked_path(target)
    if path is None:
        raise NothingToDo(f"nothing is called {target}")
    await core.go_to(path)


def _outward(core: Core, target: str) -> Candidate:
    if path := core.snapshot.linked_path(target):
        return Candidate(target, f"→ {title_of(core, path)}", "linked from here")
    return Candidate(target, f"✖ {target}", "leads nowhere")


async def choose_link(core: Core, page: Page) -> None:
    memory = core.snapshot.memory
    rows = [_outward(core, target) for target in dict.fromkeys(target for target, _ in page.links)]
    back = memory.linking_to.get(link_key(page.name), ())
    rows += [Candidate(other.id, f"← {other.title}", "links here") for other in back]
    if picked := await core.ask(Pick(f"Links of {page.title}", rows)):
        await follow(core, picked.value)


async def search(core: Core, question: bool = False) -> None:
    if path := await core.ask(Search(question)):
        await core.go_to(path)
