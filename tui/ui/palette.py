"""The command palette: what applies right now, and search results."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from textual import on, work
from textual.widgets import Input

from tui.ui import previews
from tui.ui.core import Core
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.flows import recovering, studying, trash
from tui.ui.searching import matches_for
from tui.workspace.asking import plain_snippet

_MATCHES_SHOWN = 8
_TYPING_SECONDS = 0.06
_NOT_COMMANDS = ("move.", "notes.", "app.back_to_list", "app.palette", "health.rebuild")

Command = tuple[str, str, Callable[[], Awaitable[object]]]


class Palette(Pick):
    @on(Input.Changed)
    @work(exclusive=True)
    async def _search(self, event: Input.Changed) -> None:
        await asyncio.sleep(_TYPING_SECONDS)
        if self.core.monitor.snapshot:
            self.offer_also(
                Candidate(
                    match.path,
                    f"{match.kind.title()}: {previews.title_of(self.core, match.path)}",
                    plain_snippet(match),
                )
                for match in await matches_for(self.core, event.value, _MATCHES_SHOWN)
            )


async def _choose_theme(core: Core) -> None:
    themes = [Candidate(name, name) for name in sorted(core.available_themes)]
    if picked := await core.ask(Pick("Theme", themes)):
        core.theme = picked.value


async def _rebuild(core: Core) -> None:
    core.launch(recovering.rebuild(core), object(), background=True)


def _commands(core: Core) -> Iterator[Command]:
    offered: set[str] = set()
    for node, binding, enabled, purpose in core.screen.active_bindings.values():
        if enabled and binding.id and not binding.id.startswith((*offered, *_NOT_COMMANDS)):
            offered.add(binding.id)
            group = binding.id.partition(".")[0].title()
            title = purpose if group == "App" else f"{group}: {purpose}"
            run = partial(core.run_action, binding.action, node)
            yield title, f"Key: {core.key_for(binding.id)}", run
    if core.monitor.snapshot:
        yield "Start a session", "On any topic, or a new one", partial(studying.start, core)
        yield "Rebuild", "Bring the derived views up to date", partial(_rebuild, core)
        yield "Empty the trash", "Delete what it holds for good", partial(trash.empty_trash, core)
    yield "Theme", "Choose another theme for now", partial(_choose_theme, core)


async def open_palette(core: Core) -> None:
    commands = list(_commands(core))
    rows = [Candidate(title, title, detail) for title, detail, _ in commands]
    if picked := await core.ask(Palette("Commands and search", rows, size="wide")):
        run = next((run for title, _, run in commands if title == picked.value), None)
        await (run() if run else core.go_to(picked.value))
