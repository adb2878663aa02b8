"""The command palette: what applies right now, and search results."""

from collections.abc import Callable, Coroutine, Iterator
from functools import partial
from typing import Any, cast

from textual.app import SystemCommand
from textual.command import Hit, Hits, Provider
from textual.content import Content

from tui.ui import previews
from tui.ui.core import Core
from tui.ui.flows import recovering, studying, trash
from tui.ui.main_screen import MainScreen
from tui.ui.searching import matches_for
from tui.workspace.asking import plain_snippet

_MATCHES_SHOWN = 8
_NOT_COMMANDS = ("move.", "notes.", "app.back_to_list", "app.palette", "health.rebuild")


def _launch(core: Core, flow: Callable[[Core], Coroutine[Any, Any, None]]) -> None:
    core.launch(flow(core), owner=object())


def commands(core: Core, screen: MainScreen) -> Iterator[SystemCommand]:
    offered: set[str] = set()
    for node, binding, enabled, purpose in screen.active_bindings.values():
        if enabled and binding.id and not binding.id.startswith((*offered, *_NOT_COMMANDS)):
            offered.add(binding.id)
            group = binding.id.partition(".")[0].title()
            title = purpose if group == "App" else f"{group}: {purpose}"
            run = partial(core.run_action, binding.action, node)
            yield SystemCommand(title, f"Key: {core.key_for(binding.id)}".replace("[", "\\["), run)
    if core.monitor.snapshot:
        for title, purpose, flow in (
            ("Start a session", "On any topic, or a new one", studying.start),
            ("Rebuild", "Bring the derived views of both stores up to date", recovering.rebuild),
            ("Empty the trash", "Delete discarded drafts and removed pages", trash.empty_trash),
        ):
            yield SystemCommand(title, purpose, partial(_launch, core, flow))
    yield SystemCommand("Theme", "Choose another theme for now", core.search_themes)


class SearchResults(Provider):
    async def search(self, query: str) -> Hits:
        core = cast(Core, self.app)
        if core.monitor.snapshot is None:
            return
        for rank, match in enumerate(await matches_for(core, query, _MATCHES_SHOWN)):
            title = core.safe(f"{match.kind.title()}: {previews.title_of(core, match.path)}")
            shown = Content.assemble(title, "\n", (core.safe(plain_snippet(match)), "dim not bold"))
            go = partial(self._go, core, match.path)
            yield Hit(0.01 / (rank + 1), shown, go, title)  # Below every command that matches.

    @staticmethod
    def _go(core: Core, path: str) -> None:
        core.launch(core.go_to(path))
